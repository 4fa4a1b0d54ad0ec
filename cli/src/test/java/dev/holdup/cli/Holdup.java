package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Runs bin/holdup as a user would: {@code Holdup.in(directory).run("report", file).succeeded().json()}. */
public final class Holdup {
    public static final Path ROOT = Path.of(System.getProperty("holdup.root"));
    public static final Path LAUNCHER = ROOT.resolve("bin/holdup");
    public static final Path LIB = ROOT.resolve("cli/target/lib");

    private static final long TIMEOUT_SECONDS = 180;

    private final Path directory;
    // The inputs of tests are small, and C2 would take a CPU from the test that runs beside this one.
    private final Map<String, String> environment =
            new HashMap<>(Map.of("HOLDUP_JAVA_OPTS", "-XX:TieredStopAtLevel=1"));

    private File input = new File("/dev/null");

    private Holdup(Path directory) {
        this.directory = directory;
    }

    public static Holdup in(Path workingDirectory) {
        return new Holdup(workingDirectory);
    }

    public Holdup env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    public Holdup stdin(Path file) {
        input = file.toFile();
        return this;
    }

    /** Each argument is turned into a string; one that is a list gives several. */
    public Result run(Object... arguments) {
        return start(arguments).await();
    }

    public Running start(Object... arguments) {
        return startProgram(LAUNCHER, Arrays.asList(arguments));
    }

    /** Any other program, in the same directory and environment. */
    public Result runProgram(Object... command) {
        return startProgram(command).await();
    }

    public Running startProgram(Object... command) {
        try {
            Path out = Files.createTempFile("holdup-test", ".out");
            Path err = Files.createTempFile("holdup-test", ".err");
            List<String> words = words(Arrays.asList(command)).toList();
            ProcessBuilder builder = new ProcessBuilder(words)
                    .directory(directory.toFile())
                    .redirectInput(input)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().putAll(environment);
            return new Running(words, builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Stream<String> words(Object argument) {
        return argument instanceof List<?> list ? list.stream().flatMap(Holdup::words) : Stream.of(argument.toString());
    }

    /** A process whose output gathers in two files. Closing it ends it and its children. */
    public record Running(List<String> command, Process process, Path out, Path err) implements AutoCloseable {
        public Result await() {
            try (Running self = this) {
                boolean ended = self.process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
                assertThat(ended)
                        .as("%s ends. It said:%n%s", command, text(err))
                        .isTrue();
                return new Result(command, process.exitValue(), text(out), text(err));
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        private static String text(Path file) throws IOException {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        }

        @Override
        public void close() throws IOException {
            List<ProcessHandle> all = new ArrayList<>(process.descendants().toList());
            all.add(process.toHandle());
            all.forEach(ProcessHandle::destroyForcibly);
            Files.deleteIfExists(out);
            Files.deleteIfExists(err);
        }
    }

    /** How a process ended. */
    public record Result(List<String> command, int status, String out, String err) {
        public Result succeeded() {
            assertThat(status)
                    .as("status of %s, which said:%n%s%s", command, out, err)
                    .isZero();
            return this;
        }

        /** Asserts status 2, no result and one line of error, and returns that line. */
        public String refusal() {
            assertThat(status)
                    .as("status of %s, which said:%n%s%s", command, out, err)
                    .isEqualTo(2);
            assertThat(out).isEmpty();
            assertThat(err).hasLineCount(1).startsWith("holdup: ").doesNotContain("Exception", "Internal error");
            return err.strip();
        }

        public JsonNode json() {
            try {
                return new ObjectMapper().readTree(out);
            } catch (JacksonException e) {
                throw new AssertionError("Not JSON: " + out, e);
            }
        }
    }
}
