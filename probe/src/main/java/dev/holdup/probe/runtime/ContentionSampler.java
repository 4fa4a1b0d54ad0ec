package dev.holdup.probe.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Counts each contended lock's waiters at a tick, and has the lock attribute their wait time. */
public final class ContentionSampler {
    private static final long SECOND_NANOS = 1_000_000_000;

    /** Bounds a tick's work. Locks beyond it are not sampled until others become idle. */
    private static final int MAX_TRACKED_LOCKS = 4096;

    private static final long IDLE_TIMEOUT_NANOS = SECOND_NANOS;

    /** The waiters have given up, but the holder has yet to release and claim its blame. */
    private static final long UNCLAIMED_TIMEOUT_NANOS = 10 * SECOND_NANOS;

    private static final long TOTALS_PERIOD_NANOS = SECOND_NANOS / 4;

    /** The period grows with the number of locks beyond this, which bounds the rate of {@code holdup.Contention}. */
    private static final int LOCKS_PER_TOTALS_PERIOD = 32;

    private final ProbeRuntime runtime;
    private final ContentionSource source;
    private final StackTable stacks;
    private final OpenWaitReporter openWaits;
    private final List<TrackedLock> trackedLocks = new ArrayList<>();
    private final ObjLongConsumer<TrackedLock> waitTimes = this::addWaitTime;
    private long lastTickNanos;
    private long lastTotalsNanos;
    private long lastFlushNanos;
    private boolean isClosed;

    public ContentionSampler(ProbeRuntime runtime, ContentionSource source, StackTable stacks) {
        this.runtime = runtime;
        this.source = source;
        this.stacks = stacks;
        openWaits = new OpenWaitReporter(runtime, source, stacks);
        lastTickNanos = runtime.clock.getNanos();
        lastTotalsNanos = lastTickNanos;
        lastFlushNanos = lastTickNanos;
    }

    /** Takes one sample of each tracked lock, and returns whether any had a waiter. */
    public synchronized boolean tick() {
        long now = runtime.clock.getNanos();
        long intervalNanos = now - lastTickNanos;
        if (isClosed || intervalNanos <= 0) {
            return false;
        }
        for (ThreadRecorder recorder : runtime.lockWaiters.getWaiters()) {
            ActiveWait wait = recorder.getLockWait();
            TrackedLock lock = wait == null ? null : resolveLock(wait.lock);
            if (wait != null && lock != null) {
                addWaitTime(lock, intervalNanos * wait.weight);
            }
        }
        source.sampleWaiters(waitTimes, now, intervalNanos);
        lastTickNanos = now;
        boolean isContended = false;
        for (TrackedLock lock : trackedLocks) {
            long waitNanos = lock.pendingWaitNanos;
            if (waitNanos > 0) {
                isContended = true;
                lock.pendingWaitNanos = 0;
                lock.lastContendedNanos = now;
                lock.sampleCount++;
                lock.sampledWaitNanos += waitNanos;
            }
            lock.sample(now, intervalNanos, waitNanos);
        }
        return isContended;
    }

    private @Nullable TrackedLock resolveLock(@Nullable Object lock) {
        if (lock instanceof TrackedLock tracked) {
            return tracked;
        }
        return lock == null ? null : source.getTrackedLock(lock);
    }

    private void addWaitTime(TrackedLock lock, long waitNanos) {
        if (!lock.isTracked && trackedLocks.size() < MAX_TRACKED_LOCKS) {
            trackedLocks.add(lock);
            lock.isTracked = true;
            lock.periodStartNanos = lastTickNanos;
            lock.lastContendedNanos = lastTickNanos;
        }
        if (lock.isTracked) {
            lock.pendingWaitNanos += waitNanos;
        }
    }

    /** Commits the locks' totals, the counters and the open waits, each if its period has passed. */
    public synchronized void flushIfDue() {
        long now = runtime.clock.getNanos();
        long totalsPeriod = TOTALS_PERIOD_NANOS * (1 + trackedLocks.size() / LOCKS_PER_TOTALS_PERIOD);
        if (now - lastTotalsNanos >= totalsPeriod) {
            commitTotals(now);
        }
        if (now - lastFlushNanos >= SECOND_NANOS) {
            flush(false);
        }
    }

    private void commitTotals(long now) {
        lastTotalsNanos = now;
        trackedLocks.forEach(lock -> lock.commitTotals(runtime.sink, now));
    }

    /** Commits what is outstanding, and releases idle locks and threads. */
    public synchronized void flush(boolean isChunkEnd) {
        if (isClosed) {
            return;
        }
        long now = runtime.clock.getNanos();
        lastFlushNanos = now;
        LockCounters.commitAll(runtime.sink);
        openWaits.report(this::resolveLock, isChunkEnd);
        trackedLocks.removeIf(lock -> {
            long timeout = lock.hasUnclaimedSamples() ? UNCLAIMED_TIMEOUT_NANOS : IDLE_TIMEOUT_NANOS;
            boolean isIdle = now - lock.lastContendedNanos > timeout;
            if (isIdle) {
                lock.commitTotals(runtime.sink, now);
                stopTracking(lock);
            }
            return isIdle;
        });
        source.flush(isChunkEnd);
        runtime.lockWaiters.removeIdleWaiters();
        runtime.threadRecorders.removeIf(recorder -> !recorder.thread.isAlive());
        runtime.failures.report(runtime.sink, isChunkEnd);
        if (isChunkEnd) {
            commitTotals(now);
            stacks.clear();
        }
    }

    /** Makes later calls do nothing. */
    synchronized void close() {
        isClosed = true;
        trackedLocks.forEach(ContentionSampler::stopTracking);
        trackedLocks.clear();
    }

    synchronized long getWrittenStackChars() {
        return stacks.getWrittenChars();
    }

    private static void stopTracking(TrackedLock lock) {
        lock.isTracked = false;
        lock.stopTracking();
    }
}
