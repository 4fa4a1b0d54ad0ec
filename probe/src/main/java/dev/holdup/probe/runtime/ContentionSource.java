package dev.holdup.probe.runtime;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** What the agent adds to the {@link ContentionSampler}: locks that have no probe. One method runs at a time. */
public interface ContentionSource {
    /** For a program that only has probes. */
    ContentionSource NONE = new ContentionSource() {};

    /** Returns the tracked lock for an object that a thread waits for, or null if it has no holder to find. */
    default @Nullable TrackedLock getTrackedLock(Object lock) {
        return null;
    }

    /** Reports this tick's wait time in nanoseconds at each lock whose waiters publish no wait themselves. */
    default void sampleWaiters(ObjLongConsumer<TrackedLock> waitTimes, long now, long intervalNanos) {}

    /** Passes on the open waits of those waiters. */
    default void collectOpenWaits(Consumer<ActiveWait> waits) {}

    /** Returns the stacks of {@code waits}' threads, in order. */
    default List<StackTraceElement[]> getWaiterStacks(List<ActiveWait> waits) {
        return waits.stream().map(wait -> wait.thread.getStackTrace()).toList();
    }

    /** Commits what is outstanding: about once a second, and as a chunk ends. */
    default void flush(boolean isChunkEnd) {}
}
