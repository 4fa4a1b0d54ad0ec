package dev.holdup.samples.locks;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** A queue under a spinlock, with a flag that lets a release skip the spinlock if the queue is empty. */
final class GuardedQueue extends WaitQueue {
    private final Guard guard;
    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private volatile boolean empty = true;

    GuardedQueue(Guard guard) {
        this.guard = guard;
    }

    @Override
    <T> T update(Function<Deque<Waiter>, T> change) {
        guard.lock();
        try {
            return change.apply(waiters);
        } finally {
            empty = waiters.isEmpty();
            guard.unlock();
        }
    }

    @Override
    boolean isEmpty() {
        return empty;
    }
}
