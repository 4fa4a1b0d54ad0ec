package dev.holdup.agent.sampler;

import dev.holdup.agent.naming.HoldSiteIndex;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.runtime.IdentityTable;
import dev.holdup.probe.runtime.LockBlameTracker;
import dev.holdup.probe.runtime.ThreadRecorder;
import dev.holdup.probe.runtime.TrackedLock;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A contended lock of {@code java.util.concurrent.locks}, or one built on it.
 *
 * <p>A tick is published first and classified afterwards. If the lock is then free, the sampler withdraws the tick as
 * handoff. Otherwise the holder claims it as it releases, so an exclusive acquisition needs no hook. If the same hold
 * is still there at the next tick, the sampler claims both with the owner's stack.
 */
public final class SynchronizerLock extends TrackedLock implements IdentityTable.Entry {
    /** A hold that is about to end, and that has claimed samples. */
    public final class Release {
        public final HoldEvent event;
        private final Object synchronizer;
        private final LockBlameTracker.Range range;

        private Release(HoldEvent event, Object synchronizer, LockBlameTracker.Range range) {
            this.event = event;
            this.synchronizer = synchronizer;
            this.range = range;
        }

        /** Returns the samples of an exclusive release that left a reentrant lock held. */
        public void cancel() {
            exclusive.revertClaim(range);
            table.setSampled(synchronizer, true);
        }
    }

    private final WeakReference<Object> lock;
    private final SynchronizerTable table;
    private final HoldSiteIndex holdSites;
    private final HolderObserver observer;
    private final LockBlameTracker exclusive = new LockBlameTracker();
    private final LockBlameTracker shared = new LockBlameTracker();
    private @Nullable Thread previousSoleReader;

    /** For a synchronizer of the program's own: its last release was exclusive, from a state other than 0. */
    private volatile boolean isFreeAtStateZero;

    SynchronizerLock(Object lock, SynchronizerTable table, SamplerContext context) {
        super(lock.getClass(), System.identityHashCode(lock), 0);
        this.lock = new WeakReference<>(lock);
        this.table = table;
        holdSites = context.holdSites();
        observer = new HolderObserver(context);
    }

    @Override
    public boolean hasKey(Object key) {
        return lock.refersTo(key);
    }

    @Override
    public boolean hasUnclaimedSamples() {
        return exclusive.hasUnclaimedTicks() || shared.hasUnclaimedTicks();
    }

    @Override
    protected void stopTracking() {
        exclusive.claim();
        shared.claim();
    }

    @Override
    protected @Nullable Thread findOwner() {
        Object synchronizer = lock.get();
        Thread owner = synchronizer == null ? null : SynchronizerState.getOwner(synchronizer);
        return owner != null || synchronizer == null ? owner : SynchronizerState.getSoleReader(synchronizer);
    }

    @Override
    protected void sample(long now, long intervalNanos, long waitNanos) {
        Object synchronizer = lock.get();
        if (synchronizer == null) {
            stopTracking();
            return;
        }
        boolean isSameHold = exclusive.hasUnclaimedTicks();
        if (waitNanos > 0) {
            observer.observe(findOwner(), now);
            exclusive.addTick(now, intervalNanos, waitNanos);
            table.setSampled(synchronizer, true);
        }
        SynchronizerState.Mode mode = getMode(synchronizer);
        switch (mode) {
            case FREE, AVAILABLE -> {
                addFreeTime(intervalNanos);
                addHandoff(Math.min(waitNanos, exclusive.claim().getWaitNanos()));
            }
            case EXCLUSIVE, SHARED -> addHeldTime(intervalNanos);
            case UNKNOWN -> {}
        }
        if (mode == SynchronizerState.Mode.FREE) {
            shared.claim();
        } else if (waitNanos > 0 && mode == SynchronizerState.Mode.SHARED) {
            exclusive.claim();
            sampleReaders(synchronizer, now, intervalNanos, waitNanos);
        } else if (waitNanos > 0 && mode != SynchronizerState.Mode.AVAILABLE) {
            if (mode == SynchronizerState.Mode.UNKNOWN) {
                // The kind of the next release decides which of the two trackers counts.
                addSharedTick(synchronizer, now, intervalNanos, waitNanos);
            }
            if (isSameHold && table.tryAcquireStackPermit()) {
                sampleOwner(synchronizer, false);
            }
        }
    }

    private SynchronizerState.Mode getMode(Object synchronizer) {
        SynchronizerState.Mode mode = SynchronizerState.getMode(synchronizer);
        if (mode != SynchronizerState.Mode.UNKNOWN || !isFreeAtStateZero) {
            return mode;
        }
        return SynchronizerState.getState(synchronizer) == 0
                ? SynchronizerState.Mode.FREE
                : SynchronizerState.Mode.EXCLUSIVE;
    }

    /** A stack whose acquiring frame is unknown leaves the samples to the release, unless {@code isForced}. */
    private void sampleOwner(Object synchronizer, boolean isForced) {
        Thread owner = SynchronizerState.getOwner(synchronizer);
        if (owner == null) {
            return;
        }
        observer.observe(owner, table.getNanos());
        ThreadSnapshot stack = observer.getSnapshot(owner);
        int depth = holdSites.findHolderDepth(stack.frames(), owner, id);
        boolean isUsable = depth != HoldSiteIndex.UNKNOWN_DEPTH || isForced || !owner.isAlive();
        // If the hold ended while the stack was taken, its release has claimed the samples, and the range is empty.
        if (isUsable && SynchronizerState.getOwner(synchronizer) == owner) {
            LockBlameTracker.Range range = exclusive.claim();
            shared.claim();
            observer.commitSample(this, owner, stack, depth, range.getWaitNanos(), range.getContendedNanos());
        }
    }

    private void sampleReaders(Object synchronizer, long now, long intervalNanos, long waitNanos) {
        Thread reader = SynchronizerState.getSoleReader(synchronizer);
        boolean isSameReader = reader == previousSoleReader;
        previousSoleReader = reader;
        if (reader != null && isSameReader && isSleeping(reader) && table.tryAcquireStackPermit()) {
            ThreadSnapshot stack = observer.getSnapshot(reader);
            int depth = holdSites.findHolderDepth(stack.frames(), reader, id);
            if (depth != HoldSiteIndex.UNKNOWN_DEPTH && SynchronizerState.getSoleReader(synchronizer) == reader) {
                observer.commitSample(this, reader, stack, depth, waitNanos, intervalNanos);
                return;
            }
        }
        addSharedTick(synchronizer, now, intervalNanos, waitNanos);
    }

    private void addSharedTick(Object synchronizer, long now, long intervalNanos, long waitNanos) {
        shared.addTick(now, intervalNanos, waitNanos);
        table.setSampled(synchronizer, true);
    }

    /** A running reader could release while its stack is taken, and then miss the tick. */
    private static boolean isSleeping(Thread reader) {
        return reader.getState() != Thread.State.RUNNABLE;
    }

    /** Commits the samples of a hold that is still going on as the chunk ends. */
    void flush() {
        Object synchronizer = lock.get();
        if (synchronizer != null && exclusive.hasUnclaimedTicks()) {
            sampleOwner(synchronizer, true);
        }
    }

    /** A hook calls it after a shared acquisition, if {@link #hasUnclaimedSamples}. */
    public void recordSharedAcquisition(ThreadRecorder recorder) {
        recorder.markHoldStart(shared);
    }

    /**
     * A hook calls it before a release, if {@link #hasUnclaimedSamples}. Afterwards the next holder could claim first.
     *
     * @return null if the hold delayed nobody
     */
    public @Nullable Release startRelease(Object synchronizer, ThreadRecorder recorder, boolean isShared) {
        isFreeAtStateZero = !isShared && SynchronizerState.getState(synchronizer) != 0;
        LockBlameTracker.Range range;
        if (isShared) {
            exclusive.claim();
            range = shared.getSharedRange(recorder.getHoldStart(shared));
            recorder.markHoldStart(shared);
        } else {
            range = exclusive.claim();
            shared.claim();
        }
        if (range == null || range.getWaitNanos() == 0) {
            return null;
        }
        HoldEvent event = range.createHoldEvent(this, isShared, table.getNanos());
        observer.describeState(recorder.thread, event);
        return new Release(event, synchronizer, range);
    }
}
