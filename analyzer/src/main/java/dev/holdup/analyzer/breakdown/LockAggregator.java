package dev.holdup.analyzer.breakdown;

import static java.util.Comparator.comparing;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.model.Warning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sums the waits, samples, counters and blame of one lock, in total and by call site. */
final class LockAggregator {
    private final Lock lock;
    private final WaitSummary.Builder total = new WaitSummary.Builder();
    private final Map<SiteKey, WaitSummary.Builder> sites = new HashMap<>();
    private final Map<String, SiteKey> firstSiteByMethod = new HashMap<>();
    private final Set<Long> instances = new HashSet<>();
    private final List<Blame> blame = new ArrayList<>();
    private Measures.@Nullable Builder counters;

    private record SiteKey(@Nullable Frame callSite, Phase phase) {
        static final Comparator<SiteKey> ORDER = comparing(SiteKey::phase)
                .thenComparing((first, second) -> Ranking.FRAMES_BY_NAME.compare(first.callSite, second.callSite));
    }

    private LockAggregator(Lock lock) {
        this.lock = lock;
    }

    /** Returns a row for every lock of {@code profile}, worst first. */
    static List<LockRow> aggregate(Profile profile, SampleSet samples) {
        Map<Lock, LockAggregator> locks = new LinkedHashMap<>();
        Function<Lock, LockAggregator> aggregator = lock -> locks.computeIfAbsent(lock, LockAggregator::new);
        profile.waits().forEach(row -> aggregator.apply(row.lock()).addWaits(row));
        profile.counters().forEach(row -> aggregator.apply(row.lock()).addCounters(row));
        profile.blame().forEach(row -> aggregator.apply(row.lock()).blame.add(row));
        for (SampleAggregate row : samples.rows()) {
            Lock lock = SampleSet.getAwaitedLock(row);
            if (lock != null) {
                aggregator.apply(lock).addWaitingSamples(row);
            }
        }
        if (samples.clock() != null) {
            setSampleCounts(locks.values(), samples);
        }
        Set<String> pooledLocks = new HashSet<>();
        for (Warning warning : profile.warnings()) {
            if (warning instanceof RecordingWarning.InstancesPooled pooled) {
                pooledLocks.addAll(pooled.lockNames());
            }
        }
        TransitiveBlame transitiveBlame = new TransitiveBlame(profile.blame());
        return locks.values().stream()
                .map(each -> each.toRow(profile, transitiveBlame, pooledLocks.contains(each.lock.name())))
                .sorted(Ranking.LOCKS)
                .toList();
    }

    /** Returns the rows of the waits for work, which have no samples and no holders. */
    static List<LockRow> aggregateIdle(Profile profile) {
        Map<Lock, LockAggregator> locks = new LinkedHashMap<>();
        profile.idleWaits()
                .forEach(row ->
                        locks.computeIfAbsent(row.lock(), LockAggregator::new).addWaits(row));
        return locks.values().stream()
                .map(each -> each.toRow(profile, new TransitiveBlame(List.of()), false))
                .sorted(Ranking.LOCKS)
                .toList();
    }

    /** A site counts the samples with its method on the stack, and a lock those with any of its sites. */
    private static void setSampleCounts(Collection<LockAggregator> locks, SampleSet samples) {
        List<WaitSummary.Builder> builders = new ArrayList<>();
        List<Set<String>> methods = new ArrayList<>();
        for (LockAggregator lock : locks) {
            Set<String> lockMethods = new HashSet<>();
            lock.sites.forEach((key, site) -> {
                if (key.callSite == null) {
                    site.setSampleCount(Double.NaN);
                } else {
                    builders.add(site);
                    methods.add(Set.of(key.callSite.method()));
                    lockMethods.add(key.callSite.method());
                }
            });
            if (!lock.sites.isEmpty()) {
                builders.add(lock.total);
                methods.add(lockMethods);
            }
        }
        double[] counts = samples.countSamplesWithMethods(methods);
        for (int i = 0; i < counts.length; i++) {
            // A waiting sample without a call site still belongs to its lock.
            double waiting = builders.get(i).measures.build().getOrZero(Measure.WAIT_SAMPLES);
            builders.get(i).setSampleCount(Math.max(counts[i], waiting));
        }
    }

    private void addWaits(WaitAggregate row) {
        instances.add(row.instance());
        total.add(row);
        SiteKey key = new SiteKey(row.stack().callSite(), row.phase());
        if (key.callSite != null && !sites.containsKey(key)) {
            firstSiteByMethod.merge(key.callSite.method(), key, BinaryOperator.minBy(SiteKey.ORDER));
        }
        getSite(key).add(row);
    }

    private void addCounters(LockCounters row) {
        instances.add(row.instance());
        counters = (counters == null ? new Measures.Builder() : counters).add(row.measures());
    }

    private void addWaitingSamples(SampleAggregate row) {
        total.addWaitingSamples(row);
        Frame callSite = row.stack().callSite();
        getSite(row.phase() == Phase.RELEASE ? new SiteKey(callSite, Phase.RELEASE) : findSiteOfSample(callSite))
                .addWaitingSamples(row);
    }

    /** A sample may lack its phase, and in compiled code its line may differ from that of the wait event. */
    private SiteKey findSiteOfSample(@Nullable Frame callSite) {
        for (Phase phase : Phase.values()) {
            if (sites.containsKey(new SiteKey(callSite, phase))) {
                return new SiteKey(callSite, phase);
            }
        }
        SiteKey key = new SiteKey(callSite, Phase.ACQUIRE);
        return callSite == null ? key : firstSiteByMethod.getOrDefault(callSite.method(), key);
    }

    private WaitSummary.Builder getSite(SiteKey key) {
        return sites.computeIfAbsent(key, _ -> new WaitSummary.Builder());
    }

    private LockRow toRow(Profile profile, TransitiveBlame transitiveBlame, boolean hasMoreInstances) {
        List<SiteRow> siteRows = new ArrayList<>();
        sites.forEach((key, site) -> siteRows.add(new SiteRow(lock, key.callSite, key.phase, site.build())));
        siteRows.sort(Ranking.SITES);
        List<HolderRow> holders = HolderAggregator.aggregate(lock, blame, transitiveBlame, profile.application());
        holders.forEach(holder -> total.measures.add(Measure.HOLD_NANOS, holder.holdNanos()));
        if (counters != null) {
            total.overrideWith(counters.build());
        }
        instances.remove(WaitAggregate.UNKNOWN_INSTANCE);
        return new LockRow(
                lock,
                instances.isEmpty() ? null : instances.size(),
                hasMoreInstances,
                counters != null,
                total.build(),
                List.copyOf(siteRows),
                holders,
                profile.occupancy().get(lock),
                profile.samplingVariance().getOrDefault(lock, Measures.EMPTY));
    }
}
