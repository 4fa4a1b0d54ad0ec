package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.AGENT_JAR;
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

import dev.holdup.agent.launch.AgentlessRecording;
import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.Disruption;
import dev.holdup.programs.Ending;
import dev.holdup.programs.MonitorStorm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The session neither disrupts the program and its other tools, nor fails silently because of them. */
@Execution(CONCURRENT)
class CoexistenceIT {
    private static final String AGENT = buildAgentFlag("file=app.jfr,keep=10m");

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"17, exhaust-heap, 1500", "25, exhaust-heap, 1500", "21, interrupt, holdup-"})
    void keepsRecordingAfterADisruption(int jdk, String action, String argument) throws IOException {
        List<Object> program = buildJavaCommand(jdk, Disruption.class, AGENT, "-Xmx48m", action, argument, "on-file");
        try (Running running = createHoldup(directory).startProgram(program)) {
            waitUntil("the program is ready", () -> readLatin1(running.out()).contains("ready"));
            Instant readyTime = Instant.now();

            waitUntil(
                    "a later wait is saved",
                    () -> saveOnDemand(directory.resolve("app.jfr")).getPostWaits().stream()
                            .anyMatch(wait -> wait.getEndTime().isAfter(readyTime)));
            Files.createFile(directory.resolve("end"));
            assertThat(running.await().succeeded().err()).doesNotContain("holdup:");
        }
    }

    @Test
    void takesNoDescriptorPerThread() throws IOException {
        Result result = run(25, Disruption.class, AGENT, "count-descriptors", 200, "return");

        assertThat(Integer.parseInt(result.err().replace("new descriptors", "").strip()))
                .isLessThan(20);
        assertThat(readRecording().getEvents("jdk.ActiveSetting"))
                .filteredOn(setting -> setting.getString("name").equals("event"))
                .as("the CPU engine, which must count kernel time for any user")
                .isNotEmpty()
                .allMatch(setting -> setting.getString("value").matches("[ci]timer"));
    }

    @Test
    void samplingMonitorEventsDoesNotRepeatAnotherRecordingsSettings() throws IOException {
        run(17, MonitorStorm.class, AGENT, "-XX:StartFlightRecording:filename=other.jfr", 8, 3000);

        assertThat(readRecording().getNoticeCodes()).contains("shared-recording");
        RecordedEvents other = RecordedEvents.read(directory.resolve("other.jfr"));
        // A window has a weight, and the threshold changes between it and the interval before it.
        RecordedEvent window = other.getEvents("holdup.MonitorSampling").stream()
                .filter(interval -> interval.getFloat("weight") > 0)
                .findFirst()
                .orElseThrow();
        Instant intervalStart =
                other.getEvents("holdup.MonitorSampling").getFirst().getStartTime();
        assertThat(other.getEvents("jdk.ActiveSetting").stream().map(RecordedEvent::getStartTime))
                .isNotEmpty()
                .noneMatch(time -> time.isAfter(intervalStart) && time.isBefore(window.getEndTime()));
    }

    @Test
    void recordingThatStartsLaterCanBeDumped() throws IOException {
        Holdup holdup = createHoldup(directory);
        try (Running running = holdup.startProgram(buildJavaCommand(25, Ending.class, AGENT, "on-file", 0))) {
            long pid = waitUntilReady(running).pid();
            runJcmd(holdup, 25, pid, "JFR.start name=other");
            runJcmd(holdup, 25, pid, "JFR.dump filename=all.jfr");
            runJcmd(holdup, 25, pid, "JFR.stop name=other");
            Instant stopTime = Instant.now();

            assertThat(RecordedEvents.read(directory.resolve("all.jfr")).getEvents("jdk.JVMInformation"))
                    .isNotEmpty();
            waitUntil(
                    "a later wait is saved",
                    () -> saveOnDemand(directory.resolve("app.jfr")).getPostWaits().stream()
                            .anyMatch(wait -> wait.getEndTime().isAfter(stopTime)));
        }
    }

    @Test
    void doesNotDrainAnInMemoryRecording() throws IOException {
        Holdup holdup = createHoldup(directory);
        String inMemory = "-XX:StartFlightRecording:disk=false,dumponexit=true,filename=other.jfr";
        try (Running running = holdup.startProgram(
                buildJavaCommand(17, Ending.class, inMemory, "-Xlog:jfr+startup=off", "on-file", 0))) {
            long pid = waitUntilReady(running).pid();

            assertThat(holdup.run("record", "-q", "--pid", pid, "--duration", "1s")
                            .err())
                    .contains("disk=false");
            Files.createFile(directory.resolve("end"));
            running.await().succeeded();
        }
        assertThat(RecordedEvents.read(directory.resolve("other.jfr")).getEvents("jdk.ThreadStart"))
                .anyMatch(event -> "worker-0".equals(event.getThread("thread").getJavaName()));
    }

    @Test
    void reportsThatTheProgramStoppedTheRecording() throws IOException {
        Result result = run(17, Disruption.class, AGENT, "stop-recordings", "all", "return");

        assertThat(result.err()).contains("stopped early", "stopped Holdup's JFR recording");
        assertThat(readRecording().getNoticeCodes()).contains("stopped-early");
    }

    @Test
    void reportsThatTheProgramLoadedItsOwnAsyncProfiler() throws IOException {
        Path library = AGENT_JAR.resolveSibling(AgentlessRecording.getPlatformName() + "/libasyncProfiler.so");

        Result result = run(17, Disruption.class, AGENT, "load-library", library, "return");

        assertThat(result.err()).contains("loaded its own async-profiler");
        assertThat(readRecording().getNoticeCodes()).contains("other-profiler");
    }

    @Test
    void jniChecksPrintNothing() throws IOException {
        Result result = run(25, Ending.class, AGENT, "-Xcheck:jni", "return", 100);

        assertThat(result.out() + result.err()).startsWith("ready").hasLineCount(1);
        assertThat(readRecording().getPostWaits()).isNotEmpty();
        assertThat(readRecording().getNoticeCodes()).contains("sampler");
    }

    @Test
    void aotTrainingRunExitsNormally() throws IOException {
        Holdup holdup = createHoldup(directory);
        // An AOT cache accepts only jars on the class path.
        String classes = Prerequisites.programClassPath().split(":", -1)[0];
        holdup.runProgram(Prerequisites.jdk(25).resolve("bin/jar"), "cf", "app.jar", "-C", classes, ".")
                .succeeded();

        holdup.runProgram(
                        Prerequisites.java(25),
                        AGENT,
                        "-XX:AOTMode=record",
                        "-XX:AOTConfiguration=app.conf",
                        "-cp",
                        "app.jar",
                        Ending.class.getName(),
                        "return",
                        100)
                .succeeded();

        assertThat(directory.resolve("app.conf")).isNotEmptyFile();
        assertThat(readRecording().getPostWaits()).isNotEmpty();
        assertThat(readRecording().getEvents("holdup.Notice"))
                .anyMatch(notice -> notice.getString("message").contains("AOT cache"));
    }

    private Result run(int jdk, Class<?> program, Object... arguments) throws IOException {
        return createHoldup(directory)
                .runProgram(buildJavaCommand(jdk, program, arguments))
                .succeeded();
    }

    private RecordedEvents readRecording() throws IOException {
        return RecordedEvents.read(directory.resolve("app.jfr"));
    }
}
