package dev.holdup.analyzer.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileLoaderTest {
    private static final byte[] STACKS = "main;work 7\nmain;work;s_lock 3\n".getBytes(UTF_8);

    @TempDir
    Path directory;

    @Test
    void unknownFileIsAWarningInADirectoryAndAnErrorWhenNamed() throws IOException {
        Files.write(directory.resolve("a.folded"), STACKS);
        Path notes = Files.writeString(directory.resolve("notes.txt"), "Read me.");

        assertThat(ProfileLoader.load(List.of(directory.toString()), ReadOptions.DEFAULT)
                        .warnings())
                .contains(new InputWarning.InputSkipped(notes.toString()));
        assertThatThrownBy(() -> ProfileLoader.load(List.of(notes.toString()), ReadOptions.DEFAULT))
                .hasMessageContaining("notes.txt is of no known format");
    }

    /** A timeline per input and lock would take more than 300 MB. */
    @Test
    void loadsManyInputsWithManyLocksInASmallHeap(@TempDir Path directory) throws Exception {
        TestRecordingBuilder recording = new TestRecordingBuilder(1_000, 1).withAgent();
        for (int lock = 1; lock <= 2_000; lock++) {
            recording.addAgentWait("holdup.Spin", "a", "A.run:1", 10, 20).with("nameKey", lock);
        }
        byte[] bytes = recording.toBytes();
        for (int i = 0; i < 100; i++) {
            Files.write(directory.resolve(i + ".jfr"), bytes);
        }
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process process = new ProcessBuilder(
                        java,
                        "-Xmx64m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PrintTimelineSize.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(process.inputReader().readAllLines()).endsWith("2000");
        assertThat(process.waitFor()).isZero();
    }

    /** Prints the number of locks in the timeline of its inputs. */
    public static final class PrintTimelineSize {
        private PrintTimelineSize() {}

        public static void main(String[] inputs) {
            System.out.println(ProfileLoader.load(List.of(inputs), ReadOptions.DEFAULT)
                    .timeline()
                    .waitNanos()
                    .size());
        }
    }
}
