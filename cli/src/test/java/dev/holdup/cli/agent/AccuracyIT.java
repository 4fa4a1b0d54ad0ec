package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.programs.KnownContention;
import dev.holdup.programs.RareSlowPath;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Unchanged programs that time their own waits, against what the agent finds. */
class AccuracyIT {
    @TempDir
    Path directory;

    /**
     * A program's own clock also runs while it is preempted just before or after a wait, which on a busy machine
     * can be a third of KnownContention's short waits. {@code make accuracy} gives the figures for a quiet one.
     */
    private static void assertWaitTime(RecordedRun run, String lock, String method, double minShare) {
        double found = RecordedRun.sumMeasure(run.getLock(lock).get("sites"), method, "waitNanos");
        assertThat(found / run.getMeasuredValue(method, 1)).as(method).isBetween(minShare, 1.1);
    }

    /** The holder rightly waits for a waiter that is preempted in the lock, and nobody holds it in a handoff. */
    private static void assertWaitTimeAndHolder(RecordedRun run, String lock) {
        assertWaitTime(run, "KnownContention." + lock, lock + "Waiter", 0.5);
        JsonNode row = run.getLock("KnownContention." + lock);
        double waiterNanos = RecordedRun.sumMeasure(row.get("sites"), lock + "Waiter", "waitNanos");
        assertThat(RecordedRun.sumMeasure(row.get("holders"), lock + "Holder", "blameNanos"))
                .as(lock)
                .isGreaterThan(0.75 * (waiterNanos - row.get("handoffNanos").asDouble()));
    }

    /** Short holds of a monitor are unknown until its methods have hooks, which can take most of a second. */
    @ParameterizedTest
    @ValueSource(ints = {17, 21, 25})
    void findsTheHolderOfAMonitorWithShortHolds(int jdk) {
        assertWaitTimeAndHolder(RecordedRun.of(directory, jdk, KnownContention.class, 6, "monitor"), "monitor");
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 21, 25})
    void findsEachKindOfContentionAndItsHolder(int jdk) {
        RecordedRun run = RecordedRun.of(directory, jdk, KnownContention.class, 1);

        assertWaitTime(run, "KnownContention.monitor", "monitorWaiter", 0.5);
        for (String lock : List.of("reentrant", "readWrite", "stamped", "semaphore")) {
            assertWaitTimeAndHolder(run, lock);
        }
        assertWaitTime(run, "KnownContention.spinFlag", "spinWaiter", 0.5);
        assertThat(RecordedRun.sumMeasure(
                        run.getLock("KnownContention.counter").get("sites"), "casSlow", "casFailures"))
                .isCloseTo(run.getMeasuredValue("casSlow", 2), withinPercentage(2));
        assertThat(run.report().toString()).doesNotContain("ThreadPoolExecutor");
    }

    @ParameterizedTest
    @CsvSource({"17, busy, deep", "21, sleeping, virtual", "25, sleeping, virtual"})
    void blamesTheRareSlowPathAmongDozensOfThreads(int jdk, String slowPath, String shape) {
        List<String> locks = List.of("monitor", "reentrant", "mutex", "semaphore");
        RecordedRun run = RecordedRun.of(directory, jdk, RareSlowPath.class, 1, 32, slowPath, shape, locks);

        for (String lock : locks) {
            assertWaitTime(run, "RareSlowPath." + lock, lock + "Quick", 0.9);
            assertThat(run.getBlameShare("RareSlowPath." + lock, lock + "Slow"))
                    .as(lock)
                    .isGreaterThan(0.8);
        }
        // Any JDK may pin a thread that loads a class. Only 21 pins one that sleeps in a monitor.
        String pinning = run.getWarning("virtual-thread-pinned");
        assertThat(pinning.contains(" at RareSlowPath.runSlowPath:"))
                .as(pinning)
                .isEqualTo(jdk == 21);
    }
}
