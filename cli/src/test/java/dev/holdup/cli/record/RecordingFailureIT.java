package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.buildAgentFlag;
import static dev.holdup.cli.record.RecordingSupport.buildJavaCommand;
import static dev.holdup.cli.record.RecordingSupport.createHoldup;
import static dev.holdup.cli.record.RecordingSupport.waitUntil;
import static dev.holdup.cli.record.RecordingSupport.waitUntilReady;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.agent.spool.Directories;
import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.Ending;
import dev.holdup.programs.Flood;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recording a program that terminates abnormally, or with an output or a file system that fails. */
class RecordingFailureIT {
    private static final int CHUNK_SIZE_OFFSET = 8;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"17, exit, 3, false", "25, oom, 1, false", "21, halt, 4, true", "17, crash, 134, true"})
    @Execution(CONCURRENT)
    void everyTerminationKeepsTheRecordingAndTheExitStatus(int jdk, String ending, int status, boolean isTruncated)
            throws IOException {
        String tmpdirFlag = "-Djava.io.tmpdir=" + directory.resolve("tmp");
        List<Object> program = buildJavaCommand(
                jdk, Ending.class, "-Xmx48m", "-XX:-CreateCoredumpOnCrash", tmpdirFlag, ending, 50, "on-file");

        Result result;
        try (Running running = createHoldup(directory).start("record", "-q", "--", program)) {
            waitUntilReady(running);
            if (isTruncated) {
                waitUntil("a wait is flushed", this::hasFlushedWait);
            }
            Files.createFile(directory.resolve("end"));
            result = running.await();
        }

        // Without a core dump, a JVM that crashes exits with 1.
        assertThat(result.status()).isIn(status, ending.equals("crash") ? 1 : status);
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getPostWaits()).isNotEmpty();
        assertThat(recording.getNoticeCodes().contains("cut-short")).isEqualTo(isTruncated);
        assertThat(result.err().contains("did not end its recording")).isEqualTo(isTruncated);
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    /** Whether a JDK chunk in the spool, within the size in its header, has the stack of {@code Ending.post}. */
    private boolean hasFlushedWait() {
        Stream<Path> paths = Stream.of(directory.resolve("tmp"));
        for (String prefix : List.of("holdup-", "jvm-", "", "jdk-")) {
            paths = paths.flatMap(path -> Directories.listEntries(path, prefix).stream());
        }
        return paths.map(RecordingSupport::readLatin1).anyMatch(chunk -> {
            int nameOffset = chunk.indexOf("descend");
            return nameOffset > 0
                    && nameOffset < ByteBuffer.wrap(chunk.getBytes(ISO_8859_1)).getLong(CHUNK_SIZE_OFFSET);
        });
    }

    @Test
    @Execution(CONCURRENT)
    void sigkillLosesOnlyTheLastSeconds() throws IOException {
        Holdup holdup = createHoldup(directory);
        try (Running running = holdup.start("record", "-q", "--", buildJavaCommand(25, Ending.class, "never", 3500))) {
            ProcessHandle program = waitUntilReady(running);
            Instant killTime = Instant.now();
            program.destroyForcibly();

            assertThat(running.await().status()).isEqualTo(137);
            RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
            assertThat(recording.getPostWaits())
                    .anyMatch(wait -> wait.getEndTime().isAfter(killTime.minusSeconds(3)));
            assertThat(recording.getEvents("profiler.WallClockSample")).isNotEmpty();
        }
        // JDK 25 refuses a chunk that does not say that it is finished.
        Result summary = holdup.runProgram(Prerequisites.jdk(25).resolve("bin/jfr"), "summary", "holdup.jfr");
        assertThat(summary.succeeded().out())
                .containsPattern("jdk.JavaMonitorEnter +[1-9]")
                .containsPattern("jdk.ActiveSetting +[1-9]")
                .containsPattern("jdk.SystemProcess +0");
    }

    @Test
    @Execution(CONCURRENT)
    void sigtermEndsTheProgramAndSavesACompleteRecording() throws IOException {
        try (Running running =
                createHoldup(directory).start("record", "--", buildJavaCommand(17, Ending.class, "never", 100))) {
            ProcessHandle program = waitUntilReady(running);
            running.process().toHandle().destroy();
            Result result = running.await();

            assertThat(result.status()).isEqualTo(143);
            waitUntil("the program ends", () -> !program.isAlive());
            assertThat(result.err()).contains("Ending.post", "Saved holdup.jfr").doesNotContain("did not end");
            assertThat(directory.resolve("tmp")).isEmptyDirectory();
        }
    }

    @Test
    @Execution(CONCURRENT)
    void sigintToBothProcessesSavesACompleteRecording() throws IOException {
        Holdup holdup = createHoldup(directory);
        // Tests that were started in the background would pass on an ignored SIGINT.
        List<Object> record = List.of("env", "--default-signal=INT", Holdup.LAUNCHER, "record", "-q", "--");
        try (Running running = holdup.startProgram(record, buildJavaCommand(21, Ending.class, "never", 0))) {
            long program = waitUntilReady(running).pid();
            holdup.runProgram("sh", "-c", "kill -INT " + running.process().pid() + " " + program)
                    .succeeded();

            assertThat(running.await().status()).isEqualTo(130);
        }
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getPostWaits()).isNotEmpty();
        assertThat(recording.getNoticeCodes()).isEmpty();
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    @Execution(CONCURRENT)
    void neverReplacesAFileWithoutForce() throws IOException {
        Path existing = Files.writeString(directory.resolve("holdup.jfr"), "existing content");
        Holdup holdup = createHoldup(directory);

        assertThat(holdup.run("record", "-o", existing, "--", "touch", "ran").refusal())
                .contains("--force");
        assertThat(holdup.run("record", "-o", "absent/a.jfr", "--", "touch", "ran")
                        .refusal())
                .contains("absent/a.jfr", "No such directory");
        assertThat(directory.resolve("ran")).doesNotExist();

        // A JVM that halts at once has had no time to flush anything.
        assertThat(holdup.run("record", "-q", "--", buildJavaCommand(17, Ending.class, "halt", 0))
                        .status())
                .isEqualTo(4);
        assertThat(existing).hasContent("existing content");
        assertThat(RecordedEvents.read(directory.resolve("holdup-2.jfr")).getNoticeCodes())
                .contains("cut-short");
    }

    @Test
    @Execution(CONCURRENT)
    void keepsTheSpoolForRecoveryIfTheOutputCannotBeWritten() throws IOException {
        Files.createDirectory(directory.resolve("out"));
        Holdup holdup = createHoldup(directory);

        Result result = holdup.run(
                "record",
                "-o",
                "out/a.jfr",
                "--",
                "sh",
                "-c",
                "rmdir out; exec \"$0\" \"$@\"",
                buildJavaCommand(17, Ending.class, "return", 50));

        Path spool = Directories.listEntries(directory.resolve("tmp"), "").get(0);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("Cannot write out/a.jfr", "--recover " + spool);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(spool)))
                .isEqualTo("rwx------");
        holdup.run("record", "-q", "-o", "a.jfr", "--recover", spool).succeeded();
        assertThat(RecordedEvents.read(directory.resolve("a.jfr")).getPostWaits())
                .isNotEmpty();
        assertThat(spool).doesNotExist();
    }

    /** The JVM is suspended while the disk fills, so that polling cannot help. The writer also takes any freed space. */
    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    @Execution(CONCURRENT)
    void suddenlyFullDiskStopsTheRecordingAndNotTheProgram(int jdk) throws IOException {
        String script = """
                "$0" "$@" >out &
                holdup=$!
                until [ -s out ]; do sleep 0.1; done
                read -r word pid <out
                kill -STOP "$pid"
                cat /dev/zero >tmp/filler 2>/dev/null
                until [ -e end ]; do cat /dev/zero >>tmp/filler 2>/dev/null; sleep 0.01; done &
                kill -CONT "$pid"
                until [ -e tmp/holdup-*/jvm-*/finished ] || ! kill -0 "$pid"; do sleep 0.1; done
                touch end
                wait "$holdup"
                """;
        List<Object> program = buildJavaCommand(jdk, Ending.class, "-Djava.io.tmpdir=tmp", "on-file", 1500);

        Result result = runWithSmallTmp(script, Holdup.LAUNCHER, "record", "-q", "--", program);

        assertThat(result.succeeded().err()).containsPattern("stopped.early");
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getNoticeCodes()).contains("stopped-early");
        assertThat(recording.getPostWaits()).isNotEmpty();
    }

    @Test
    @Execution(CONCURRENT)
    void doesNotStartJfrIfItsRepositoryIsFull() throws IOException {
        Result result = runWithSmallTmp(
                "cat /dev/zero >tmp/filler 2>/dev/null; exec \"$0\" \"$@\"",
                buildJavaCommand(25, Ending.class, buildAgentFlag("file=a.jfr"), "-Djava.io.tmpdir=tmp", "return", 0));

        assertThat(result.succeeded().out()).startsWith("ready").hasLineCount(1);
        assertThat(result.err()).contains("not recording", directory.resolve("tmp") + " has less than 32 MB free");
    }

    /** Runs a shell script in a private mount namespace, where {@code tmp} is a file system of 64 MB. */
    private Result runWithSmallTmp(String script, Object... arguments) throws IOException {
        Holdup holdup = createHoldup(directory);
        List<String> shell = List.of(Prerequisites.tool("unshare").toString(), "-Urm", "sh", "-c");
        String mount = "mount -t tmpfs -o size=64m none tmp";
        assumeTrue(holdup.runProgram(shell, mount).status() == 0, "This user may not mount a tmpfs");
        return holdup.runProgram(shell, mount + " || exit\n" + script, List.of(arguments));
    }

    @Test
    @Execution(CONCURRENT)
    void sizeCapDropsTheOldestDataWithANotice() throws IOException {
        Result result = createHoldup(directory)
                .run("record", "-q", "--max-size", "2m", "--", buildJavaCommand(17, Flood.class));

        assertThat(result.succeeded().err()).contains("size cap of 2 MB");
        assertThat(Files.size(directory.resolve("holdup.jfr"))).isLessThan(2 << 20);
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getNoticeCodes()).contains("size-cap");
        assertThat(recording.getEvents("holdup.Filler").stream().map(event -> event.getInt("number")))
                .contains(Flood.EVENTS)
                .doesNotContain(1);
        assertThat(recording.getEvents("jdk.ActiveSetting"))
                .as("the sampler's settings")
                .isNotEmpty();
    }
}
