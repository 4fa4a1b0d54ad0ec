package dev.holdup.samples.workloads;

/** Generates test data that can be verified against its key, and checks invariants. */
final class CheckedData {
    private CheckedData() {}

    /** Returns the value to store under {@code key}: its hash, so that a torn or misplaced value is detected. */
    static long hashKey(long key) {
        long hash = (key + 1) * 0x9E3779B97F4A7C15L;
        return hash ^ (hash >>> 29);
    }

    /** Hashes {@code seed} repeatedly. Each round depends on the previous one, and takes about two nanoseconds. */
    static long hashRepeatedly(long seed, int rounds) {
        long hash = seed;
        for (int i = 0; i < rounds; i++) {
            hash = hashKey(hash);
        }
        return hash;
    }

    static void checkEquals(String description, long actual, long expected) {
        if (actual != expected) {
            throw new IllegalStateException(
                    "Invariant violated: " + description + " is " + actual + ", expected " + expected);
        }
    }
}
