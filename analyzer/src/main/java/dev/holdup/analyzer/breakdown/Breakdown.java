package dev.holdup.analyzer.breakdown;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.Warning;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A profile aggregated by lock, call site, holder, thread, instance and caller. Every list is ranked worst first. */
public final class Breakdown {
    private final Profile profile;
    private final SampleSet samples;
    private final List<LockRow> allLocks;
    private final List<LockRow> locks;
    private final List<LockRow> otherWaits;
    private final WaitSummary totals;
    private @Nullable Bottlenecks bottlenecks;
    private @Nullable List<Bottleneck> rankedBottlenecks;

    private Breakdown(Profile profile) {
        this.profile = profile;
        samples = new SampleSet(profile);
        List<LockRow> rows = LockAggregator.aggregate(profile, samples);
        allLocks = rows.stream().filter(row -> row.lock().isContention()).toList();
        locks = allLocks.stream().filter(row -> row.summary().isContended()).toList();
        otherWaits = rows.stream().filter(row -> !row.lock().isContention()).toList();
        WaitSummary.Builder builder = new WaitSummary.Builder();
        allLocks.forEach(row -> builder.add(row.summary()));
        if (samples.clock() != null) {
            builder.setSampleCount(samples.count());
        }
        totals = builder.build();
    }

    public static Breakdown of(Profile profile) {
        return new Breakdown(profile);
    }

    public Profile profile() {
        return profile;
    }

    public SampleSet samples() {
        return samples;
    }

    /** The sum over all locks, excluding other waits. */
    public WaitSummary totals() {
        return totals;
    }

    public RankingBasis basis() {
        if (totals.get(Measure.WAIT_NANOS) > 0 || !bottlenecks().isEmpty()) {
            return RankingBasis.TIME;
        } else if (totals.get(Measure.WAIT_SAMPLES) > 0) {
            return RankingBasis.SAMPLES;
        } else if (totals.has(Measure.WAIT_NANOS)) {
            return RankingBasis.TIME;
        } else if (!profile.counters().isEmpty()) {
            return RankingBasis.COUNTERS;
        }
        return samples.clock() != null && otherWaits.isEmpty() ? RankingBasis.SAMPLES : RankingBasis.TIME;
    }

    /** Returns the fraction of all lock waiting that {@code row} has, or NaN. */
    public double getShare(SummaryRow row) {
        return row instanceof SiteRow site && !site.lock().isContention()
                ? Double.NaN
                : getShare(row.summary().get(basis().measure()));
    }

    /** Returns the fraction that {@code row} has of all waiting for locks, or for resources if it is a resource's. */
    public double getShare(CallerRow row) {
        return row.lock().isContention()
                ? getShare(row.weight())
                : Shares.of(
                        row.weight(),
                        otherWaits.stream()
                                .mapToDouble(other -> other.summary().getOrZero(Measure.WAIT_NANOS))
                                .sum());
    }

    /** Returns {@code value}, which is in the {@link #basis}, as a fraction of all lock waiting, or NaN. */
    public double getShare(double value) {
        return Shares.of(value, totals.get(basis().measure()));
    }

    /** The denominator of sample shares. {@code --lock} removes working samples, so it is then the unfiltered count. */
    public double referenceSampleCount() {
        return profile.scope().hasLockFilter() ? samples.unfilteredCount() : samples.count();
    }

    /** The contended locks. */
    public List<LockRow> locks() {
        return locks;
    }

    /** Includes locks that have counters but were never contended. */
    public List<LockRow> allLocks() {
        return allLocks;
    }

    /** The resource waits. */
    public List<LockRow> otherWaits() {
        return otherWaits;
    }

    public List<LockRow> idleWaits() {
        return LockAggregator.aggregateIdle(profile);
    }

    /** The locks and resources that matter. */
    public List<Bottleneck> bottlenecks() {
        if (rankedBottlenecks == null) {
            rankedBottlenecks = getBottleneckFinder().find();
        }
        return rankedBottlenecks;
    }

    /** Whether {@code row} has very little wait time beside the worst bottleneck. */
    public boolean isNegligible(LockRow row) {
        return !bottlenecks().isEmpty()
                && Bottlenecks.isNegligible(row, bottlenecks().getFirst());
    }

    /** Returns the application frame that leads to {@code site}, or null if there is none or it is the site itself. */
    public @Nullable Frame findDistinctAppFrame(SiteRow site) {
        Frame frame = profile.application().isKnown() ? getBottleneckFinder().findAppFrame(site) : null;
        return frame == null || frame.equals(site.callSite()) ? null : frame;
    }

    private Bottlenecks getBottleneckFinder() {
        if (bottlenecks == null) {
            bottlenecks = new Bottlenecks(this);
        }
        return bottlenecks;
    }

    /** The locks, and the resources among the bottlenecks. */
    private Stream<LockRow> streamRankedRows() {
        Stream<LockRow> resources = bottlenecks().stream()
                .map(Bottleneck::row)
                .filter(row -> !row.lock().isContention());
        return Stream.concat(allLocks.stream(), basis() == RankingBasis.TIME ? resources : Stream.empty());
    }

    public List<SiteRow> sites() {
        return streamRankedRows()
                .flatMap(lock -> lock.sites().stream())
                .sorted(Ranking.SITES)
                .toList();
    }

    public List<HolderRow> holders() {
        return streamRankedRows()
                .flatMap(lock -> lock.holders().stream())
                .sorted(Ranking.HOLDERS)
                .toList();
    }

    public List<ThreadRow> threads() {
        return ThreadRow.aggregate(profile, samples);
    }

    /** Includes uncontended instances, which come last. */
    public List<InstanceRow> instances() {
        return InstanceRow.aggregate(profile, allLocks);
    }

    /** Returns the caller trees of the worst {@code maxRoots} locks, without nodes below {@code minShare}. */
    public List<CallerRow> getCallers(int maxRoots, double minShare) {
        List<CallerNode> roots = CallerNode.createRoots(
                profile, samples, basis(), streamRankedRows().map(LockRow::lock).collect(toSet()));
        return CallerNode.flatten(
                roots.stream().limit(maxRoots).toList(), minShare * totals.getOrZero(basis().measure()));
    }

    /** The profile's warnings, deadlocks first. */
    public List<Warning> warnings() {
        return profile.warnings().stream()
                .sorted(comparing(warning -> !(warning instanceof RecordingWarning.Deadlock)))
                .toList();
    }
}
