package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.probe.Wait;
import dev.holdup.samples.locks.Holders.AcquireResult;
import dev.holdup.samples.locks.Waiter.WaitMode;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's lightweight lock: shared or exclusive, with waiters that park. {@link LWLockDesign} creates one.
 *
 * <p>State: the {@link Holders}, a {@link WaitQueue}, a flag that suppresses wake-ups, and a variable in which an
 * exclusive holder can publish its progress.
 *
 * <p>No wake-up is lost, because waiting has four steps: try; enqueue; try again, and dequeue on success; park and
 * restart. A waiter writes the queue and then reads the holders, and a releaser writes the holders and then reads the
 * queue. These accesses are sequentially consistent, so either the second attempt succeeds or the releaser finds the
 * waiter. They also order each hold after the conflicting holds before it.
 *
 * <p>Fairness: none. A release wakes waiters but does not transfer the lock, so arriving threads barge ahead of the
 * queue, and continuous readers can starve a writer. Not reentrant. An interrupt does not end a wait, and stays set.
 */
public final class LWLock {
    /**
     * Selects the waiters that a release wakes.
     *
     * @param releaseOk suppress wake-ups until a woken thread has run, since others would only compete with it
     * @param allShared wake all queued readers, not only those ahead of the first writer
     */
    public record WakePolicy(boolean releaseOk, boolean allShared) {
        public static final WakePolicy DEFAULT = new WakePolicy(true, true);
    }

    private final String name;
    private final LockProbe probe;
    private final Holders holders;
    private final WaitQueue queue;
    private final WakePolicy wakePolicy;

    /** Cleared before acquirers are woken, and set by each of them before its next attempt. */
    private volatile boolean releaseOk = true;

    private volatile long variable;

    /** Only for {@link #toString}. */
    private @Nullable Thread lastWriter;

    LWLock(String name, LockProbe probe, Holders holders, WaitQueue queue, WakePolicy wakePolicy) {
        this.name = name;
        this.probe = probe;
        this.holders = holders;
        this.queue = queue;
        this.wakePolicy = wakePolicy;
    }

    public void acquire(Mode mode) {
        AcquireResult firstResult = holders.tryAcquire(mode);
        if (firstResult != AcquireResult.ACQUIRED) {
            acquireSlow(mode, firstResult, mode == Mode.SHARED ? WaitMode.SHARED : WaitMode.EXCLUSIVE);
        }
        probe.counted(mode);
        startHold(mode);
    }

    /** Never enqueues or parks. As in PostgreSQL, only {@link #acquire} increments the acquisition counters. */
    public boolean tryAcquire(Mode mode) {
        AcquireResult firstResult = holders.tryAcquire(mode);
        if (firstResult == AcquireResult.HELD
                || (firstResult != AcquireResult.ACQUIRED && !tryAcquireSlow(mode, firstResult))) {
            return false;
        }
        startHold(mode);
        return true;
    }

    /**
     * Acquires the lock if that is possible without parking. Otherwise parks until a release and returns false without
     * the lock, for a caller whose work the holder may have completed meanwhile.
     */
    public boolean acquireOrWait(Mode mode) {
        AcquireResult firstResult = holders.tryAcquire(mode);
        if (firstResult != AcquireResult.ACQUIRED && !acquireSlow(mode, firstResult, WaitMode.UNTIL_FREE)) {
            return false;
        }
        startHold(mode);
        return true;
    }

    public void release(Mode mode) {
        if (mode == Mode.EXCLUSIVE && variable != 0) {
            variable = 0;
        }
        holders.release(mode);
        probe.released(mode);
        // A writer skips the isFree check, because a reader's transient increment could make it false.
        if (!queue.isEmpty() && releaseOk && (mode == Mode.EXCLUSIVE || holders.isFree())) {
            wakeNext();
        }
    }

    /** Publishes the exclusive holder's progress to {@link #waitForVariable}. Each hold starts at 0. */
    public void updateVariable(long value) {
        variable = value;
        if (!queue.isEmpty()) {
            queue.unlinkUntilFree().forEach(Waiter::wake);
        }
    }

    /**
     * Waits, without acquiring the lock, until the variable differs from {@code observed} or no writer holds it.
     *
     * @return the new value, or empty if there is no exclusive holder
     */
    public OptionalLong waitForVariable(long observed) {
        while (holders.hasWriter()) {
            long value = variable;
            if (value != observed) {
                return OptionalLong.of(value);
            }
            awaitVariableChange(observed);
        }
        return OptionalLong.empty();
    }

    private void startHold(Mode mode) {
        if (mode == Mode.EXCLUSIVE) {
            lastWriter = Thread.currentThread();
        }
        probe.held();
    }

    /** Runs the four steps. Returns whether the lock is held, which is always true except for UNTIL_FREE. */
    private boolean acquireSlow(Mode mode, AcquireResult firstResult, WaitMode waitMode) {
        try (Wait wait = probe.waitToAcquire()) {
            for (AcquireResult result = firstResult;
                    !retryUntilDecided(mode, result, wait);
                    result = holders.tryAcquire(mode)) {
                Waiter waiter = Waiter.prepare(waitMode);
                queue.enqueue(waiter);
                if (retryUntilDecided(mode, holders.tryAcquire(mode), wait)) {
                    cancelWait(waiter, wait);
                    return true;
                }
                waiter.awaitWakeUp(this, wait);
                if (waitMode == WaitMode.UNTIL_FREE) {
                    return false;
                }
                releaseOk = true;
            }
            return true;
        }
    }

    private void awaitVariableChange(long observed) {
        try (Wait wait = probe.waitToAcquire()) {
            while (isHeldWith(observed)) {
                Waiter waiter = Waiter.prepare(WaitMode.UNTIL_FREE);
                queue.enqueue(waiter);
                if (isHeldWith(observed)) {
                    waiter.awaitWakeUp(this, wait);
                } else {
                    cancelWait(waiter, wait);
                }
            }
        }
    }

    private boolean isHeldWith(long value) {
        return holders.hasWriter() && variable == value;
    }

    private boolean tryAcquireSlow(Mode mode, AcquireResult firstResult) {
        try (Wait wait = probe.waitToAcquire()) {
            return retryUntilDecided(mode, firstResult, wait);
        }
    }

    /** Retries until the lock is acquired (true), or is known to be held by a thread that will release it (false). */
    private boolean retryUntilDecided(Mode mode, AcquireResult firstResult, Wait wait) {
        try (SpinDelay delay = new SpinDelay(name, Backoff.DEFAULT, wait)) {
            for (AcquireResult result = firstResult; result != AcquireResult.HELD; result = holders.tryAcquire(mode)) {
                if (result == AcquireResult.ACQUIRED) {
                    return true;
                } else if (result == AcquireResult.CAS_FAILED) {
                    wait.casFailed();
                } else {
                    delay.spin();
                }
            }
            return false;
        }
    }

    /** A waiter that a releaser has already unlinked counts as woken, so it must set {@link #releaseOk}. */
    private void cancelWait(Waiter waiter, Wait wait) {
        if (!queue.dequeue(waiter)) {
            waiter.absorbWakeUp(wait);
            releaseOk = true;
        }
    }

    private void wakeNext() {
        List<Waiter> next = queue.unlinkNext(wakePolicy.allShared());
        // UNTIL_FREE waiters do not retry, so they would never set the flag again.
        if (wakePolicy.releaseOk() && next.stream().anyMatch(waiter -> waiter.waitMode() != WaitMode.UNTIL_FREE)) {
            releaseOk = false;
        }
        next.forEach(Waiter::wake);
    }

    /** Describes the state for the message about a hung thread, whose park blocker is this lock. */
    @Override
    public String toString() {
        Thread writer = lastWriter;
        return name + " (" + (holders.isFree() ? "free" : "held") + ", wake-ups " + (releaseOk ? "on" : "off")
                + ", last exclusive owner " + (writer == null ? "none" : writer.getName()) + ")";
    }
}
