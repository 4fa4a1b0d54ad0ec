package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The measures and the wait durations of one row. */
public record WaitSummary(Measures measures, DurationHistogram durations) {
    /** The measures that indicate contention, in sort order. */
    private static final List<Measure> SORT_KEYS = List.of(
            Measure.WAIT_NANOS,
            Measure.WAIT_SAMPLES,
            Measure.PARKS,
            Measure.SPIN_DELAYS,
            Measure.CAS_FAILURES,
            Measure.SPINS,
            Measure.WAITS);

    static final Comparator<WaitSummary> WORST_FIRST = SORT_KEYS.stream()
            .map(key -> Comparator.<WaitSummary>comparingDouble(row -> row.getOrZero(key)))
            .reduce(Comparator::thenComparing)
            .orElseThrow()
            .reversed();

    /** Returns NaN if {@code measure} is unmeasured. */
    public double get(Measure measure) {
        return measures.get(measure);
    }

    public boolean has(Measure measure) {
        return measures.has(measure);
    }

    public double getOrZero(Measure measure) {
        return measures.getOrZero(measure);
    }

    public boolean isContended() {
        return SORT_KEYS.stream().anyMatch(key -> get(key) > 0);
    }

    /** The fraction of the waiting that was spinning, by time or else by samples. */
    public double spinShare() {
        return has(Measure.WAIT_NANOS)
                ? Shares.of(get(Measure.SPIN_NANOS), get(Measure.WAIT_NANOS))
                : Shares.of(get(Measure.SPIN_SAMPLES), get(Measure.WAIT_SAMPLES));
    }

    /** The fraction of the waiting that was parked, by time or else by samples. */
    public double parkShare() {
        return has(Measure.WAIT_NANOS) ? Shares.of(get(Measure.PARK_NANOS), get(Measure.WAIT_NANOS)) : 1 - spinShare();
    }

    /** Shared and exclusive acquisitions, contended or not; 0 if the lock does not count them. */
    public double acquireCount() {
        return getOrZero(Measure.SHARED_ACQUIRES) + getOrZero(Measure.EXCLUSIVE_ACQUIRES);
    }

    /** Returns {@code measure} per acquisition, which can exceed 1. */
    public double getPerAcquire(Measure measure) {
        return acquireCount() > 0 ? get(measure) / acquireCount() : Double.NaN;
    }

    /** Sums waits, samples and other summaries. */
    static final class Builder {
        final Measures.Builder measures = new Measures.Builder();
        private final DurationHistogram.Builder durations = new DurationHistogram.Builder();

        void add(WaitAggregate waits) {
            measures.add(waits.measures());
            durations.add(waits.durations());
        }

        void add(WaitSummary other) {
            measures.add(other.measures);
            durations.add(other.durations);
        }

        void addWaitingSamples(SampleAggregate samples) {
            boolean spinning = samples.activity() == SampleAggregate.Activity.SPINNING;
            measures.add(Measure.WAIT_SAMPLES, samples.count())
                    .add(Measure.SPIN_SAMPLES, spinning ? samples.count() : 0);
        }

        /** Marks the row as sampled, so that having no waiting samples means zero rather than unmeasured. */
        void setSampleCount(double count) {
            measures.set(Measure.SAMPLES, count).add(Measure.WAIT_SAMPLES, 0).add(Measure.SPIN_SAMPLES, 0);
        }

        /** Replaces estimates with the values that {@code counters} measures. */
        void overrideWith(Measures counters) {
            Stream.of(Measure.values()).filter(counters::has).forEach(key -> measures.set(key, counters.get(key)));
        }

        /** Percentiles are not additive, so they are recomputed from the histogram. */
        WaitSummary build() {
            DurationHistogram histogram = durations.build();
            histogram.getPercentile(0.5).ifPresent(nanos -> measures.set(Measure.P50_NANOS, (double) nanos));
            histogram.getPercentile(0.99).ifPresent(nanos -> measures.set(Measure.P99_NANOS, (double) nanos));
            histogram.max().ifPresent(nanos -> measures.set(Measure.MAX_NANOS, (double) nanos));
            return new WaitSummary(measures.build(), histogram);
        }
    }
}
