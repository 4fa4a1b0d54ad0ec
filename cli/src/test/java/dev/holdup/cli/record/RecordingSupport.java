package dev.holdup.cli.record;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** The steps that the tests of recording share. */
final class RecordingSupport {
    static final Path AGENT_JAR = Holdup.LIB.resolve("agent/holdup-agent.jar");

    private RecordingSupport() {}

    /** Returns the command that runs a test program. Arguments that start with a dash are JVM flags. */
    static List<Object> buildJavaCommand(int jdk, Class<?> program, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(Prerequisites.java(jdk)));
        Stream.of(arguments).filter(word -> word.toString().startsWith("-")).forEach(command::add);
        command.addAll(List.of("-cp", Prerequisites.programClassPath(), program.getName()));
        Stream.of(arguments).filter(word -> !word.toString().startsWith("-")).forEach(command::add);
        return command;
    }

    static String buildAgentFlag(String options) {
        return "-javaagent:" + AGENT_JAR + "=" + options;
    }

    /** Runs in {@code directory}, with Holdup's temporary files in its subdirectory {@code tmp}. */
    static Holdup createHoldup(Path directory) throws IOException {
        return Holdup.in(directory).env("TMPDIR", Files.createDirectories(directory.resolve("tmp")));
    }

    /** Waits until {@code Ending} prints that it is ready, and returns its process. */
    static ProcessHandle waitUntilReady(Holdup.Running running) {
        waitUntil("the program is ready", () -> readLatin1(running.out()).matches("(?s)ready \\d+\n.*"));
        return ProcessHandle.of(Long.parseLong(readLatin1(running.out()).split("\\s", -1)[1]))
                .orElseThrow();
    }

    static void waitUntil(String description, Callable<Boolean> condition) {
        Awaitility.await(description)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .until(condition);
    }

    /** Makes the standalone agent save {@code file}, and reads it. */
    static RecordedEvents saveOnDemand(Path file) throws IOException {
        Files.deleteIfExists(file);
        Files.createFile(Path.of(file + ".save"));
        waitUntil("the file is saved", () -> file.toFile().length() > 0);
        return RecordedEvents.read(file);
    }

    static Holdup.Result runJcmd(Holdup holdup, int jdk, long pid, String command) {
        return holdup.runProgram(Prerequisites.jdk(jdk).resolve("bin/jcmd"), pid, command)
                .succeeded();
    }

    /** JFR writes ASCII text the same way in each of its string encodings, so this finds it in a recording too. */
    static String readLatin1(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
