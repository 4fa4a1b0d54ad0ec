package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Stack;
import java.util.List;

/**
 * The events of one chunk, or of one slice of a large chunk.
 *
 * @param watermark no event in a later batch of the process ends after this time
 */
public record EventBatch(
        List<WaitSeries> waits,
        List<HoldSeries> holds,
        List<ContentionPeriod> contentionPeriods,
        List<SampleSeries> samples,
        List<BlockedThread> blockedThreads,
        List<Wakeup> wakeups,
        List<PinnedWait> pinnedWaits,
        List<ProbeCounters> counters,
        List<ThreadLifetime> threadLifetimes,
        List<Interval> gcPauses,
        long watermark) {
    /** The wait time that the agent sampled for one lock instance, and the part of it during which the lock was free. */
    public record ContentionPeriod(
            Interval interval,
            boolean isMonitor,
            int identity,
            long sampledNanos,
            long handoffNanos,
            LockOccupancy occupancy) {}

    /** A thread that was blocked at {@code time} on the monitor with this identity hash. */
    public record BlockedThread(long threadId, long time, int identity) {}

    /** A virtual thread that blocked its carrier. */
    public record PinnedWait(Stack stack, long start, long end) {}

    /** The exact counts of a probe-API lock instance since its previous report. */
    public record ProbeCounters(long time, int nameKey, int identity, Measures measures) {}

    /** The start or the end of a thread. The other bound of {@code interval} is unlimited. */
    public record ThreadLifetime(ThreadIdentity thread, Interval interval) {}
}
