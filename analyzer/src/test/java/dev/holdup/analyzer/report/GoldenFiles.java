package dev.holdup.analyzer.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Expected output that is kept in a file. {@code -Dholdup.refresh} rewrites the files, for the diff to be reviewed. */
final class GoldenFiles {
    private GoldenFiles() {}

    static void assertMatches(String name, String actual) throws IOException {
        Path file = Path.of("src/test/resources/golden", name);
        if (Boolean.getBoolean("holdup.refresh")) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, actual);
        }
        assertThat(actual).as("%s; -Dholdup.refresh rewrites it", file).isEqualTo(Files.readString(file));
    }
}
