package dev.holdup.analyzer.attribution.naming;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.classify.LockRole.NameSource;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.attribution.table.MonitorIdentifier;
import dev.holdup.analyzer.attribution.table.WaitTotals;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Decides which roles are the same lock.
 *
 * <p>An identified instance takes its best role: by the source of the name, and then by wait time. For pooled instances
 * and for addresses, each role votes in each batch for the best role that shared an instance with it, and follows its
 * majority. A union of roles would be simpler, but one reused address would then merge two locks.
 */
public final class LockNameResolver {
    private static final Comparator<ScoredRole> BY_QUALITY = Comparator.<ScoredRole>comparingInt(
                    scored -> scored.role.nameSource().rank)
            .thenComparingDouble(ScoredRole::score)
            .thenComparing(scored -> scored.role.lock().name(), Comparator.reverseOrder());

    private final Map<LockRole, Map<LockRole, Double>> votesByRole = new HashMap<>();

    private record ScoredRole(LockRole role, double score) {}

    /** An object's monitor is distinct from the lock that the object itself may be, so the kind is part of the key. */
    private record InstanceKey(Lock.Kind kind, int identity, long address, String lockClass) {
        static InstanceKey of(LockRole role, int identity) {
            return new InstanceKey(role.lock().kind(), identity, 0, "");
        }
    }

    private record Usage(InstanceKey instance, LockRole role) {}

    private static final class UsageTotals {
        final LockRole role;
        double score;
        Interval interval = Interval.EMPTY;

        UsageTotals(LockRole role) {
            this.role = role;
        }

        ScoredRole toScoredRole() {
            return new ScoredRole(role, score);
        }
    }

    /** The waits of one batch, by instance and role. */
    public final class BatchVotes {
        private final Map<Usage, UsageTotals> usages = new LinkedHashMap<>();

        public void add(LockRole role, int identity, WaitSeries.Key key, WaitTotals waits) {
            if (identity != 0 || key.address() != 0) {
                InstanceKey instance = identity != 0
                        ? InstanceKey.of(role, identity)
                        : new InstanceKey(
                                role.lock().kind(),
                                0,
                                key.address(),
                                key.usage().lockClass());
                UsageTotals totals =
                        usages.computeIfAbsent(new Usage(instance, role), usage -> new UsageTotals(usage.role));
                totals.score += waits.getScore();
                totals.interval = totals.interval.span(waits.interval());
            }
        }

        public void commit() {
            Map<InstanceKey, UsageTotals> winners = new HashMap<>();
            BinaryOperator<UsageTotals> chooseBetter =
                    BinaryOperator.maxBy(Comparator.comparing(UsageTotals::toScoredRole, BY_QUALITY));
            usages.forEach((usage, totals) -> winners.merge(usage.instance, totals, chooseBetter));
            usages.forEach((usage, totals) -> {
                UsageTotals winner = winners.getOrDefault(usage.instance, totals);
                boolean isSameObject = usage.instance.identity != 0
                        || (usage.role.nameSource() != NameSource.FIELD
                                && MonitorIdentifier.areClose(totals.interval, winner.interval));
                votesByRole
                        .computeIfAbsent(usage.role, _ -> new LinkedHashMap<>())
                        .merge(isSameObject ? winner.role : usage.role, totals.score, Double::sum);
            });
        }
    }

    public BatchVotes startBatch() {
        return new BatchVotes();
    }

    /** Names the instances. A hold names an instance only if no wait does, and only by a role that has waits. */
    public LockNames resolve(List<LockInstance> instances) {
        Map<LockRole, Double> scores = new LinkedHashMap<>();
        for (LockInstance instance : instances) {
            if (getScore(instance) > 0) {
                scores.merge(instance.role, getScore(instance), Double::sum);
            }
        }
        Map<InstanceKey, ScoredRole> bestRoles = new HashMap<>();
        Comparator<ScoredRole> waitedFirst = Comparator.<ScoredRole, Boolean>comparing(scored -> scored.score > 0)
                .thenComparing(BY_QUALITY);
        for (LockInstance instance : instances) {
            if (instance.identity != 0 && scores.containsKey(instance.role)) {
                bestRoles.merge(
                        InstanceKey.of(instance.role, instance.identity),
                        new ScoredRole(instance.role, getScore(instance)),
                        BinaryOperator.maxBy(waitedFirst));
            }
        }
        Map<LockRole, LockRole> representatives = new HashMap<>();
        votesByRole.keySet().forEach(role -> representatives.put(role, followVotes(role, scores)));
        List<Lock> locks = new ArrayList<>();
        for (LockInstance instance : instances) {
            ScoredRole best = bestRoles.get(InstanceKey.of(instance.role, instance.identity));
            LockRole role = best == null ? instance.role : best.role;
            boolean isFinal = best != null && role.nameSource() == NameSource.FIELD;
            locks.add((isFinal ? role : representatives.getOrDefault(role, role)).lock());
        }
        return new LockNames(locks, representatives, scores);
    }

    /** Each step leads to a strictly better role, so the loop terminates. */
    private LockRole followVotes(LockRole start, Map<LockRole, Double> scores) {
        Comparator<LockRole> byQuality =
                Comparator.comparing(role -> new ScoredRole(role, scores.getOrDefault(role, 0.0)), BY_QUALITY);
        LockRole role = start;
        while (true) {
            Map<LockRole, Double> votes = votesByRole.getOrDefault(role, Map.of(role, 1.0));
            LockRole majority = Collections.max(votes.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            if (byQuality.compare(majority, role) <= 0) {
                return role;
            }
            role = majority;
        }
    }

    private static double getScore(LockInstance instance) {
        return WaitTotals.getScore(instance.waitCount, instance.waitNanos);
    }
}
