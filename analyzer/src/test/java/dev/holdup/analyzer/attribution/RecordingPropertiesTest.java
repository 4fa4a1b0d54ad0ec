package dev.holdup.analyzer.attribution;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumBlame;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumMeasure;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumSamples;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** What must hold of any recording. */
class RecordingPropertiesTest {
    private static final byte[] VALID_FILE = createRandomRecording(1).toBytes();

    @Property(tries = 15, seed = "1")
    void concatenatedRecordingsEqualTheSumOfTheirPartsInAnyOrder(@ForAll long seed, @ForAll long otherSeed) {
        byte[] one = createRandomRecording(seed).toBytes();
        byte[] other = createRandomRecording(otherSeed).toBytes();
        Map<String, Double> parts = sumAllValues(TestRecordingBuilder.load(Filter.ALL, one));
        sumAllValues(TestRecordingBuilder.load(Filter.ALL, other))
                .forEach((name, value) -> parts.merge(name, value, Double::sum));
        assertClose(sumAllValues(TestRecordingBuilder.load(Filter.ALL, one, other)), parts);
        assertClose(sumAllValues(TestRecordingBuilder.load(Filter.ALL, other, one)), parts);
    }

    @Property(tries = 15, seed = "2")
    void filtersPartitionTheTotal(@ForAll long seed, @ForAll @IntRange(max = 10_000) int millis) {
        byte[] file = createRandomRecording(seed).toBytes();
        TimeBound cut = new TimeBound.AfterStart(Duration.ofMillis(millis));
        Pattern site = Pattern.compile("site[01]");
        List<List<Filter>> halves = List.of(
                List.of(new Filter(null, null, null, null, null, cut), new Filter(null, null, null, null, cut, null)),
                List.of(new Filter(site, null, null, null, null, null), new Filter(null, site, null, null, null, null)),
                List.of(
                        new Filter(null, null, null, Pattern.compile("t0"), null, null),
                        new Filter(null, null, null, Pattern.compile("t[^0]"), null, null)));
        Map<String, Double> whole = sumTotals(TestRecordingBuilder.load(Filter.ALL, file));
        for (List<Filter> pair : halves) {
            Map<String, Double> parts = sumTotals(TestRecordingBuilder.load(pair.get(0), file));
            sumTotals(TestRecordingBuilder.load(pair.get(1), file))
                    .forEach((name, value) -> parts.merge(name, value, Double::sum));
            assertClose(parts, whole);
        }
    }

    @Property(tries = 15, seed = "3")
    void blameAndTimelineSumToTheWaitTimeWhichIsWithinThreadTime(@ForAll long seed, @ForAll boolean focus) {
        Filter filter = new Filter(focus ? Pattern.compile("site[01]") : null, null, null, null, null, null);
        Profile profile =
                TestRecordingBuilder.load(filter, createRandomRecording(seed).toBytes());
        assertClose(sumBlame(profile, row -> row.lock().name()), sumWaitTime(profile));
        Map<String, Double> timeline = new TreeMap<>();
        profile.timeline()
                .waitNanos()
                .forEach((lock, steps) -> timeline.put(
                        lock.name(),
                        steps.stream().mapToDouble(step -> step / 1e6).sum()));
        assertClose(timeline, sumWaitTime(profile));
        assertThat(sumMeasure(profile, Measure.WAIT_NANOS))
                .isLessThanOrEqualTo(profile.statistics().threadNanos() + 1.0);
    }

    @Property(tries = 300, seed = "4")
    void anyDamageGivesAProfileOrAClearError(@ForAll long seed) {
        byte[] file = VALID_FILE.clone();
        Random random = new Random(seed);
        for (int i = random.nextInt(8); i >= 0; i--) {
            file[4 + random.nextInt(file.length - 4)] = (byte) (random.nextBoolean() ? random.nextInt() : 0xff);
        }
        try {
            assertThat(TestRecordingBuilder.load(Filter.ALL, file).inputs()).hasSize(1);
        } catch (InputException e) {
            assertThat(e).hasMessageContaining("no readable chunk");
        }
    }

    /** Three threads that work, wait for locks and monitors, and hold them, with samples throughout. */
    static TestRecordingBuilder createRandomRecording(long seed) {
        Random random = new Random(seed);
        TestRecordingBuilder recording = new TestRecordingBuilder(10_000, 1 + random.nextInt(4)).withAgent();
        for (int lock = 0; lock < 4; lock++) {
            recording.addCodeSite(lock < 3 ? "call" : "monitor", "A.site" + lock, 1, 1, "A.lock" + lock);
        }
        for (String thread : List.of("t0", "t1", "t2")) {
            for (int start = 0; start < 9_500; start += 500) {
                int end = start + 10 * (1 + random.nextInt(49));
                int lock = random.nextInt(4);
                String stack = "A.site" + lock + ":1 A.caller" + random.nextInt(3);
                if (lock == 3) {
                    recording
                            .addMonitorEnter(thread, stack, 1, start, end)
                            .with("previousOwner", "t" + random.nextInt(3));
                } else if (random.nextBoolean()) {
                    recording.addLockWait(thread, stack, 1 + lock, start, end).with("weight", 1f + random.nextInt(3));
                } else {
                    recording
                            .addHold(thread, stack, 1 + lock, start, end, random.nextInt(900))
                            .with("shared", random.nextBoolean())
                            .withMillis("debtBefore", start);
                }
                recording.addWallSamples(thread, stack, random.nextBoolean(), start, start + 500);
            }
        }
        return recording;
    }

    private static Map<String, Double> sumTotals(Profile profile) {
        Map<String, Double> totals = new TreeMap<>(sumWaitTime(profile));
        totals.putAll(sumSamples(profile));
        totals.put("waits", sumMeasure(profile, Measure.WAITS));
        return totals;
    }

    private static Map<String, Double> sumAllValues(Profile profile) {
        Map<String, Double> figures = sumTotals(profile);
        figures.putAll(
                sumBlame(profile, row -> row.lock().name() + getCallSiteMethod(row.holderStack()) + row.state()));
        figures.put("duration", profile.statistics().durationNanos() / 1e6);
        figures.put("thread time", profile.statistics().threadNanos() / 1e6);
        return figures;
    }

    private static void assertClose(Map<String, Double> actual, Map<String, Double> expected) {
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((name, value) -> assertThat(actual.get(name)).as(name).isCloseTo(value, within(0.01)));
    }
}
