package dev.holdup.agent.hook;

import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.agent.sampler.ObservedWait;
import dev.holdup.agent.sampler.SignalledWaits;
import dev.holdup.agent.sampler.Threads;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.WaitEvent;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.ThreadRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Turns the hooks that one thread passes into waits.
 *
 * <p>Any call here can fail with a {@code StackOverflowError} or an {@code OutOfMemoryError}. So a start changes state
 * last, an end changes it first, and a start replaces whatever a failed end left behind.
 */
final class ThreadHooks {
    /** A slow path that starts within this time of a failed try of the same lock continues that try. */
    private static final long MAX_TRY_TO_ACQUIRE_NANOS = 100_000;

    final ThreadRecorder recorder;
    final LoopRecorder loops;

    /** The synchronizer's slow path that the thread is in. */
    @Nullable
    HookedWait lockWait;

    /** Set by the carrier while this virtual thread is blocked on a monitor. */
    @Nullable
    ObservedWait unmountedWait;

    /** Set by the thread that signals the condition which this thread awaits. */
    volatile SignalledWaits.@Nullable Signal signal;

    private final ProbeRuntime runtime;
    private final SiteDiscovery discovery;
    private final boolean isInternal;
    private int failedTryLockId;
    private long failedTryNanos;

    ThreadHooks(ProbeRuntime runtime, ThreadRecorder recorder, SiteDiscovery discovery) {
        this.runtime = runtime;
        this.recorder = recorder;
        this.discovery = discovery;
        isInternal = Threads.isInternal(recorder.thread);
        loops = new LoopRecorder(runtime, this);
    }

    boolean isSuppressed() {
        return isInternal || recorder.suppressionCount > 0;
    }

    @Nullable
    HookedWait startAcquire(Object lock, boolean isReacquisition) {
        SignalledWaits.Signal received = signal;
        if (received != null) {
            signal = null;
            received.end();
        }
        if (isSuppressed()) {
            return null;
        }
        HookedWait wait = new HookedWait(runtime, this, lock, true);
        if (isReacquisition && received != null && received.isContended()) {
            wait.startPark(received.timeNanos);
            wait.endPark(wait.startNanos);
            wait.startNanos = received.timeNanos;
        } else if (failedTryLockId != 0) {
            boolean continuesTry = failedTryLockId == System.identityHashCode(lock)
                    && wait.startNanos - failedTryNanos < MAX_TRY_TO_ACQUIRE_NANOS;
            wait.failedTryCount = continuesTry ? 1 : 0;
            failedTryLockId = 0;
        }
        wait.isReacquisition = isReacquisition;
        recorder.publishWait(wait);
        lockWait = wait;
        return wait;
    }

    void endAcquire(HookedWait wait) {
        lockWait = null;
        recorder.retractWait(wait);
        if (!wait.isReacquisition || wait.parkCount > 0) {
            long now = runtime.clock.getNanos();
            loops.excludeFromLoop(now - wait.startNanos);
            discoverLockName(recorder.recordWait(wait, now));
        }
    }

    /** Returns the lock wait or the loop that a park on {@code blocker} is part of, or null if it is part of none. */
    @Nullable
    HookedWait startParkInWait(@Nullable Object blocker) {
        HookedWait wait = lockWait != null && lockWait.lock == blocker ? lockWait : loops.takeParkingLoop();
        if (wait != null) {
            wait.startPark(runtime.clock.getNanos());
        }
        return wait;
    }

    @Nullable
    HookedWait startOtherWait(@Nullable Object blocker) {
        if (isSuppressed()) {
            return null;
        }
        HookedWait wait = HookedWait.createOtherWait(runtime, this, blocker);
        recorder.publishWait(wait);
        return wait;
    }

    void endOtherWait(HookedWait wait) {
        recorder.retractWait(wait);
        // From a contended signal on, the time belongs to the wait for the lock.
        SignalledWaits.Signal received = signal;
        boolean isReacquiring = received != null && received.isContended() && received.timeNanos - wait.startNanos > 0;
        long endNanos = received != null && isReacquiring ? received.timeNanos : runtime.clock.getNanos();
        loops.excludeFromLoop(endNanos - wait.startNanos);
        discoverLockName(recorder.recordWait(wait, endNanos));
    }

    void recordFailedTry(Object lock) {
        if (!isSuppressed() && lockWait == null && !loops.isInLoop()) {
            long now = runtime.clock.getNanos();
            WaitEvent event = recorder.recordFailedTry(lock, now);
            discoverLockName(event);
            failedTryLockId = System.identityHashCode(lock);
            failedTryNanos = event == null ? now : runtime.clock.getNanos();
        }
    }

    void recordHold(HoldEvent event) {
        if (!isSuppressed() && recorder.recordHold(event) && !event.monitor) {
            discover(SiteDiscovery.Goal.HOLD_SITE, event.lock, event.lockClass, null, event.blame);
        }
    }

    void discoverLockName(@Nullable WaitEvent event) {
        if (event != null) {
            discover(SiteDiscovery.Goal.LOCK_NAME, event.lock, event.lockClass, null, event.waited);
        }
    }

    void discover(
            SiteDiscovery.Goal goal, int key, @Nullable Class<?> lockClass, @Nullable String site, long durationNanos) {
        recorder.suppressionCount++;
        try {
            discovery.sampleCurrentStack(new SiteDiscovery.Request(goal, key, lockClass, site), durationNanos);
        } finally {
            recorder.suppressionCount--;
        }
    }
}
