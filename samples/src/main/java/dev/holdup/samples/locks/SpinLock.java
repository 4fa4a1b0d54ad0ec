package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;

/**
 * PostgreSQL's spinlock.
 *
 * <p>State: one word, which is 1 while the lock is held. Waiters poll it between timed sleeps, so no wake-up can be
 * lost. Fairness: none; an arriving thread wins against one that has backed off. Ordering: the exchange that locks is
 * a full barrier, and the store that unlocks needs only release semantics. Not reentrant. An interrupt does not end a
 * wait, and stays set.
 */
public final class SpinLock {
    /** The memory ordering of the store that unlocks. */
    public enum UnlockOrdering {
        RELEASE,
        FULL_BARRIER
    }

    private final LockProbe probe;
    private final SpinWord state;
    private final UnlockOrdering unlock;

    public SpinLock(String name) {
        this(name, Backoff.DEFAULT, UnlockOrdering.RELEASE);
    }

    public SpinLock(String name, Backoff backoff, UnlockOrdering unlock) {
        this.probe = LockProbe.of(SpinLock.class, name, Kind.SPIN);
        this.state = new SpinWord(name, PaddedMemory.allocatePaddedWord(), backoff);
        this.unlock = unlock;
    }

    public void lock() {
        if (!state.tryLock()) {
            lockSlow();
        }
        probe.acquired(Mode.EXCLUSIVE);
    }

    public void unlock() {
        if (unlock == UnlockOrdering.FULL_BARRIER) {
            state.word().setVolatile(0);
        } else {
            state.word().setRelease(0);
        }
        probe.released(Mode.EXCLUSIVE);
    }

    private void lockSlow() {
        try (Wait wait = probe.waitToAcquire()) {
            state.spinUntilLocked(wait);
        }
    }
}
