package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;

/**
 * An array of locks that behave like {@link SpinLock} but occupy one word each, so that there can be millions. They
 * share a probe: a report shows one lock, and blames a wait on the holders of all of them.
 */
public final class SpinLockArray {
    private final String name;
    private final LockProbe probe;
    private final PaddedMemory words;

    public SpinLockArray(String name, int size) {
        this.name = name;
        this.probe = LockProbe.of(SpinLockArray.class, name, Kind.SPIN);
        this.words = new PaddedMemory(size);
    }

    public void lock(int index) {
        if (!getState(index).tryLock()) {
            lockSlow(index);
        }
        probe.acquired(Mode.EXCLUSIVE);
    }

    public boolean tryLock(int index) {
        if (!getState(index).tryLock()) {
            return false;
        }
        probe.acquired(Mode.EXCLUSIVE);
        return true;
    }

    public void unlock(int index) {
        words.getWord(index).setRelease(0);
        probe.released(Mode.EXCLUSIVE);
    }

    private void lockSlow(int index) {
        try (Wait wait = probe.waitToAcquire()) {
            getState(index).spinUntilLocked(wait);
        }
    }

    private SpinWord getState(int index) {
        return new SpinWord(name, words.getWord(index), Backoff.DEFAULT);
    }
}
