package dev.holdup.analyzer.reader.event;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Recycles the arrays in which builders stage events. They live as long as a chunk takes to decode, so without reuse
 * the garbage collector would promote them, and the heap would grow with the file. It is thread-safe.
 */
public final class PagePool {
    static final int PAGE_ROWS = 2048;

    private final Deque<long[]> freePages = new ArrayDeque<>();

    /** Returns an array of zeros. */
    long[] acquire() {
        long[] page = poll();
        if (page == null) {
            return new long[PAGE_ROWS];
        }
        Arrays.fill(page, 0);
        return page;
    }

    synchronized void release(long[] page) {
        freePages.push(page);
    }

    private synchronized long @Nullable [] poll() {
        return freePages.poll();
    }
}
