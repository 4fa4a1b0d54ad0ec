package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;
import java.lang.invoke.VarHandle;
import java.util.function.LongSupplier;

/**
 * A sequence lock: readers never write it, so they delay neither each other nor a writer.
 *
 * <p>State: a version, which is odd while a writer holds the lock. A reader reads the version, the data and the version
 * again, and retries if the version changed. All waiters poll, so no wake-up can be lost. Fairness: none; continuous
 * writes can starve readers. Ordering: the atomic OR that makes the version odd is a full barrier before the writer's
 * stores, and a release store makes it even. The reader's first load is an acquire, and a fence orders its loads of
 * the data before its second.
 */
public final class OptimisticLock {
    private final String name;
    private final LockProbe probe;
    private final Word version = PaddedMemory.allocatePaddedWord();

    public OptimisticLock(String name) {
        this.name = name;
        this.probe = LockProbe.of(OptimisticLock.class, name, Kind.SPIN);
    }

    public void lock() {
        if (!tryLock()) {
            lockSlow();
        }
        probe.acquired(Mode.EXCLUSIVE);
    }

    public void unlock() {
        version.setRelease(version.getPlain() + 1);
        probe.released(Mode.EXCLUSIVE);
    }

    /** Returns the result of a call of {@code data} that no writer overlapped. Other calls may read torn state. */
    public long read(LongSupplier data) {
        long startVersion = version.getAcquire();
        long value = data.getAsLong();
        if (!isValid(startVersion)) {
            value = retryRead(data);
        }
        probe.counted(Mode.SHARED);
        return value;
    }

    private boolean tryLock() {
        return isEven(version.getAndBitwiseOr(1));
    }

    private void lockSlow() {
        try (Wait wait = probe.waitToAcquire();
                SpinDelay delay = new SpinDelay(name, Backoff.DEFAULT, wait)) {
            do {
                delay.spin();
            } while (!isEven(version.getOpaque()) || !tryLock());
        }
    }

    private long retryRead(LongSupplier data) {
        try (Wait wait = probe.waitToAcquire()) {
            while (true) {
                // No back-off: the version changed, so the writer is running.
                wait.spun();
                long startVersion = awaitEvenVersion(wait);
                long value = data.getAsLong();
                if (isValid(startVersion)) {
                    return value;
                }
            }
        }
    }

    private long awaitEvenVersion(Wait wait) {
        try (SpinDelay delay = new SpinDelay(name, Backoff.DEFAULT, wait)) {
            long observed = version.getAcquire();
            for (; !isEven(observed); observed = version.getAcquire()) {
                delay.spin();
            }
            return observed;
        }
    }

    private boolean isValid(long startVersion) {
        VarHandle.acquireFence();
        return isEven(startVersion) && version.getOpaque() == startVersion;
    }

    private static boolean isEven(long version) {
        return (version & 1) == 0;
    }
}
