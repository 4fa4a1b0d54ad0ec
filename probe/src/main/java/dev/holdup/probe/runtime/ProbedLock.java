package dev.holdup.probe.runtime;

import org.jspecify.annotations.Nullable;

/**
 * A lock that uses the probe API. The sampler cannot read its state, so its holders classify the ticks.
 *
 * <p>When an exclusive hold ends, all earlier holds have ended too. The ticks before its start that no shared hold
 * covered therefore fell while the lock was free.
 */
public final class ProbedLock extends TrackedLock {
    private final LockBlameTracker tracker = new LockBlameTracker();

    /** The latest tick at which a shared hold ended. */
    private volatile LockBlameTracker.@Nullable Tick lastSharedRelease;

    public ProbedLock(Class<?> lockClass, int id, int nameKey) {
        super(lockClass, id, nameKey);
    }

    @Override
    public boolean hasUnclaimedSamples() {
        return tracker.hasUnclaimedTicks();
    }

    @Override
    protected void sample(long now, long intervalNanos, long waitNanos) {
        tracker.addTick(now, intervalNanos, waitNanos);
    }

    @Override
    protected void stopTracking() {
        tracker.claim();
    }

    public void recordAcquisition(ThreadRecorder recorder) {
        recorder.markHoldStart(tracker);
    }

    public void recordRelease(ThreadRecorder recorder, boolean isShared) {
        LockBlameTracker.Tick start = recorder.getHoldStart(tracker);
        if (isShared && start == tracker.getLatestTick()) {
            return;
        }
        LockBlameTracker.Range hold = isShared ? endSharedHold(recorder, start) : endExclusiveHold(start);
        if (hold != null && hold.getWaitNanos() > 0) {
            recorder.recordHold(hold.createHoldEvent(this, isShared, recorder.runtime.clock.getNanos()));
        }
    }

    private LockBlameTracker.@Nullable Range endSharedHold(
            ThreadRecorder recorder, LockBlameTracker.@Nullable Tick start) {
        lastSharedRelease = tracker.getLatestTick();
        recorder.markHoldStart(tracker);
        return tracker.getSharedRange(start);
    }

    private LockBlameTracker.Range endExclusiveHold(LockBlameTracker.@Nullable Tick start) {
        LockBlameTracker.Range claimed = tracker.claim();
        LockBlameTracker.Range hold = claimed.after(start);
        LockBlameTracker.Tick sharedRelease = lastSharedRelease;
        addHandoff(Math.max(0, claimed.after(sharedRelease).getWaitNanos() - hold.getWaitNanos()));
        // Shared holds overlap, so the utilization of a lock that has them is left unmeasured.
        if (sharedRelease == null) {
            addHeldTime(hold.getSampledNanos());
            addFreeTime(claimed.getSampledNanos() - hold.getSampledNanos());
        }
        return hold;
    }
}
