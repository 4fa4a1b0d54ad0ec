package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.buildAgentFlag;
import static dev.holdup.cli.record.RecordingSupport.buildJavaCommand;
import static dev.holdup.cli.record.RecordingSupport.createHoldup;
import static dev.holdup.cli.record.RecordingSupport.readLatin1;
import static dev.holdup.cli.record.RecordingSupport.runJcmd;
import static dev.holdup.cli.record.RecordingSupport.saveOnDemand;
import static dev.holdup.cli.record.RecordingSupport.waitUntil;
import static dev.holdup.cli.record.RecordingSupport.waitUntilReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.agent.spool.Directories;
import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.Ending;
import dev.holdup.programs.Offsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import jdk.jfr.consumer.RecordedEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recording a JVM that is already running, or that runs the standalone agent. */
class AttachIT {
    private static final String NO_ATTACH_WARNING = "-XX:+EnableDynamicAgentLoading";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    @Execution(CONCURRENT)
    void attachesRepeatedlyBesideAnotherRecording(int jdk) throws IOException {
        Holdup holdup = createHoldup(directory);
        String otherRecordingFlag = "-XX:StartFlightRecording:name=other,filename=other.jfr";
        try (Running running = holdup.startProgram(buildJavaCommand(
                jdk, Ending.class, NO_ATTACH_WARNING, "-Xlog:jfr+startup=off", otherRecordingFlag, "on-file", 0))) {
            long pid = waitUntilReady(running).pid();
            for (String file : List.of("first.jfr", "second.jfr")) {
                Instant start = Instant.now();
                Result result = holdup.run("record", "-q", "-o", file, "--pid", pid, "--duration", "500ms");

                assertThat(result.succeeded().err()).contains("stacks of waits stop at 64 frames");
                RecordedEvents recording = RecordedEvents.read(directory.resolve(file));
                assertThat(recording.getPostWaits())
                        .isNotEmpty()
                        .allMatch(wait -> wait.getEndTime().isAfter(start));
                assertThat(recording.getEvents("profiler.WallClockSample")).isNotEmpty();
                assertThat(recording.getEvents("holdup.Recording"))
                        .isNotEmpty()
                        .allSatisfy(
                                event -> assertThat(event.getString("sampler")).startsWith("async-profiler"));
            }
            Result recordings = runJcmd(holdup, jdk, pid, "JFR.check");
            assertThat(recordings.out()).contains("name=other", "(running)").doesNotContain("holdup");
            waitUntil(
                    "the agent's threads end",
                    () -> !runJcmd(holdup, jdk, pid, "Thread.print").out().contains("\"holdup-"));

            Files.createFile(directory.resolve("end"));
            Result program = running.await().succeeded();
            assertThat(program.out() + program.err()).isEqualTo("ready " + pid + "\n");
        }
        assertThat(RecordedEvents.read(directory.resolve("other.jfr")).getEvents("jdk.JVMInformation"))
                .isNotEmpty();
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    @Execution(CONCURRENT)
    void detachRestoresTheOriginalBytecodeAndCompilerDirectives(int jdk) throws IOException {
        Holdup holdup = createHoldup(directory);
        try (Running running = holdup.startProgram(buildJavaCommand(jdk, Offsets.class))) {
            long pid = waitUntilReady(running).pid();
            holdup.run("record", "-q", "--pid", pid, "--duration", "500ms").succeeded();
            Path jcmd = Prerequisites.jdk(jdk).resolve("bin/jcmd");
            assertThat(holdup.runProgram(jcmd, pid, "Compiler.directives_print")
                            .succeeded()
                            .out())
                    .contains("(default)")
                    .doesNotContain("holdup");
            Files.createFile(directory.resolve("end"));
            List<String> lines = running.await().succeeded().out().lines().toList();

            for (String owner : List.of("program ", "jdk ")) {
                List<String> offsets =
                        lines.stream().filter(line -> line.startsWith(owner)).toList();
                assertThat(offsets).as("before, during and after").hasSize(3).endsWith(offsets.get(0));
            }
        }
    }

    @Test
    @Execution(CONCURRENT)
    void stopsRecordingWhenHoldupIsKilled() throws IOException {
        Holdup holdup = createHoldup(directory);
        try (Running running =
                holdup.startProgram(buildJavaCommand(21, Ending.class, NO_ATTACH_WARNING, "on-file", 0))) {
            long pid = waitUntilReady(running).pid();
            try (Running recorder = holdup.start("record", "--pid", pid)) {
                waitUntil(
                        "the recording starts", () -> readLatin1(recorder.err()).contains("Recording process"));
                assertThat(holdup.run("record", "--pid", pid).refusal()).contains("already recording");
                recorder.process().destroyForcibly();
            }

            waitUntil(
                    "the agent removes its files",
                    () -> Directories.listEntries(directory.resolve("tmp"), "").isEmpty());
            waitUntil(
                    "the recording stops",
                    () -> !runJcmd(holdup, 21, pid, "JFR.check").out().contains("running"));
            Files.createFile(directory.resolve("end"));
            assertThat(running.await().succeeded().err()).isEmpty();
        }
    }

    @Test
    @Execution(CONCURRENT)
    void rejectsANonJvmProcessWithoutKillingIt() throws IOException {
        Holdup holdup = createHoldup(directory);
        try (Running sleeper = holdup.startProgram("sleep", 60)) {
            assertThat(holdup.run("record", "--pid", sleeper.process().pid()).refusal())
                    .contains("not a JVM", "--native");
            assertThat(sleeper.process().isAlive()).isTrue();
        }
    }

    @Test
    @Execution(CONCURRENT)
    void alwaysOnAgentSavesTheRetentionPeriodOnDemandAndAtExit() throws IOException {
        Holdup holdup = createHoldup(directory);
        String agent = buildAgentFlag("file=app.jfr,keep=1s");
        try (Running running = holdup.startProgram(buildJavaCommand(17, Ending.class, agent, "on-file", 0))) {
            long pid = waitUntilReady(running).pid();
            Instant readyTime = Instant.now();
            Predicate<RecordedEvent> isRecent = wait -> wait.getEndTime().isAfter(readyTime);
            waitUntil(
                    "the waits before it was ready are dropped",
                    () -> saveOnDemand(directory.resolve("app.jfr")).getPostWaits().stream()
                            .allMatch(isRecent));
            holdup.run("record", "-q", "-o", "fetched.jfr", "--pid", pid, "--save")
                    .succeeded();
            Files.createFile(directory.resolve("end"));
            assertThat(running.await().succeeded().err()).isEmpty();

            for (String file : List.of("app.jfr", "fetched.jfr", "app-2.jfr")) {
                assertThat(RecordedEvents.read(directory.resolve(file)).getPostWaits())
                        .isNotEmpty()
                        .allMatch(isRecent);
            }
        }
        assertThat(directory.toFile().list())
                .containsExactlyInAnyOrder("app.jfr", "fetched.jfr", "app-2.jfr", "end", "tmp");
    }

    @ParameterizedTest
    @CsvSource({
        "file=absent/app.jfr, No such directory",
        "fiel=app.jfr, unknown option 'fiel'",
        "keep=soon, not a duration"
    })
    @Execution(CONCURRENT)
    void standaloneAgentReportsAStartFailureAndTheProgramRuns(String options, String expectedCause) {
        Result result = Holdup.in(directory)
                .runProgram(buildJavaCommand(17, Ending.class, buildAgentFlag(options), "return", 0));

        assertThat(result.succeeded().out()).startsWith("ready");
        assertThat(result.err())
                .hasLineCount(1)
                .startsWith("holdup: not recording")
                .contains(expectedCause);
        assertThat(directory).isEmptyDirectory();
    }
}
