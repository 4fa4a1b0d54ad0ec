package dev.holdup.cli.matrix;

import static dev.holdup.programs.matrix.HoldEnd.EXCEPTION;
import static dev.holdup.programs.matrix.HoldEnd.NEVER;
import static dev.holdup.programs.matrix.HoldEnd.RETURN;
import static dev.holdup.programs.matrix.HolderActivity.SLEEPS;
import static dev.holdup.programs.matrix.HolderActivity.WAITS_FOR_LOCK;
import static dev.holdup.programs.matrix.LockKind.FAIR_LOCK;
import static dev.holdup.programs.matrix.LockKind.MONITOR;
import static dev.holdup.programs.matrix.LockKind.STRIPED_LOCK;
import static dev.holdup.programs.matrix.LockKind.UNFAIR_LOCK;
import static dev.holdup.programs.matrix.LockKind.WRITE_LOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.programs.matrix.ScenarioGenerator.Program;
import dev.holdup.programs.matrix.ScenarioSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A slice of {@link MatrixBenchmark}, with the assertions that do not depend on sampling noise or machine load. */
class MatrixIT {
    private static final int HOLD_MICROS = 25_000;

    @ParameterizedTest
    @CsvSource({"17, false, ATTACH", "25, false, LAUNCH", "25, true, ATTACH"})
    @Execution(CONCURRENT)
    void reportsTheMeasuredWaitTimeHolderAndState(
            int jdk, boolean isVirtual, RecordingMode mode, @TempDir Path directory)
            throws IOException, InterruptedException {
        List<ScenarioSpec> finite = List.of(
                new ScenarioSpec(0, MONITOR, EXCEPTION, SLEEPS, HOLD_MICROS, isVirtual, true),
                new ScenarioSpec(1, FAIR_LOCK, RETURN, WAITS_FOR_LOCK, HOLD_MICROS, isVirtual, true),
                new ScenarioSpec(2, STRIPED_LOCK, RETURN, SLEEPS, HOLD_MICROS, isVirtual, false));
        List<ScenarioSpec> endless = List.of(
                new ScenarioSpec(3, MONITOR, NEVER, SLEEPS, HOLD_MICROS, isVirtual, true),
                new ScenarioSpec(4, UNFAIR_LOCK, NEVER, WAITS_FOR_LOCK, HOLD_MICROS, isVirtual, true),
                new ScenarioSpec(5, WRITE_LOCK, NEVER, SLEEPS, HOLD_MICROS, isVirtual, true));

        List<ScenarioScore> scores = new ProgramRecorder(directory, jdk, mode, Duration.ofMillis(1500))
                .scoreProgram(new Program(List.of(finite, endless)));

        // A share comes from about 50 samples, so only a majority is certain.
        assertThat(scores.subList(0, finite.size()))
                .allMatch(ScenarioScore::isWaitTimeAccurate, "wait time within 10%")
                .allMatch(score -> score.stateRecall() > 0.5, "most of the holder's share, in its state");
        // Open waits also last through the JVM's shutdown, so the ground truth is only a lower bound.
        assertThat(scores.subList(finite.size(), scores.size()))
                .allMatch(score -> score.waitRatio() >= 0.9, "at least 90% of the wait time")
                .allMatch(ScenarioScore::isBlameBounded, "no excess blame")
                .allMatch(ScenarioScore::isStateFound, "90% of the holder's share, in its state");
    }
}
