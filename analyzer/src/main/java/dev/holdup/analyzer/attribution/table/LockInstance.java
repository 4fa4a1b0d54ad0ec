package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.attribution.classify.LockRole;
import java.util.LinkedHashMap;
import java.util.Map;

/** One lock instance in one role, or the pool of the role's unidentified instances. */
public final class LockInstance {
    public final int id;
    public final LockRole role;

    /** The identity hash, or 0 for the pool. */
    public final int identity;

    /** The selected wait time for a monitor, by the name of the thread that released it last. */
    public final Map<String, Double> nanosByPreviousOwner = new LinkedHashMap<>();

    /** Includes waits that the filters exclude, so that a filter does not change a lock's name. */
    public double waitNanos;

    public double waitCount;

    /** The part of {@link #waitNanos} that passes the filters. */
    public double selectedNanos;

    LockInstance(int id, LockRole role, int identity) {
        this.id = id;
        this.role = role;
        this.identity = identity;
    }
}
