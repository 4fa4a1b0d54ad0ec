package dev.holdup.analyzer.reader.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.ReadOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PerfDataConverterTest {
    @Test
    void readsDeepStacksFromCompressedPerfData(@TempDir Path directory) throws IOException, InterruptedException {
        Files.writeString(directory.resolve("deep.c"), """
                int recurse(int depth) {
                    for (volatile long i = 0; depth == 0 && i < 200000000; i++) {}
                    return depth == 0 ? 0 : 1 + recurse(depth - 1);
                }
                int main(void) { return recurse(200) - 200; }
                """);
        String script =
                "cc -g deep.c -o deep && perf record -N -e cpu-clock -F 997 --call-graph dwarf,16384 -o perf.data ./deep"
                        + " && gzip perf.data";
        Process recording = new ProcessBuilder("sh", "-c", script)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assumeTrue(recording.waitFor() == 0, "This test needs a C compiler, and permission to run perf");

        Profile profile =
                ProfileLoader.load(List.of(directory.resolve("perf.data.gz").toString()), ReadOptions.DEFAULT);

        assertThat(profile.samples())
                .anySatisfy(row -> assertThat(row.stack().frames())
                        .extracting(Frame::method)
                        .hasSizeGreaterThan(200)
                        .contains("main"));
    }
}
