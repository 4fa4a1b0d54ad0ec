package dev.holdup.samples.locks;

import dev.holdup.probe.Wait;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread's entry in the queue of the {@link LWLock} that it waits for. A park may return spuriously, so only the
 * {@code waiting} flag ends a wait.
 *
 * <p>A releaser unlinks the entry before it clears the flag, and the thread does not reuse the entry until the flag is
 * clear. Otherwise a late wake-up would end the next wait, and the entry could be in a queue twice.
 */
final class Waiter {
    enum WaitMode {
        SHARED,
        EXCLUSIVE,
        /** Waits for a release, and will not acquire the lock. */
        UNTIL_FREE
    }

    private static final ThreadLocal<Waiter> CURRENT = ThreadLocal.withInitial(Waiter::new);

    private final Thread thread = Thread.currentThread();
    private WaitMode waitMode = WaitMode.SHARED;
    private volatile boolean waiting;

    /** Returns the calling thread's entry, ready to be enqueued. */
    static Waiter prepare(WaitMode waitMode) {
        Waiter waiter = CURRENT.get();
        waiter.waitMode = waitMode;
        waiter.waiting = true;
        return waiter;
    }

    WaitMode waitMode() {
        return waitMode;
    }

    void wake() {
        waiting = false;
        LockSupport.unpark(thread);
    }

    void awaitWakeUp(LWLock lock, Wait wait) {
        boolean interrupted = false;
        wait.parking();
        while (waiting) {
            LockSupport.park(lock);
            // park returns immediately while the interrupt flag is set.
            interrupted |= Thread.interrupted();
        }
        wait.unparked();
        if (interrupted) {
            thread.interrupt();
        }
    }

    /** Waits for a wake-up that is already in progress. It is imminent, so this spins instead of parking. */
    @SuppressWarnings(
            "ThreadPriorityCheck") // The yield helps a descheduled releaser; correctness does not depend on it.
    void absorbWakeUp(Wait wait) {
        while (waiting) {
            wait.spun();
            Thread.yield();
        }
    }
}
