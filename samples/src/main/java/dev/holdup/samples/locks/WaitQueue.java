package dev.holdup.samples.locks;

import dev.holdup.samples.locks.Waiter.WaitMode;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** The parked waiters of an {@link LWLock}, in wake-up order. Subclasses make the updates atomic. */
abstract class WaitQueue {
    /** Applies {@code change} atomically, and ends with a volatile write. {@code change} may run more than once. */
    abstract <T> T update(Function<Deque<Waiter>, T> change);

    /** A volatile read. */
    abstract boolean isEmpty();

    /** Waiters that will not acquire the lock go first, since waking them delays no other waiter. */
    final void enqueue(Waiter waiter) {
        update(queue -> waiter.waitMode() == WaitMode.UNTIL_FREE ? queue.offerFirst(waiter) : queue.offerLast(waiter));
    }

    /** Returns false if a releaser has already unlinked {@code waiter}. */
    final boolean dequeue(Waiter waiter) {
        return update(queue -> queue.remove(waiter));
    }

    final List<Waiter> unlinkUntilFree() {
        return update(WaitQueue::pollUntilFree);
    }

    /** Unlinks the until-free waiters, and after them either one writer or a batch of readers. */
    final List<Waiter> unlinkNext(boolean allShared) {
        return update(queue -> {
            List<Waiter> unlinked = pollUntilFree(queue);
            if (!queue.isEmpty() && queue.getFirst().waitMode() == WaitMode.EXCLUSIVE) {
                unlinked.add(queue.removeFirst());
            } else {
                pollReaders(queue, allShared, unlinked);
            }
            return unlinked;
        });
    }

    private static List<Waiter> pollUntilFree(Deque<Waiter> queue) {
        List<Waiter> unlinked = new ArrayList<>();
        while (!queue.isEmpty() && queue.getFirst().waitMode() == WaitMode.UNTIL_FREE) {
            unlinked.add(queue.removeFirst());
        }
        return unlinked;
    }

    private static void pollReaders(Deque<Waiter> queue, boolean skipWriters, List<Waiter> unlinked) {
        for (var waiters = queue.iterator(); waiters.hasNext(); ) {
            Waiter waiter = waiters.next();
            if (waiter.waitMode() == WaitMode.SHARED) {
                waiters.remove();
                unlinked.add(waiter);
            } else if (!skipWriters) {
                return;
            }
        }
    }
}
