package dev.holdup.agent.session;

import java.util.function.ObjLongConsumer;

/** Counts the JDK's monitor events by duration. Bucket {@code i} has those from 2^i to 2^(i+1) nanoseconds. */
final class MonitorEventCounter implements ObjLongConsumer<String> {
    private long[] buckets = new long[Long.SIZE];

    @Override
    public synchronized void accept(String typeName, long durationNanos) {
        if (FlightRecording.MONITOR_EVENTS.contains(typeName)) {
            buckets[Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, durationNanos))]++;
        }
    }

    /** Returns the counts since the previous call, each multiplied by {@code weight}. */
    synchronized long[] takeCounts(int weight) {
        long[] counts = buckets;
        buckets = new long[Long.SIZE];
        for (int i = 0; i < counts.length; i++) {
            counts[i] *= weight;
        }
        return counts;
    }
}
