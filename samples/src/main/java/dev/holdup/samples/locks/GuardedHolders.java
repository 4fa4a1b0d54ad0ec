package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe.Mode;

/**
 * A count of readers, or -1 for a writer, under a spinlock. Readers that never block each other still spin, on acquire
 * and again on release.
 */
final class GuardedHolders implements Holders {
    private static final long WRITER = -1;

    private final Guard guard;
    private final Word count;

    GuardedHolders(Guard guard, Word count) {
        this.guard = guard;
        this.count = count;
    }

    @Override
    public AcquireResult tryAcquire(Mode mode) {
        if (!guard.tryLockAsHolder()) {
            return AcquireResult.UPDATE_IN_PROGRESS;
        }
        long holders = count.getPlain();
        boolean admitted = mode == Mode.SHARED ? holders != WRITER : holders == 0;
        if (admitted) {
            count.setOpaque(mode == Mode.SHARED ? holders + 1 : WRITER);
        }
        guard.unlockAsHolder();
        return admitted ? AcquireResult.ACQUIRED : AcquireResult.HELD;
    }

    @Override
    public void release(Mode mode) {
        guard.lock();
        if (mode == Mode.SHARED) {
            count.setOpaque(count.getPlain() - 1);
        } else {
            // Volatile, because hasWriter reads it without the guard.
            count.setVolatile(0);
        }
        guard.unlock();
    }

    @Override
    public boolean isFree() {
        return count.getVolatile() == 0;
    }

    @Override
    public boolean hasWriter() {
        return count.getVolatile() == WRITER;
    }
}
