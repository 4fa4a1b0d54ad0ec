package dev.holdup.agent.sampler;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/** Reads the state word and the owner of a lock of {@code java.util.concurrent.locks}, or of one built on it. */
public final class SynchronizerState {
    /** How a lock is held at one instant. */
    enum Mode {
        FREE,
        EXCLUSIVE,
        SHARED,
        /** A semaphore has permits left, though others may be held. */
        AVAILABLE,
        /** Only the program's own subclass knows what its state word means. */
        UNKNOWN
    }

    private static final Class<?> CONDITION = Condition.class;
    private static final Class<?> REENTRANT_SYNC = JdkAccess.requireClass(ReentrantLock.class.getName() + "$Sync");
    private static final Class<?> SEMAPHORE_SYNC = JdkAccess.requireClass(Semaphore.class.getName() + "$Sync");
    private static final Class<?> LATCH_SYNC = JdkAccess.requireClass(CountDownLatch.class.getName() + "$Sync");
    private static final Class<?> READ_WRITE_SYNC =
            JdkAccess.requireClass(ReentrantReadWriteLock.class.getName() + "$Sync");

    private static final VarHandle OWNER =
            JdkAccess.findField(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    private static final VarHandle INT_STATE = JdkAccess.findField(AbstractQueuedSynchronizer.class, "state");
    private static final VarHandle LONG_STATE = JdkAccess.findField(AbstractQueuedLongSynchronizer.class, "state");
    private static final VarHandle FIRST_READER = JdkAccess.findField(READ_WRITE_SYNC, "firstReader");
    private static final VarHandle FIRST_READER_HOLDS = JdkAccess.findField(READ_WRITE_SYNC, "firstReaderHoldCount");
    private static final Method GET_READ_LOCK_COUNT = JdkAccess.findMethod(READ_WRITE_SYNC, "getReadLockCount");

    private SynchronizerState() {}

    /** Whether a thread that is parked on {@code blocker} waits for a lock. A hook can call it. */
    public static boolean isLock(@Nullable Object blocker) {
        return blocker instanceof StampedLock
                || (blocker instanceof AbstractOwnableSynchronizer && blocker.getClass() != LATCH_SYNC);
    }

    /** Whether {@code blocker} is a condition, or a lock that is not a semaphore. A hook can call it. */
    public static boolean isMutexOrCondition(@Nullable Object blocker) {
        return CONDITION.isInstance(blocker) || (isLock(blocker) && !SEMAPHORE_SYNC.isInstance(blocker));
    }

    static Mode getMode(Object lock) {
        if (lock instanceof StampedLock stamped) {
            return stamped.isWriteLocked() ? Mode.EXCLUSIVE : stamped.isReadLocked() ? Mode.SHARED : Mode.FREE;
        }
        long state = getState(lock);
        if (SEMAPHORE_SYNC.isInstance(lock)) {
            return state > 0 ? Mode.AVAILABLE : Mode.SHARED;
        } else if (REENTRANT_SYNC.isInstance(lock)) {
            return state == 0 ? Mode.FREE : Mode.EXCLUSIVE;
        } else if (READ_WRITE_SYNC.isInstance(lock)) {
            return state == 0 ? Mode.FREE : getOwner(lock) == null ? Mode.SHARED : Mode.EXCLUSIVE;
        }
        return Mode.UNKNOWN;
    }

    /** Returns 0 for a lock that is not a queued synchronizer. */
    static long getState(Object lock) {
        if (lock instanceof AbstractQueuedSynchronizer synchronizer) {
            return (int) INT_STATE.getVolatile(synchronizer);
        }
        return lock instanceof AbstractQueuedLongSynchronizer synchronizer
                ? (long) LONG_STATE.getVolatile(synchronizer)
                : 0;
    }

    static @Nullable Thread getOwner(Object lock) {
        return lock instanceof AbstractOwnableSynchronizer ownable ? (Thread) OWNER.getVolatile(ownable) : null;
    }

    /** A read-write lock remembers its first reader, which is known to be the only one while it has all read holds. */
    static @Nullable Thread getSoleReader(Object lock) {
        if (!READ_WRITE_SYNC.isInstance(lock)) {
            return null;
        }
        Thread reader = (Thread) FIRST_READER.getVolatile(lock);
        int holdCount = (int) FIRST_READER_HOLDS.getVolatile(lock);
        return holdCount == (int) JdkAccess.invoke(GET_READ_LOCK_COUNT, lock) ? reader : null;
    }
}
