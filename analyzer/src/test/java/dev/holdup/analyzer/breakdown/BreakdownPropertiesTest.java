package dev.holdup.analyzer.breakdown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.report.FindingText;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.analyzer.report.Labels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

class BreakdownPropertiesTest {
    private static final List<Measure> ADDITIVE_MEASURES =
            List.of(Measure.WAITS, Measure.WAIT_NANOS, Measure.SAMPLES, Measure.WAIT_SAMPLES);

    /** Waits with their blame, and samples on the same stack. Integers keep every sum exact. */
    record Event(Lock lock, String path, String thread, int count, int nanos, int spinning, int working) {}

    @Provide
    Arbitrary<List<Event>> events() {
        Arbitrary<String> paths = Arbitraries.of("a.A.f", "a.A.f:7", "a.B.g", "a.C.h", "s_lock")
                .list()
                .ofMaxSize(5)
                .map(frames -> String.join(";", frames));
        return Combinators.combine(
                        Arbitraries.of(TestProfileBuilder.JOURNAL, TestProfileBuilder.QUEUE, TestProfileBuilder.POOL),
                        paths,
                        Arbitraries.of("t1", "t2"),
                        Arbitraries.integers().between(1, 1000),
                        Arbitraries.integers().between(0, 1_000_000),
                        Arbitraries.integers().between(0, 50),
                        Arbitraries.integers().between(0, 50))
                .as(Event::new)
                .list()
                .ofMaxSize(25);
    }

    private static TestProfileBuilder createProfile(List<Event> events, Filter filter) {
        TestProfileBuilder profile = new TestProfileBuilder(filter);
        for (Event event : events) {
            profile.addWaits(event.lock, event.path, event.thread, event.count, event.nanos)
                    .addBlame(
                            event.lock, event.path, event.path, HolderState.RUNNING, (double) event.count * event.nanos)
                    .addSamples(Clock.CPU, event.lock, event.path, event.spinning)
                    .addSamples(Clock.CPU, null, event.path, event.working);
        }
        return profile;
    }

    /** {@link Shares#of} caps at 1, so this checks its arguments. */
    @Property(tries = 200, seed = "1")
    void noRowExceedsItsTotal(@ForAll("events") List<Event> events) {
        Breakdown breakdown = createProfile(events, Filter.ALL).toBreakdown();
        WaitSummary totals = breakdown.totals();
        for (LockRow lock : breakdown.allLocks()) {
            assertWithin(lock.summary(), totals);
            lock.sites().forEach(site -> assertWithin(site.summary(), lock.summary()));
            assertThat(lock.holders().stream()
                            .mapToDouble(HolderRow::blameNanos)
                            .sum())
                    .isEqualTo(lock.summary().get(Measure.WAIT_NANOS));
        }
        breakdown.threads().forEach(thread -> assertWithin(thread.summary(), totals));
        breakdown.instances().forEach(instance -> assertWithin(instance.summary(), totals));
        double resourceNanos = breakdown.otherWaits().stream()
                .mapToDouble(row -> row.summary().getOrZero(Measure.WAIT_NANOS))
                .sum();
        List<Double> callees =
                new ArrayList<>(List.of(totals.getOrZero(breakdown.basis().measure())));
        for (CallerRow caller : breakdown.getCallers(10, 0)) {
            boolean isResourceRoot = caller.depth() == 0 && !caller.lock().isContention();
            assertThat(caller.weight())
                    .isLessThanOrEqualTo(isResourceRoot ? resourceNanos : callees.get(caller.depth()));
            callees.add(caller.depth() + 1, caller.weight());
        }
    }

    private static void assertWithin(WaitSummary part, WaitSummary whole) {
        ADDITIVE_MEASURES.forEach(
                measure -> assertThat(part.getOrZero(measure)).isLessThanOrEqualTo(whole.getOrZero(measure)));
        if (part.has(Measure.SAMPLES)) {
            assertThat(part.getOrZero(Measure.WAIT_SAMPLES)).isLessThanOrEqualTo(part.get(Measure.SAMPLES));
        }
    }

    @Property(tries = 200, seed = "2")
    void noSentenceStatesAShareOver100Percent(
            @ForAll("events") List<Event> events, @ForAll @LongRange(max = 2_000_000_000) long threadNanos) {
        TestProfileBuilder profile =
                createProfile(events, TestProfileBuilder.createFilter("a\\.[AB]", null, null, null));
        profile.builder.addInput(
                new Input("a.jfr", Input.Format.JFR, Map.of(), Map.of()),
                new RunStatistics(threadNanos, null, null, 1, threadNanos, 1));
        Breakdown breakdown = profile.toBreakdown();
        String text = new FindingText(breakdown).formatAll().toString()
                + breakdown.holders().stream().map(Labels::describeHolder).toList();

        assertThat(Pattern.compile("([\\d.]+)%").matcher(text).results())
                .allSatisfy(percent ->
                        assertThat(Double.parseDouble(percent.group(1))).isBetween(0.0, 100.0));
    }

    @Property(tries = 200, seed = "3")
    void resultIsIndependentOfInputOrder(@ForAll("events") List<Event> events) {
        List<Event> reversed = new ArrayList<>(events);
        Collections.reverse(reversed);

        assertThat(listRows(createProfile(reversed, Filter.ALL).toBreakdown()))
                .isEqualTo(listRows(createProfile(events, Filter.ALL).toBreakdown()));
    }

    private static List<?> listRows(Breakdown breakdown) {
        return List.of(
                breakdown.sites().stream()
                        .map(site -> site.lock()
                                + Formats.formatCallSite(site.callSite())
                                + Stream.of(Measure.values())
                                        .map(site.summary()::get)
                                        .toList())
                        .toList(),
                breakdown.holders(),
                breakdown.getCallers(10, 0));
    }

    @Property(tries = 200, seed = "4")
    void oppositeFiltersPartitionTheTotal(@ForAll("events") List<Event> events) {
        WaitSummary all = computeTotals(events, Filter.ALL);
        WaitSummary focused = computeTotals(events, TestProfileBuilder.createFilter("a.B", null, null, null));
        WaitSummary excluded = computeTotals(events, TestProfileBuilder.createFilter(null, "a.B", null, null));
        for (Measure measure : ADDITIVE_MEASURES) {
            assertThat(focused.getOrZero(measure) + excluded.getOrZero(measure)).isEqualTo(all.getOrZero(measure));
        }
        assertThat(sumWaitNanos(events, null, "t1") + sumWaitNanos(events, null, "t2"))
                .isEqualTo(sumWaitNanos(events, null, null));
        assertThat(sumWaitNanos(events, "Journal", null) + sumWaitNanos(events, "Queue", null))
                .isEqualTo(sumWaitNanos(events, null, null));
    }

    private static double sumWaitNanos(List<Event> events, String lock, String thread) {
        return computeTotals(events, TestProfileBuilder.createFilter(null, null, lock, thread))
                .getOrZero(Measure.WAIT_NANOS);
    }

    private static WaitSummary computeTotals(List<Event> events, Filter filter) {
        return createProfile(events, filter).toBreakdown().totals();
    }
}
