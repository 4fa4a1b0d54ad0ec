package dev.holdup.samples.workloads;

/** Unsynchronized counters and their total, which are consistent only if a lock serializes the writers. */
final class CheckedCounters {
    private final long[] counts;
    private long total;

    CheckedCounters(int size) {
        counts = new long[size];
    }

    void add(int key, long amount) {
        counts[key % counts.length] += amount;
        total += amount;
    }

    /** Returns the sum of the counters, after checking that no update is partial or lost. */
    long sumAndVerify() {
        long sum = 0;
        for (long count : counts) {
            sum += count;
        }
        CheckedData.checkEquals("the sum of the counters", sum, total);
        return sum;
    }
}
