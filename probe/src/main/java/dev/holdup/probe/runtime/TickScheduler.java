package dev.holdup.probe.runtime;

/** Chooses the interval between the sampler's ticks, so that the sampler's cost is bounded. */
final class TickScheduler {
    private static final long MILLISECOND_NANOS = 1_000_000;

    /** A short recording needs frequent ticks to have enough of them. A long one is better served by a low cost. */
    private static final long INITIAL_INTERVAL_NANOS = 2 * MILLISECOND_NANOS;

    private static final long STEADY_INTERVAL_NANOS = 20 * MILLISECOND_NANOS;
    private static final long MIN_IDLE_INTERVAL_NANOS = 10 * MILLISECOND_NANOS;
    private static final long MAX_INTERVAL_NANOS = 200 * MILLISECOND_NANOS;

    /** The interval reaches its steady value after 20 s of contention. */
    private static final long CONTENDED_NANOS_PER_INTERVAL_NANO = 1_000;

    private static final long IDLE_TIMEOUT_NANOS = 200 * MILLISECOND_NANOS;

    /** Ticks may take this long for each interval of the nominal length: 10% of the time at first, 1% later. */
    private static final double TICK_BUDGET_NANOS = 200_000;

    /** Writing stacks is charged like time, which bounds it to about 10 kB a second at the steady interval. */
    private static final long NANOS_PER_STACK_CHAR = 1_000;

    /** The cost is averaged over about this many ticks, so that an interval does not depend on the tick before it. */
    private static final int SMOOTHING_TICKS = 64;

    private long contendedNanos;
    private long idleNanos;
    private double averageCostNanos;

    /** Accounts for a tick that came {@code intervalNanos} after the previous one and ran for {@code durationNanos}. */
    void addTick(long intervalNanos, boolean isContended, long durationNanos, long writtenStackChars) {
        contendedNanos += isContended ? intervalNanos : 0;
        idleNanos = isContended ? 0 : idleNanos + intervalNanos;
        // A longer tick was waiting, for a collection or a preempted thread, and not computing.
        long costNanos = Math.min(durationNanos, getNominalNanos() / 5) + writtenStackChars * NANOS_PER_STACK_CHAR;
        averageCostNanos += (costNanos - averageCostNanos) / SMOOTHING_TICKS;
    }

    /** Returns the mean interval until the next tick. */
    long getIntervalNanos() {
        long nominalNanos = getNominalNanos();
        return (long) Math.min(MAX_INTERVAL_NANOS, nominalNanos * Math.max(1, averageCostNanos / TICK_BUDGET_NANOS));
    }

    private long getNominalNanos() {
        long rampedNanos = Math.max(INITIAL_INTERVAL_NANOS, contendedNanos / CONTENDED_NANOS_PER_INTERVAL_NANO);
        long minNanos = idleNanos > IDLE_TIMEOUT_NANOS ? MIN_IDLE_INTERVAL_NANOS : 0;
        return Math.min(STEADY_INTERVAL_NANOS, Math.max(minNanos, rampedNanos));
    }
}
