package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;

/** The spinlock inside an {@link LWLock}. Spinning on it counts as waiting for the LWLock. */
final class Guard {
    private final LockProbe probe;
    private final SpinWord state;

    Guard(String lockName, LockProbe probe, Word word) {
        this.probe = probe;
        this.state = new SpinWord(lockName, word, Backoff.DEFAULT);
    }

    /** Reports a hold for a thread that does not hold the LWLock, so that it is blamed for concurrent spinning. */
    boolean tryLockAsHolder() {
        if (!state.tryLockIfFree()) {
            return false;
        }
        probe.held();
        return true;
    }

    void unlockAsHolder() {
        unlock();
        probe.released(Mode.EXCLUSIVE);
    }

    void lock() {
        if (!state.tryLock()) {
            lockSlow();
        }
    }

    void unlock() {
        state.word().setRelease(0);
    }

    /** An acquirer already has an open wait, which this one joins, so only a releaser starts a new wait here. */
    private void lockSlow() {
        try (Wait wait = probe.waitToRelease()) {
            state.spinUntilLocked(wait);
        }
    }
}
