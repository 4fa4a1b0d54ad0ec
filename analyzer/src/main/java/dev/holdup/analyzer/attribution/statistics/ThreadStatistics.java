package dev.holdup.analyzer.attribution.statistics;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.ObjectCursor;
import dev.holdup.analyzer.options.FilterMatcher;
import dev.holdup.analyzer.reader.event.EventBatch.ThreadLifetime;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.ThreadIdentity;

/** Counts a process's active threads, which ran the program's code or waited for a lock, and sums their lifetimes. */
public final class ThreadStatistics {
    /** Counting stops here, which bounds the memory. */
    private static final int MAX_VIRTUAL_THREADS = 1_000_000;

    private final FilterMatcher matcher;

    /** Has each platform thread, and each virtual thread with an open wait. */
    private final LongObjectHashMap<ThreadState> states = new LongObjectHashMap<>();

    private final LongHashSet waitingVirtualThreadIds = new LongHashSet();
    private boolean hasVirtualWaitTime;
    private boolean hasLifetimeEvents;

    private static final class ThreadState {
        Interval lifetime = Interval.ALL;
        Interval wallSamples = Interval.EMPTY;
        long lastWaitEnd = Long.MIN_VALUE;
        double waitNanos;
        boolean isActive;
    }

    public ThreadStatistics(ProcessInfo process, FilterMatcher matcher) {
        this.matcher = matcher;
        process.openWaits().forEach(wait -> getState(wait.waiter()));
    }

    public void addLifetime(ThreadLifetime event) {
        if (!event.thread().virtual()) {
            ThreadState state = getState(event.thread());
            state.lifetime = state.lifetime.intersect(event.interval());
            hasLifetimeEvents = true;
        }
    }

    /** Wall samples cover a thread's whole lifetime, so they substitute for its start and end events. */
    public void addWallSamples(ThreadIdentity thread, Interval firstToLast) {
        ThreadState state = getState(thread);
        state.wallSamples = state.wallSamples.span(firstToLast);
    }

    public void addWaitEnd(ThreadIdentity thread, long time) {
        if (!thread.virtual() || states.containsKey(thread.id())) {
            ThreadState state = getState(thread);
            state.lastWaitEnd = Math.max(state.lastWaitEnd, time);
        }
        if (thread.virtual()
                && waitingVirtualThreadIds.size() < MAX_VIRTUAL_THREADS
                && matcher.matchesThread(thread.name())) {
            waitingVirtualThreadIds.add(thread.id());
        }
    }

    public long getLastWaitEnd(ThreadIdentity thread) {
        return getState(thread).lastWaitEnd;
    }

    public void markActive(ThreadIdentity thread, double waitNanos) {
        if (!matcher.matchesThread(thread.name())) {
            return;
        }
        if (thread.virtual()) {
            hasVirtualWaitTime |= waitNanos > 0;
            addWaitEnd(thread, Long.MIN_VALUE); // Counts a thread whose only wait is open.
        } else {
            ThreadState state = getState(thread);
            state.isActive = true;
            state.waitNanos += waitNanos;
        }
    }

    public boolean isActive(ThreadIdentity thread) {
        ThreadState state = states.get(thread.id());
        return state != null && state.isActive;
    }

    int getActiveCount() {
        int count = waitingVirtualThreadIds.size();
        for (ObjectCursor<ThreadState> state : states.values()) {
            count += state.value.isActive ? 1 : 0;
        }
        return count;
    }

    /** Returns the lifetimes within {@code interval}, or NaN if virtual threads waited: theirs are not recorded. */
    double getActiveNanos(Interval interval, long wallIntervalNanos) {
        double nanos = 0;
        for (ObjectCursor<ThreadState> cursor : states.values()) {
            ThreadState state = cursor.value;
            Interval lifetime = hasLifetimeEvents || state.wallSamples.equals(Interval.EMPTY)
                    ? state.lifetime
                    : new Interval(
                            state.wallSamples.start() - wallIntervalNanos / 2,
                            state.wallSamples.end() + wallIntervalNanos / 2);
            nanos += state.isActive
                    ? Math.max(state.waitNanos, (double)
                            lifetime.intersect(interval).length())
                    : 0;
        }
        return hasVirtualWaitTime ? Double.NaN : nanos;
    }

    private ThreadState getState(ThreadIdentity thread) {
        ThreadState state = states.get(thread.id());
        if (state == null) {
            state = new ThreadState();
            states.put(thread.id(), state);
        }
        return state;
    }
}
