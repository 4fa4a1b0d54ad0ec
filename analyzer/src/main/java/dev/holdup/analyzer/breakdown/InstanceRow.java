package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a lock.
 *
 * @param instance {@link WaitAggregate#UNKNOWN_INSTANCE} for all instances that the input does not identify
 */
public record InstanceRow(Lock lock, long instance, WaitSummary summary) implements SummaryRow {
    private static final Comparator<InstanceRow> WORST_FIRST = Ranking.<InstanceRow>worstFirst()
            .thenComparing(InstanceRow::lock, Ranking.LOCKS_BY_NAME)
            .thenComparingLong(InstanceRow::instance);

    /** The index, address or identity hash that the input gives it, or null if unknown. */
    public @Nullable Long number() {
        if (instance == WaitAggregate.UNKNOWN_INSTANCE) {
            return null;
        }
        return instance == WaitAggregate.INSTANCE_ZERO ? 0 : instance;
    }

    static List<InstanceRow> aggregate(Profile profile, List<LockRow> locks) {
        Map<Lock, Map<Long, WaitSummary.Builder>> byLock = new HashMap<>();
        BiFunction<Lock, Long, WaitSummary.Builder> builders =
                (lock, instance) -> byLock.computeIfAbsent(lock, _ -> new HashMap<>())
                        .computeIfAbsent(instance, _ -> new WaitSummary.Builder());
        profile.waits()
                .forEach(row -> builders.apply(row.lock(), row.instance()).add(row));
        profile.counters()
                .forEach(row -> builders.apply(row.lock(), row.instance()).overrideWith(row.measures()));

        List<InstanceRow> rows = new ArrayList<>();
        for (LockRow lock : locks) {
            Map<Long, WaitSummary.Builder> instances = byLock.get(lock.lock());
            if (instances == null) {
                rows.add(new InstanceRow(lock.lock(), WaitAggregate.UNKNOWN_INSTANCE, lock.summary()));
            } else {
                instances.forEach((id, builder) -> rows.add(new InstanceRow(lock.lock(), id, builder.build())));
            }
        }
        return rows.stream().sorted(WORST_FIRST).toList();
    }
}
