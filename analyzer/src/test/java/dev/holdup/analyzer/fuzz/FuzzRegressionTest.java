package dev.holdup.analyzer.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.jfr.FuzzSeeds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the fuzzer's seeds, which include every input that once crashed a reader. */
class FuzzRegressionTest {
    static List<Path> listSeeds() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/fuzz"))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** A seed that is rejected, or that has no waits, would leave most of the reader uncovered. */
    @Test
    void syntheticRecordingsAreSmallAndContainWaits(@TempDir Path directory) {
        assertThat(FuzzSeeds.all()).allSatisfy((name, bytes) -> {
            assertThat(bytes.length).as(name).isLessThan(8_192);
            assertThat(load(directory.resolve(name), bytes).waits()).as(name).isNotEmpty();
        });
    }

    private static Profile load(Path file, byte[] bytes) {
        try {
            return ProfileLoader.load(List.of(Files.write(file, bytes).toString()), ReadOptions.DEFAULT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void seedIsReadOrRejected(Path seed) {
        assertThatCode(() -> ReadingFuzzer.fuzzerTestOneInput(Files.readAllBytes(seed)))
                .doesNotThrowAnyException();
    }
}
