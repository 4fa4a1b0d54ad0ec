package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Opens the recordings and bench directories that earlier releases wrote, and compares with the JSON that they gave. */
class ReleasedFilesIT {
    /** Allows for a different order of summing weighted estimates. */
    private static final double TOLERANCE_PERCENT = 0.01;

    @TempDir
    Path directory;

    @Test
    void findsTheSameWaitsAsEachEarlierRelease() throws IOException {
        List<Path> archives = listFiles(Prerequisites.data("released"), ".tar.gz");
        assertThat(archives).isNotEmpty();
        for (Path archive : archives) {
            Path release = Files.createTempDirectory(directory, "release");
            Holdup holdup = Holdup.in(release);
            holdup.runProgram("tar", "xzf", archive).succeeded();

            assertThat(listFiles(release, ".jfr"))
                    .isNotEmpty()
                    .allSatisfy(recording -> assertSameReport(
                            holdup.run("report", recording, "--all", "--format", "json")
                                    .succeeded()
                                    .json(),
                            readJson(Path.of(recording.toString().replaceFirst("jfr$", "json")))));
            assertSameComparison(
                    holdup.run("compare", "bench", "--format", "json")
                            .succeeded()
                            .json(),
                    readJson(release.resolve("bench-compared.json")));
        }
    }

    /** A later release may name or classify a lock differently, so this compares the waits of each call site. */
    private static void assertSameReport(JsonNode actual, JsonNode expected) {
        for (String measure : List.of("waits", "waitNanos")) {
            Map<String, Double> actualSums = sumBySite(actual, measure);
            assertThat(sumBySite(expected, measure))
                    .isNotEmpty()
                    .allSatisfy((site, value) -> assertThat(actualSums.getOrDefault(site, 0.0))
                            .as("%s at %s", measure, site)
                            .isCloseTo(value, withinPercentage(TOLERANCE_PERCENT)));
        }
        assertThat(actual.get("warnings").findValuesAsString("code")).doesNotContain("damaged", "newer-schema");
    }

    private static void assertSameComparison(JsonNode actual, JsonNode expected) {
        assertThat(actual.get("runs")).isEqualTo(expected.get("runs"));
        for (String pointer : List.of("/wait/base", "/wait/patched", "/throughput/base", "/throughput/patched")) {
            assertThat(actual.at(pointer).asDouble())
                    .as(pointer)
                    .isCloseTo(expected.at(pointer).asDouble(), withinPercentage(TOLERANCE_PERCENT));
        }
        assertThat(actual.get("sites").findValuesAsString("method"))
                .containsExactlyInAnyOrderElementsOf(expected.get("sites").findValuesAsString("method"));
    }

    private static Map<String, Double> sumBySite(JsonNode report, String measure) {
        Map<String, Double> sums = new TreeMap<>();
        for (String category : List.of("locks", "otherWaits", "idleWaits")) {
            for (JsonNode site : report.path(category)
                    .valueStream()
                    .flatMap(row -> row.get("sites").valueStream())
                    .toList()) {
                sums.merge(
                        site.get("method") + ":" + site.get("line"),
                        site.get(measure).asDouble(0),
                        Double::sum);
            }
        }
        return sums;
    }

    private static JsonNode readJson(Path file) {
        return new ObjectMapper().readTree(file);
    }

    private static List<Path> listFiles(Path parent, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }
}
