package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.buildJavaCommand;
import static dev.holdup.cli.record.RecordingSupport.createHoldup;
import static dev.holdup.cli.record.RecordingSupport.waitUntil;
import static dev.holdup.cli.record.RecordingSupport.waitUntilReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.programs.Ending;
import dev.holdup.programs.MonitorStorm;
import dev.holdup.programs.ProbeApiWaits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Recording a command that behaves. */
class LaunchIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {17, 21, 25})
    @Execution(CONCURRENT)
    void theProgramSeesNoDifferenceAndItsDeepStacksAreWhole(int jdk) throws IOException {
        Holdup holdup = createHoldup(directory).stdin(Files.writeString(directory.resolve("input"), "typed"));
        List<Object> program = buildJavaCommand(jdk, Ending.class, "look-around", 150);

        Result bare = holdup.runProgram(program).succeeded();
        Result recorded = holdup.run("record", "-q", "--", program).succeeded();

        assertThat(recorded.out().lines().skip(1))
                .contains("input typed")
                .isEqualTo(bare.out().lines().skip(1).toList());
        assertThat(recorded.err()).isEmpty();
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getPostWaits()).isNotEmpty().allSatisfy(post -> {
            assertThat(post.getStackTrace().isTruncated()).isFalse();
            assertThat(post.getStackTrace().getFrames()).hasSizeGreaterThan(200);
        });
        assertThat(recording.getEvents("profiler.WallClockSample")).isNotEmpty();
        assertThat(recording.getEvents("holdup.Recording").get(0).getString("sampler"))
                .startsWith("async-profiler");
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    @Execution(CONCURRENT)
    void everyJvmThatAScriptStartsIsInTheOneRecording() throws IOException {
        Path spaced = Files.createDirectory(directory.resolve("it's spaced"));
        String script = "\"$0\" \"$@\" & \"$0\" \"$@\"; wait; exit 5";

        Result result = Holdup.in(directory)
                .env("TMPDIR", spaced)
                .run("record", "--", "sh", "-c", script, buildJavaCommand(17, Ending.class, "return", 100));

        assertThat(result.status()).isEqualTo(5);
        assertThat(result.err()).contains("Ending.post", "Saved holdup.jfr, with 2 JVMs");
        assertThat(recordedPids()).hasSize(2).containsExactlyInAnyOrderElementsOf(printedPids(result));
    }

    @Test
    @Execution(CONCURRENT)
    void aJvmThatJavaStartsIsRecordedToo() throws IOException {
        Result result =
                createHoldup(directory).run("record", "-q", "--", buildJavaCommand(17, Ending.class, "fork", 50));

        assertThat(result.succeeded().err()).isEmpty();
        assertThat(recordedPids()).hasSize(2).containsAll(printedPids(result));
    }

    private List<Long> recordedPids() throws IOException {
        return RecordedEvents.read(directory.resolve("holdup.jfr")).getEvents("holdup.Recording").stream()
                .map(event -> event.getLong("pid"))
                .distinct()
                .toList();
    }

    private static List<Long> printedPids(Result result) {
        return result.out()
                .lines()
                .map(line -> Long.valueOf(line.split(" ", -1)[1]))
                .toList();
    }

    @Test
    @Execution(CONCURRENT)
    void aDurationEndsTheRecordingAndNotTheProgram() throws IOException {
        try (Running running = createHoldup(directory)
                .start("record", "-q", "--duration", "300ms", "--", buildJavaCommand(17, Ending.class, "on-file", 0))) {
            ProcessHandle program = waitUntilReady(running);
            waitUntil("the recording is saved", () -> Files.exists(directory.resolve("holdup.jfr")));

            assertThat(program.isAlive()).isTrue();
            // On a slow machine the duration is over before the program has reached its first wait.
            assertThat(RecordedEvents.read(directory.resolve("holdup.jfr")).getEvents("holdup.Recording"))
                    .isNotEmpty();
            Files.createFile(directory.resolve("end"));
            assertThat(running.await().succeeded().err()).isEmpty();
        }
    }

    @Test
    void aStormOfMonitorEventsIsSampledAndStillAddsUp() throws IOException {
        Holdup holdup = createHoldup(directory);
        String[] truth = holdup.run("record", "-q", "--", buildJavaCommand(17, MonitorStorm.class, 32, 3000, 200_000))
                .succeeded()
                .out()
                .strip()
                .split(" ", -1);
        long blocked = Long.parseLong(truth[0]);

        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getEvents("holdup.MonitorSampling")).isNotEmpty();
        assertThat(recording.getEvents("jdk.JavaMonitorEnter")).hasSizeLessThan((int) blocked * 9 / 10);
        JsonNode locks = holdup.run("report", "holdup.jfr", "--format", "json", "--focus", "increment")
                .succeeded()
                .json()
                .get("locks");
        assertThat(locks.get(0).get("waitNanos").asDouble())
                .isCloseTo(Double.parseDouble(truth[1]), withinPercentage(30));
    }

    @Test
    @Execution(CONCURRENT)
    void anotherAsyncProfilerIsLeftAloneAndJfrSamplesInstead() throws IOException {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "Only Linux lists a process's libraries");
        Path library = directory.resolve("libasyncProfiler.so");
        String platform = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
        try (InputStream bundled = getClass().getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
            Files.copy(bundled, library);
        }
        String theirs = "-agentpath:" + library + "=start,quiet,event=itimer,collapsed,file=theirs.txt";

        Result result = createHoldup(directory)
                .run("record", "-q", "--", buildJavaCommand(17, ProbeApiWaits.class, theirs, "work"));

        assertThat(result.succeeded().err()).contains("async-profiler could not run", "another copy");
        assertThat(directory.resolve("theirs.txt")).content().contains("ProbeApiWaits.work");
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getNoticeCodes()).contains("sampler");
        assertThat(recording.getEvents("jdk.ExecutionSample").size()
                        + recording.getEvents("jdk.NativeMethodSample").size())
                .isPositive();
    }

    @Test
    @Execution(CONCURRENT)
    void aSampleIsRecordedWithItsOperations() throws IOException {
        Result result = createHoldup(directory)
                .run("record", "--sample", "sinval", "--variant", "spinlock", "--threads", 2, "--duration", "200ms");

        assertThat(result.succeeded().out()).startsWith("ops/s ");
        assertThat(RecordedEvents.read(directory.resolve("holdup.jfr")).getEvents("holdup.Operations"))
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-q | Say what to record",
                "--pid 1 -- true | only one of",
                "--event cycles -- true | needs --native",
                "--max-size 1k -- true | not a size",
                "--sample sinval --variant fast | Choose from: spinlock",
                "-- true | no JVM",
                "--recover tmp | not a directory that a recording left"
            })
    @Execution(CONCURRENT)
    void aBadRequestGetsOneLine(String arguments, String reason) throws IOException {
        assertThat(createHoldup(directory)
                        .run("record", List.of(arguments.split(" ", -1)))
                        .refusal())
                .contains(reason);
        assertThat(directory.toFile().list()).containsExactly("tmp");
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }
}
