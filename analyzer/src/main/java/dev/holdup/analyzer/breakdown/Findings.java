package dev.holdup.analyzer.breakdown;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RecordingWarning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Derives the findings of a breakdown. */
public final class Findings {
    /** Wait time and thread time are both estimates. Above this ratio they cannot describe the same threads. */
    private static final double MAX_PLAUSIBLE_SHARE = 1.1;

    private static final int MAX_FOCUS_SITES = 3;

    private Findings() {}

    /** Returns the total waiting, or the reason why there is none. */
    public static Finding summarizeTotals(Breakdown breakdown) {
        Profile profile = breakdown.profile();
        boolean isEmpty = profile.waits().isEmpty()
                && profile.samples().isEmpty()
                && profile.counters().isEmpty();
        if (profile.isBenchmarkLog()) {
            return new Finding.NoLockData();
        } else if (isEmpty && !profile.scope().filters().isEmpty()) {
            return new Finding.NoMatch();
        }
        WaitSummary totals = breakdown.totals();
        return switch (breakdown.basis()) {
            case TIME -> summarizeWaitTime(breakdown);
            case SAMPLES ->
                new Finding.WaitSamples(
                        totals.get(Measure.WAIT_SAMPLES),
                        breakdown.referenceSampleCount(),
                        requireNonNull(breakdown.samples().clock()));
            case COUNTERS ->
                new Finding.CounterTotals(
                        breakdown.locks().size(), breakdown.allLocks().size(), totals);
        };
    }

    private static Finding summarizeWaitTime(Breakdown breakdown) {
        double nanos = breakdown.totals().getOrZero(Measure.WAIT_NANOS);
        if (nanos == 0) {
            return breakdown.locks().isEmpty() ? new Finding.NoContention() : new Finding.UntimedContention();
        }
        return new Finding.WaitTime(nanos, getShareOfThreadTime(breakdown, nanos));
    }

    static double getShareOfThreadTime(Breakdown breakdown, double nanos) {
        Long threadNanos = breakdown.profile().statistics().threadNanos();
        boolean isPlausible = threadNanos != null && nanos <= MAX_PLAUSIBLE_SHARE * threadNanos;
        return isPlausible ? Shares.of(nanos, requireNonNull(threadNanos).doubleValue()) : Double.NaN;
    }

    /** Returns the most severe problem: a deadlock, or else the worst lock or resource. */
    public static Finding findWorstProblem(Breakdown breakdown) {
        if (breakdown.warnings().stream().anyMatch(RecordingWarning.Deadlock.class::isInstance)) {
            return new Finding.Deadlocked();
        } else if (!breakdown.bottlenecks().isEmpty()) {
            return new Finding.WorstBottleneck(breakdown.bottlenecks().getFirst());
        } else if (breakdown.locks().isEmpty()) {
            return new Finding.NoContention();
        }
        if (breakdown.totals().get(Measure.WAIT_NANOS) > 0) {
            return new Finding.Negligible();
        }
        LockRow worst = breakdown.locks().getFirst();
        double share = breakdown.getShare(worst);
        Frame waiter = worst.sites().stream()
                .filter(site -> breakdown.getShare(site) > share / 2)
                .flatMap(site -> Stream.ofNullable(site.callSite()))
                .findFirst()
                .orElse(null);
        return new Finding.WorstLock(worst.lock(), share, worst.mainHolder(), waiter);
    }

    /** Splits the samples under {@code --focus} by waiting method. Empty without samples, or under {@code --lock}. */
    public static List<Finding> analyzeFocus(Breakdown breakdown) {
        SampleSet samples = breakdown.samples();
        Focus focus = Focus.of(breakdown);
        if (focus == null
                || !(samples.count() > 0)
                || breakdown.profile().scope().hasLockFilter()) {
            return List.of();
        }
        Map<Frame, Measures.Builder> methods = new LinkedHashMap<>();
        for (SiteRow row : breakdown.sites()) {
            if (row.callSite() != null && row.summary().get(Measure.WAIT_SAMPLES) > 0) {
                methods.computeIfAbsent(row.callSite().withoutLine(), _ -> new Measures.Builder())
                        .add(row.summary().measures())
                        .set(Measure.SAMPLES, row.summary().get(Measure.SAMPLES));
            }
        }
        Finding total = new Finding.FocusSamples(
                focus, samples.count(), samples.unfilteredCount(), requireNonNull(samples.clock()));
        Stream<Finding> sites = methods.entrySet().stream()
                .map(method -> Map.entry(method.getKey(), method.getValue().build()))
                .sorted(comparingDouble(method -> -method.getValue().get(Measure.WAIT_SAMPLES)))
                .limit(MAX_FOCUS_SITES)
                .map(method -> toFocusSite(focus, samples.count(), method.getKey(), method.getValue()));
        return Stream.concat(Stream.of(total), sites).toList();
    }

    private static Finding toFocusSite(Focus focus, double focusCount, Frame method, Measures measures) {
        double count = measures.get(Measure.SAMPLES);
        double spinning = measures.get(Measure.SPIN_SAMPLES);
        double parked = measures.get(Measure.WAIT_SAMPLES) - spinning;
        return new Finding.FocusSite(
                focus, method, Shares.of(count, focusCount), Shares.of(spinning, count), Shares.of(parked, count));
    }
}
