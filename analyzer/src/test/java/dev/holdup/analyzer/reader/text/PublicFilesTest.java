package dev.holdup.analyzer.reader.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads files from other tools with known results. The tests skip if those files are absent. */
class PublicFilesTest {
    private static Path getDataFile(String name) {
        Path file = Path.of(System.getProperty("holdup.data", ""), name);
        assumeTrue(Files.exists(file), file + " is absent");
        return file;
    }

    private static Profile load(Path file) {
        return ProfileLoader.load(List.of(file.toString()), ReadOptions.DEFAULT);
    }

    private static double countSamples(Profile profile) {
        return profile.samples().stream().mapToDouble(SampleAggregate::count).sum();
    }

    @ParameterizedTest
    @CsvSource({
        "fg-cycles-instructions-01, all, 333",
        "fg-dd-stacks-01, all, 11",
        "fg-funcab-pid-01, all, 228",
        "fg-iperf-stacks-pidtid-01, all, 201",
        "fg-java-faults-01, all, 23",
        "fg-java-stacks-01, all, 46",
        "fg-js-stacks-01, all, 2",
        "inferno-go-stacks, default, 5",
        "inferno-java-inline, default, 22",
        "inferno-single-line-stacks, default, 2"
    })
    void perfScriptStacksMatchThoseOfOtherTools(String name, String mode, int count) {
        Profile profile = load(getDataFile("perf/" + name + ".perf.txt"));
        assertThat(countSamples(profile)).isCloseTo(count, within(1e-9));
        assertThat(TextProfiles.getWarningText(profile, "lines-skipped")).isEmpty();
        // The other tools normalize names differently, and add the command as the outermost frame.
        assertThat(getStackDepths(profile, 1))
                .containsAll(getStackDepths(load(getDataFile("perf/" + name + "." + mode + ".folded")), 0));
    }

    private static Set<Integer> getStackDepths(Profile profile, int addedFrameCount) {
        Set<Integer> depths = new TreeSet<>();
        profile.samples().forEach(row -> depths.add(row.stack().frames().size() + addedFrameCount));
        return depths;
    }

    @Test
    void collapsedCountsSumToTheFileTotal() throws IOException {
        try (Stream<Path> files = Files.list(getDataFile("folded"))) {
            for (Path file : files.toList()) {
                double sum = Files.readAllLines(file).stream()
                        .filter(line -> !line.isBlank() && !line.startsWith("#"))
                        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                        .sum();
                assertThat(countSamples(load(file))).as("%s", file).isCloseTo(sum, within(1e-6));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"wal-c2, 1495, 5, 2", "wal-c16, 1101, 6, 7", "select-c16, 2973, 0, 0"})
    void classifiesPostgresSpinsAndParks(String name, int sampleCount, int inSpinlock, int parked) {
        Profile profile = load(getDataFile("postgres/" + name + ".perf.txt.gz"));
        assertThat(countSamples(profile)).isEqualTo(sampleCount);
        assertThat(Breakdown.of(profile).locks().stream()
                        .filter(row -> row.lock().type().equals("s_lock"))
                        .mapToDouble(row -> row.summary().get(Measure.WAIT_SAMPLES))
                        .sum())
                .isEqualTo(inSpinlock);
        assertThat(profile.samples().stream()
                        .filter(row -> row.activity() == SampleAggregate.Activity.PARKED)
                        .mapToDouble(SampleAggregate::count)
                        .sum())
                .isEqualTo(parked);
    }

    @ParameterizedTest
    @CsvSource({"lwlock-stats-32-clients.txt", "lwlock-stats-32-clients-pasted.txt"})
    void ranksLwLocksByParks(String name) {
        Breakdown breakdown = Breakdown.of(load(getDataFile("postgres/" + name)));
        assertThat(breakdown.locks())
                .hasSize(97)
                .extracting(row -> row.lock().name())
                .startsWith("lwlock 28", "lwlock 29");
        assertThat(breakdown.totals().get(Measure.PARKS)).isEqualTo(69_173_527);
        assertThat(breakdown.totals().get(Measure.SPIN_DELAYS)).isEqualTo(73_200);
    }
}
