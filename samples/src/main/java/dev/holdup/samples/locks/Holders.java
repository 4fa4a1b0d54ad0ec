package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe.Mode;

/**
 * The ownership state of an {@link LWLock}. Its variants differ here, and share the code for waiting and waking.
 *
 * <p>Implementations order {@link #release} before any later volatile read, as seen by a thread that makes a volatile
 * write and then calls {@link #tryAcquire} or {@link #hasWriter}. So between a releaser and a waiter that has just
 * enqueued itself, at least one observes the other.
 */
interface Holders {
    enum AcquireResult {
        ACQUIRED,
        /** Another thread will release the lock and then check the queue. Only this result makes parking safe. */
        HELD,
        /** A compare-and-set failed, possibly against a compatible mode. Retry immediately. */
        CAS_FAILED,
        /** Another thread is in the middle of an update. Spin, and retry. */
        UPDATE_IN_PROGRESS
    }

    /** Makes one attempt, without waiting. */
    AcquireResult tryAcquire(Mode mode);

    void release(Mode mode);

    /** May be false during another thread's attempt; that thread retries until it acquires or observes a holder. */
    boolean isFree();

    boolean hasWriter();
}
