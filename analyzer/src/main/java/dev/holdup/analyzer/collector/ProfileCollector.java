package dev.holdup.analyzer.collector;

import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.collector.WaitCollector.WaitSource;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums single waits into the profile's {@link WaitAggregate} rows. */
public final class ProfileCollector implements WaitCollector {
    private final ProfileBuilder profile;
    private final boolean collectsHistograms;
    private final List<@Nullable Totals> totalsBySourceId = new ArrayList<>();
    private Interval window = Interval.ALL;

    private static final class Totals {
        final WaitSource source;
        final DurationHistogram.Builder durations = new DurationHistogram.Builder();
        final double[] counts = new double[WaitSeries.COUNT_MEASURES.size()];
        double waitCount;
        double waitNanos;
        double spinNanos;
        double countVariance;
        double nanosVariance;

        Totals(WaitSource source) {
            this.source = source;
        }
    }

    public ProfileCollector(ProfileBuilder profile, boolean collectsHistograms) {
        this.profile = profile;
        this.collectsHistograms = collectsHistograms;
    }

    @Override
    public void startProcess(ProcessScope process) {
        window = process.window();
    }

    @Override
    public void addWaits(WaitSource source, WaitSeries waits) {
        Totals totals = getOrCreateTotals(source);
        boolean addsDurations = collectsHistograms && !source.kind().isPartial();
        for (int i = 0; i < waits.size(); i++) {
            double countWeight = waits.getCountWeight(i, window);
            double timeWeight = waits.getTimeWeight(i, window);
            totals.waitCount += countWeight;
            totals.waitNanos += timeWeight * waits.getDurationNanos(i);
            totals.spinNanos += timeWeight * waits.getSpinNanos(i);
            if (countWeight > 1) {
                // The Horvitz-Thompson variance, for a wait that was recorded with probability 1 / weight.
                double variance = countWeight * (countWeight - 1);
                totals.countVariance += variance;
                totals.nanosVariance += variance * waits.getDurationNanos(i) * waits.getDurationNanos(i);
            }
            if (addsDurations && countWeight > 0) {
                totals.durations.add(waits.getDurationNanos(i), countWeight);
            }
        }
        for (int i = 0; i < totals.counts.length; i++) {
            totals.counts[i] += waits.sumCounts(i, window);
        }
    }

    @Override
    public void endProcess(List<Lock> locksByInstanceId) {
        for (Totals totals : totalsBySourceId) {
            if (totals != null) {
                WaitSource source = totals.source;
                Lock lock = locksByInstanceId.get(source.instanceId());
                if (totals.countVariance > 0) {
                    profile.addSamplingVariance(
                            lock,
                            new Measures.Builder()
                                    .add(Measure.WAITS, totals.countVariance)
                                    .add(Measure.WAIT_NANOS, totals.nanosVariance)
                                    .build());
                }
                profile.add(new WaitAggregate(
                        lock,
                        source.identity(),
                        source.stack(),
                        source.threadName(),
                        source.phase(),
                        toMeasures(totals),
                        totals.durations.build()));
            }
        }
        totalsBySourceId.clear();
    }

    private Totals getOrCreateTotals(WaitSource source) {
        while (totalsBySourceId.size() <= source.id()) {
            totalsBySourceId.add(null);
        }
        Totals totals = totalsBySourceId.get(source.id());
        if (totals == null) {
            totals = new Totals(source);
            totalsBySourceId.set(source.id(), totals);
        }
        return totals;
    }

    /** The measures that the kind of wait does not list remain unmeasured. */
    private static Measures toMeasures(Totals totals) {
        Measures.Builder sums = new Measures.Builder()
                .add(Measure.SPIN_NANOS, totals.spinNanos)
                .add(Measure.PARK_NANOS, Math.max(0, totals.waitNanos - totals.spinNanos));
        for (int i = 0; i < totals.counts.length; i++) {
            sums.add(WaitSeries.COUNT_MEASURES.get(i), totals.counts[i]);
        }
        if (totals.source.kind() == WaitKind.PARK) {
            sums.set(Measure.PARKS, totals.waitCount);
        }
        Measures all = sums.build();
        Measures.Builder measured =
                new Measures.Builder().add(Measure.WAITS, totals.waitCount).add(Measure.WAIT_NANOS, totals.waitNanos);
        totals.source.kind().measures().forEach(measure -> measured.add(measure, all.get(measure)));
        return measured.build();
    }
}
