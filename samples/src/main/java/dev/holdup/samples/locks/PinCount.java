package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;
import java.util.function.LongUnaryOperator;

/**
 * A buffer's reference count, with a usage count that each pin increments up to a limit.
 *
 * <p>State: one word, with the reference count in its low half. No thread parks, so no wake-up can be lost. Fairness:
 * none. Ordering: each update is under a spinlock or is a volatile read-modify-write.
 */
public abstract class PinCount {
    public static final int MAX_USAGE = 5;
    private static final long USAGE_UNIT = 1L << 32;

    final Word state = PaddedMemory.allocatePaddedWord();

    private PinCount() {}

    public static PinCount underSpinLock(String name) {
        return new SpinLocked(name);
    }

    public static PinCount byCas(String name) {
        return new Cas(name);
    }

    public static PinCount byFetchAdd(String name) {
        return new FetchAdd(name);
    }

    public abstract void pin();

    public abstract void unpin();

    public final int getReferenceCount() {
        return (int) state.getOpaque();
    }

    public final int getUsageCount() {
        return (int) (state.getOpaque() / USAGE_UNIT);
    }

    private static long addPin(long state) {
        return incrementUsage(state) + 1;
    }

    private static long incrementUsage(long state) {
        return state < MAX_USAGE * USAGE_UNIT ? state + USAGE_UNIT : state;
    }

    private static final class SpinLocked extends PinCount {
        private final SpinLock lock;

        SpinLocked(String name) {
            lock = new SpinLock(name);
        }

        @Override
        public void pin() {
            lock.lock();
            state.setOpaque(addPin(state.getPlain()));
            lock.unlock();
        }

        @Override
        public void unpin() {
            lock.lock();
            state.setOpaque(state.getPlain() - 1);
            lock.unlock();
        }
    }

    private static class Cas extends PinCount {
        final LockProbe probe;

        Cas(String name) {
            probe = LockProbe.of(PinCount.class, name, Kind.CAS);
        }

        @Override
        public void pin() {
            update(PinCount::addPin);
        }

        @Override
        public void unpin() {
            update(state -> state - 1);
        }

        final void update(LongUnaryOperator change) {
            if (!tryUpdate(change)) {
                retryUpdate(change);
            }
            probe.counted(Mode.SHARED);
        }

        private boolean tryUpdate(LongUnaryOperator change) {
            long observed = state.getVolatile();
            return state.compareAndSet(observed, change.applyAsLong(observed));
        }

        private void retryUpdate(LongUnaryOperator change) {
            try (Wait wait = probe.waitToAcquire()) {
                do {
                    wait.casFailed();
                } while (!tryUpdate(change));
            }
        }
    }

    /** Fetch-and-add cannot saturate, so the usage count needs a CAS, but only until it reaches its limit. */
    private static final class FetchAdd extends Cas {
        FetchAdd(String name) {
            super(name);
        }

        @Override
        public void pin() {
            long before = state.getAndAdd(1);
            if (incrementUsage(before) != before) {
                update(PinCount::incrementUsage);
            } else {
                probe.counted(Mode.SHARED);
            }
        }

        @Override
        public void unpin() {
            state.getAndAdd(-1);
            probe.counted(Mode.SHARED);
        }
    }
}
