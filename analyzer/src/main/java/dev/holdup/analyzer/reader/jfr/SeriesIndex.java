package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.LongIntHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the index of a series in a slice by the chunk's ids: a stack id and a context of four
 * other ids. It is consulted for every event, so it allocates nothing. Consecutive events tend to share their context,
 * so one table of stacks per context stays in the CPU cache where a single table would not.
 */
final class SeriesIndex {
    static final int ABSENT = -1;

    /** An open-addressing table that is at most half full. */
    private @Nullable Context[] slots = new Context[64];

    private @Nullable Context lastContext;
    private int contextCount;

    private record Context(long a, long b, long c, long d, LongIntHashMap seriesByStackId) {
        boolean matches(long otherA, long otherB, long otherC, long otherD) {
            return a == otherA && b == otherB && c == otherC && d == otherD;
        }
    }

    /** Returns the index of a series, or {@link #ABSENT}. */
    int find(long stackId, long a, long b, long c, long d) {
        Context context = lastContext;
        if (context == null || !context.matches(a, b, c, d)) {
            context = slots[findSlot(a, b, c, d)];
            lastContext = context;
        }
        return context == null ? ABSENT : context.seriesByStackId.getOrDefault(stackId, ABSENT);
    }

    /** Adds a series that is absent. */
    void add(int index, long stackId, long a, long b, long c, long d) {
        int slot = findSlot(a, b, c, d);
        Context context = slots[slot];
        if (context == null) {
            context = new Context(a, b, c, d, new LongIntHashMap(1, 0.5));
            slots[slot] = context;
            if (++contextCount > slots.length / 2) {
                growTable();
            }
        }
        context.seriesByStackId.put(stackId, index);
    }

    private void growTable() {
        @Nullable Context[] oldSlots = slots;
        slots = new Context[2 * oldSlots.length];
        for (Context context : oldSlots) {
            if (context != null) {
                slots[findSlot(context.a, context.b, context.c, context.d)] = context;
            }
        }
    }

    /** Returns the slot that has this context, or else the free slot where it belongs. */
    private int findSlot(long a, long b, long c, long d) {
        // The high bits of a product depend on all bits of the id, and the four products are computed in parallel.
        long hash =
                a * 0x9E3779B97F4A7C15L + b * 0xD1B54A32D192ED03L + c * 0xA0761D6478BD642FL + d * 0xE7037ED1A0B428DBL;
        int slot = (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1L));
        while (true) {
            Context context = slots[slot];
            if (context == null || context.matches(a, b, c, d)) {
                return slot;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
    }
}
