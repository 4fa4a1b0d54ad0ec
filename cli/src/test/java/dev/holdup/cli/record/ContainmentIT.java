package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.AGENT_JAR;
import static dev.holdup.cli.record.RecordingSupport.buildAgentFlag;
import static dev.holdup.cli.record.RecordingSupport.buildJavaCommand;
import static dev.holdup.cli.record.RecordingSupport.createHoldup;
import static dev.holdup.cli.record.RecordingSupport.readLatin1;
import static dev.holdup.cli.record.RecordingSupport.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.agent.spool.Directories;
import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.programs.Disruption;
import dev.holdup.programs.Ending;
import dev.holdup.programs.Secretive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets must not leave the JVM, and the agent's classes must not be visible to the program. */
class ContainmentIT {
    private static final String SECRET = "hunter2secret";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {17, 21, 25})
    @Execution(CONCURRENT)
    void omitsSecretsThatAnotherRecordingCaptures(int jdk) throws IOException {
        String otherRecordingFlag = "-XX:StartFlightRecording:settings=profile,filename=other.jfr";
        List<Object> program = buildJavaCommand(
                jdk, Secretive.class, otherRecordingFlag, "-Dkey=" + SECRET + "-in-a-property", SECRET);

        Result result = createHoldup(directory)
                .env("KEY", SECRET + "-in-the-environment")
                .run("record", "--", program);

        assertThat(result.succeeded().err()).contains("Ending.post").doesNotContain(SECRET);
        assertThat(readFile("other.jfr"))
                .contains(List.of("-in-a-property", "-in-the-environment", "-in-an-event", "-for-a-child").stream()
                        .map(location -> SECRET + location)
                        .toList());
        assertThat(readFile("holdup.jfr").contains(SECRET))
                .as("a secret in Holdup's file")
                .isFalse();
        assertThat(readFile("holdup.jfr").contains(directory.toString()))
                .as("a path in Holdup's file")
                .isFalse();
        RecordedEvents recording = RecordedEvents.read(directory.resolve("holdup.jfr"));
        assertThat(recording.getPostWaits()).isNotEmpty();
        assertThat(recording.getEvents("jdk.ThreadSleep")).isEmpty();
    }

    /** The other recording has its own repository and crash dump, so with it only the spool is checked. */
    @ParameterizedTest
    @CsvSource({"17, false", "25, false", "21, true"})
    @Execution(CONCURRENT)
    void crashLeavesNoSecretAndTheNextRunReportsTheSpool(int jdk, boolean hasOtherRecording) throws IOException {
        Holdup holdup = createHoldup(directory).env("KEY", SECRET);
        Path output = Files.createDirectory(directory.resolve("output"));
        String agent = buildAgentFlag("file=output/app-%p.jfr,keep=10m");
        List<Object> program = buildJavaCommand(
                jdk,
                Disruption.class,
                agent,
                "-Djava.io.tmpdir=tmp",
                "-XX:-CreateCoredumpOnCrash",
                "emit-secret",
                SECRET,
                "crash");
        if (hasOtherRecording) {
            program.addAll(1, List.of("-XX:StartFlightRecording:settings=profile", "-Xlog:jfr+startup=off"));
        }
        try (Running running = holdup.startProgram(program)) {
            waitUntil("the secret is emitted", () -> readLatin1(running.out()).contains("ready"));
            waitUntil(
                    "later events are in the spool",
                    () -> findFilesContaining(output, "descend").stream()
                            .anyMatch(file -> file.getFileName().toString().startsWith("jdk-")));
            Files.createFile(directory.resolve("end"));
            assertThat(running.await().status()).isNotZero();
        }

        // The JVM writes hs_err_pid*.log without Holdup too.
        assertThat(findFilesContaining(hasOtherRecording ? output : directory, SECRET))
                .allMatch(file -> file.toString().endsWith(".log"));
        Path spool = Directories.listEntries(output, "").getFirst();
        Result nextRun = holdup.runProgram(buildJavaCommand(jdk, Ending.class, agent, "return", 0));
        assertThat(nextRun.succeeded().err()).hasLineCount(1).contains("holdup record --recover " + spool);
    }

    private static List<Path> findFilesContaining(Path root, String text) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file ->
                            Files.isRegularFile(file) && readLatin1(file).contains(text))
                    .toList();
        }
    }

    private String readFile(String file) {
        return readLatin1(directory.resolve(file));
    }

    @Test
    void agentJarHasOnlyRelocatedClasses() throws IOException {
        try (JarFile jar = new JarFile(AGENT_JAR.toFile())) {
            assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
                    .contains("dev/holdup/agent/native/linux-x64.so")
                    .allMatch(name -> name.startsWith("dev/holdup/agent/")
                            || name.startsWith("java/lang/Holdup")
                            || name.equals(JarFile.MANIFEST_NAME));
            assertThat(jar.getManifest().getMainAttributes().getValue("Boot-Class-Path"))
                    .isNull();
            try (InputStream entryPoint = jar.getInputStream(jar.getEntry("dev/holdup/agent/Agent.class"))) {
                assertThat(entryPoint.readNBytes(8)[7])
                        .as("the class version of Java 8")
                        .isEqualTo((byte) 52);
            }
        }
    }
}
