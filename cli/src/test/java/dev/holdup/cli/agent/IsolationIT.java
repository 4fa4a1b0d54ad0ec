package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.ErrorsInLocks;
import dev.holdup.programs.ResourceUse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The hooks and the sampler neither burden the program nor stop working after its errors. */
@Execution(CONCURRENT)
class IsolationIT {
    @TempDir
    Path directory;

    private RecordedRun record(int jdk, String jvmOption, Class<?> program, Object... arguments) {
        String classPath = Prerequisites.programClassPath();
        return RecordedRun.ofJava(directory, jdk, jvmOption, "-cp", classPath, program.getName(), List.of(arguments));
    }

    private long countLines(String fileName, String text) throws IOException {
        return Files.readAllLines(directory.resolve(fileName)).stream()
                .filter(line -> line.contains(text))
                .count();
    }

    @Test
    void keepsNoLockOrItsClassLoaderReachable() {
        RecordedRun run = RecordedRun.of(directory, 25, ResourceUse.class, "unloadsClasses");

        assertThat(run.out()).isEqualToIgnoringNewLines("1");
        assertThat(run.getNames("locks")).contains("Plugin.mutex");
    }

    @Test
    void inflatesOnlyTheContendedMonitor() throws IOException {
        record(17, "-Xlog:monitorinflation=trace:file=monitors.log", ResourceUse.class, "uncontendedMonitors", 20_000);

        assertThat(countLines("monitors.log", "type='" + ResourceUse.Uncontended.class.getName()))
                .isEqualTo(1);
    }

    /** C1 alone compiles early, so that nearly all stacks of both runs have compiled frames. */
    @Test
    void addsLittleHeapToAParkedVirtualThread() {
        List<Object> program = List.of(ResourceUse.class.getName(), "parkedVirtualThreads", 50_000);
        List<Object> options = List.of("-XX:TieredStopAtLevel=1", "-cp", Prerequisites.programClassPath());
        String unrecorded = Holdup.in(directory)
                .runProgram(Prerequisites.java(25), "-Xmx256m", options, program)
                .succeeded()
                .out();

        String recorded = RecordedRun.ofJava(directory, 25, options, program).out();

        assertThat(Double.parseDouble(recorded)).isLessThan(1.3 * Double.parseDouble(unrecorded));
    }

    @Test
    void takesTheStacksOfIdleThreadsInFewSafepoints() throws IOException {
        record(17, "-Xlog:safepoint:file=safepoints.log", ResourceUse.class, "idlePlatformThreads", 300);

        assertThat(countLines("safepoints.log", "ThreadDump")).isBetween(1L, 60L);
    }

    /** The JDK's own locks leak in a few overflows of a thousand. */
    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void leavesNoLockHeldAfterAStackOverflow(int jdk) {
        RecordedRun run = record(
                jdk,
                "-XX:CompileCommand=BackgroundCompilation,*ErrorsInLocks::*,false",
                ErrorsInLocks.class,
                "overflowInLock");

        assertThat(Double.parseDouble(run.out().lines().toList().getLast())).isLessThan(0.03);
    }

    @ParameterizedTest
    @ValueSource(strings = {"overflowInPark", "outOfMemoryInPark"})
    void reportsAnErrorInAHookAndRecordsTheWaitsAfterIt(String scenario) {
        RecordedRun run = record(25, "-Xmx48m", ErrorsInLocks.class, scenario);

        assertThat(run.getLock("ErrorsInLocks.LOCK").get("waits").asInt()).isEqualTo(ErrorsInLocks.WAIT_COUNT);
        assertThat(run.getBlameShare("ErrorsInLocks.LOCK", "holdUntilContended"))
                .isGreaterThan(0.6);
        assertThat(run.getWarningCodes()).contains("internal-errors");
    }
}
