package dev.holdup.analyzer.reader.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Input.EventTotal;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.ReadOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Recordings by many versions of the JDK and async-profiler, with counts that other readers took. */
class PublicRecordingsTest {
    private static final Path DIRECTORY = Path.of(System.getProperty("holdup.data", "none"), "jfr");

    @BeforeEach
    void assumeFilesExist() {
        assumeTrue(Files.isDirectory(DIRECTORY), "the public recordings are not in " + DIRECTORY);
    }

    @TestFactory
    Stream<DynamicTest> givesTheKnownCountsAndDurations() throws IOException {
        return Files.readAllLines(DIRECTORY.resolve("EXPECTED.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(row -> dynamicTest(row[0], () -> checkTotals(row)));
    }

    @Test
    void givesTheSameTotalsWithoutHistograms() {
        List<String> file = List.of(DIRECTORY.resolve("jdk21-monitor-park.jfr").toString());
        List<WaitAggregate> full = ProfileLoader.load(file, ReadOptions.DEFAULT).waits();
        List<WaitAggregate> totals =
                ProfileLoader.load(file, ReadOptions.DEFAULT.forTotalsOnly()).waits();
        assertThat(totals).isNotEmpty().hasSameSizeAs(full);
        for (int i = 0; i < full.size(); i++) {
            assertThat(totals.get(i).lock()).isEqualTo(full.get(i).lock());
            assertThat(totals.get(i).durations().buckets()).isEmpty();
            for (Measure measure : Measure.values()) {
                assertThat(totals.get(i).measures().get(measure))
                        .isEqualByComparingTo(full.get(i).measures().get(measure));
            }
        }
    }

    private static void checkTotals(String[] row) {
        if (row[3].equals("NA")) {
            assertThatThrownBy(() -> load(row[0]))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("version 0.9");
            return;
        }
        Profile profile = load(row[0]);
        checkTotal(getEventTotal(profile, "jdk.JavaMonitorEnter"), row[3], row[4]);
        checkTotal(getEventTotal(profile, "jdk.ThreadPark"), row[5], row[6]);
        assertThat(getEventTotal(profile, "jdk.ExecutionSample").count()).isEqualTo(Long.parseLong(row[7]));
        assertThat(profile.warnings()).extracting(Warning::code).doesNotContain("damaged");
        assertThat(profile.samples().stream()
                        .mapToDouble(SampleAggregate::count)
                        .sum())
                .isGreaterThanOrEqualTo(Double.parseDouble(row[7]));
    }

    /** Readers round ticks differently, by up to a nanosecond an event. */
    private static void checkTotal(EventTotal total, String count, String nanos) {
        assertThat(total.count()).isEqualTo(Long.parseLong(count));
        assertThat(total.durationNanos()).isCloseTo(Long.parseLong(nanos), within(total.count()));
    }

    @Test
    void distinguishesWallSamplesFromCpuSamples() {
        assertThat(load("ap2.9-wall.jfr").samples())
                .extracting(SampleAggregate::clock)
                .containsOnly(SampleAggregate.Clock.WALL);
        assertThat(load("ap4.0-wallclock.jfr.gz").samples())
                .extracting(SampleAggregate::clock)
                .containsOnly(SampleAggregate.Clock.WALL);
        assertThat(load("ap2.8-monitor.jfr.gz").samples())
                .extracting(SampleAggregate::clock)
                .containsOnly(SampleAggregate.Clock.CPU);
    }

    @Test
    void leavesNoAddressOrSerialNumberInLambdaNames() {
        List<String> lambdas = Stream.of(
                        "ap2.9-kafka-locks.jfr.gz", "jdk8u372-monitor-park.jfr", "jdk21-graal-windows.jfr")
                .flatMap(file -> load(file).samples().stream())
                .flatMap(samples -> samples.stack().frames().stream())
                .map(Frame::method)
                .filter(method -> method.contains("$$Lambda"))
                .toList();
        assertThat(lambdas).isNotEmpty().allMatch(method -> method.matches(".*\\$\\$Lambda\\.[^.]+"));
    }

    private static EventTotal getEventTotal(Profile profile, String type) {
        return profile.inputs().get(0).events().getOrDefault(type, new EventTotal(0, 0));
    }

    private static Profile load(String file) {
        return ProfileLoader.load(List.of(DIRECTORY.resolve(file).toString()), ReadOptions.DEFAULT);
    }
}
