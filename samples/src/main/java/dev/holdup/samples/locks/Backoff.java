package dev.holdup.samples.locks;

/**
 * The number of spins before a sleep. It adapts per thread: a wait that ends without sleeping shows that spinning
 * succeeds, and raises it by a large increment; a wait that slept lowers it by one.
 */
public enum Backoff {
    /** PostgreSQL's constants. */
    DEFAULT(100, 10, 1000, 100),
    /** Sleeps after a few spins, which reduces traffic on the lock's cache line. */
    GENTLE(10, 4, 10, 2),
    /** Never sleeps. */
    NO_BACKOFF(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, 0);

    private final long minSpins;
    private final long maxSpins;
    private final long increment;

    @SuppressWarnings("ImmutableEnumChecker") // The mutable state is per thread.
    private final ThreadLocal<long[]> currentSpins;

    Backoff(long initialSpins, long minSpins, long maxSpins, long increment) {
        this.minSpins = minSpins;
        this.maxSpins = maxSpins;
        this.increment = increment;
        currentSpins = ThreadLocal.withInitial(() -> new long[] {initialSpins});
    }

    long getSpinsPerDelay() {
        return currentSpins.get()[0];
    }

    void adapt(boolean slept) {
        long[] spins = currentSpins.get();
        spins[0] = slept ? Math.max(minSpins, spins[0] - 1) : Math.min(maxSpins, spins[0] + increment);
    }
}
