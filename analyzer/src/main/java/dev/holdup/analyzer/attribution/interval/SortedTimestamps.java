package dev.holdup.analyzer.attribution.interval;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** Times in ascending order. */
public final class SortedTimestamps {
    private final long[] times;

    /** Takes the time of each index in {@code order}, which must sort them. */
    public SortedTimestamps(int[] order, IntToLongFunction timeAtIndex) {
        times = new long[order.length];
        Arrays.setAll(times, i -> timeAtIndex.applyAsLong(order[i]));
    }

    public long get(int index) {
        return times[index];
    }

    /** Returns the number of times at or before {@code time}, which is the index of the first later one. */
    public int countUpTo(long time) {
        int low = 0;
        int remaining = times.length;
        // The loop has one conditional move and no unpredictable branch.
        while (remaining > 1) {
            int half = remaining >>> 1;
            low = times[low + half - 1] <= time ? low + half : low;
            remaining -= half;
        }
        return remaining == 1 && times[low] <= time ? low + 1 : low;
    }
}
