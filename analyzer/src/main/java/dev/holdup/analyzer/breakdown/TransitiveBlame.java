package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Passes the blame of a holder that itself waits for a lock on to that lock's holders, in proportion to their blame.
 * The total is preserved.
 */
final class TransitiveBlame {
    /** A longer chain is a cycle. Its blame stays with the holders that it has reached. */
    private static final int MAX_CHAIN_LENGTH = 16;

    private final Map<Key, Double> nanosByHolder = new HashMap<>();

    private record Key(Lock lock, @Nullable Frame callSite) {}

    TransitiveBlame(List<Blame> blame) {
        Map<Lock, Double> totals = new HashMap<>();
        blame.forEach(row -> totals.merge(row.lock(), row.blameNanos(), Double::sum));
        totals.values().removeIf(nanos -> nanos == 0);
        Map<Lock, Double> pending = totals;
        for (int length = 0; !pending.isEmpty(); length++) {
            Map<Lock, Double> passedOn = new HashMap<>();
            for (Blame row : blame) {
                Double pendingNanos = pending.get(row.lock());
                if (pendingNanos != null) {
                    double nanos = row.blameNanos() * pendingNanos / Objects.requireNonNull(totals.get(row.lock()));
                    Lock next = row.waitingFor();
                    if (next != null && totals.containsKey(next) && length < MAX_CHAIN_LENGTH) {
                        passedOn.merge(next, nanos, Double::sum);
                    } else {
                        nanosByHolder.merge(
                                new Key(row.lock(), row.holderStack().callSite()), nanos, Double::sum);
                    }
                }
            }
            pending = passedOn;
        }
    }

    double getNanos(Lock lock, @Nullable Frame callSite) {
        return nanosByHolder.getOrDefault(new Key(lock, callSite), 0.0);
    }
}
