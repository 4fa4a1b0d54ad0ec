package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.LWLock.WakePolicy;
import dev.holdup.samples.locks.SteppableThread.Step;
import java.util.Deque;
import java.util.function.Function;

/** A real {@link LWLock} whose components report each {@link Step} to the current {@link SteppableThread}. */
final class InstrumentedLock {
    final LWLock lock;
    private final WaitQueue queue;

    InstrumentedLock(LWLockDesign design) {
        this(design, WakePolicy.DEFAULT);
    }

    InstrumentedLock(LWLockDesign design, WakePolicy wakePolicy) {
        LockProbe probe = LockProbe.of(LWLock.class, "staged", Kind.LOCK);
        Guard guard = new Guard("staged", probe, PaddedMemory.allocatePaddedWord());
        queue = design.createQueue(guard, probe);
        lock = new LWLock("staged", probe, createHolders(design, guard), new InstrumentedQueue(), wakePolicy);
    }

    /** Returns a task that acquires and releases the lock. */
    Runnable createAcquireTask(Mode mode) {
        return () -> {
            lock.acquire(mode);
            lock.release(mode);
        };
    }

    Runnable createTryAcquireTask(Mode mode) {
        return () -> {
            if (lock.tryAcquire(mode)) {
                lock.release(mode);
            }
        };
    }

    Runnable createAcquireOrWaitTask(Mode mode) {
        return () -> {
            if (lock.acquireOrWait(mode)) {
                lock.release(mode);
            }
        };
    }

    int getQueueLength() {
        return queue.update(Deque::size);
    }

    private static Holders createHolders(LWLockDesign design, Guard guard) {
        Word word = PaddedMemory.allocatePaddedWord();
        return switch (design) {
            case WAIT_FREE ->
                new WaitFreeHolders(word) {
                    @Override
                    AcquireResult undoIncrement() {
                        SteppableThread.onStep(Step.BEFORE_UNDO_INCREMENT);
                        return super.undoIncrement();
                    }
                };
            case PARTITIONED ->
                new PartitionedHolders(word) {
                    @Override
                    AcquireResult undoIncrement() {
                        SteppableThread.onStep(Step.BEFORE_UNDO_INCREMENT);
                        return super.undoIncrement();
                    }
                };
            default -> design.createHolders(guard, word);
        };
    }

    private final class InstrumentedQueue extends WaitQueue {
        @Override
        <T> T update(Function<Deque<Waiter>, T> change) {
            SteppableThread.onStep(Step.BEFORE_QUEUE_UPDATE);
            T result = queue.update(change);
            SteppableThread.onStep(Step.AFTER_QUEUE_UPDATE);
            return result;
        }

        @Override
        boolean isEmpty() {
            return queue.isEmpty();
        }
    }
}
