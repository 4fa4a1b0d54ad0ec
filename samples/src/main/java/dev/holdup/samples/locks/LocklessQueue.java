package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.Wait;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free queue: each update is applied to a copy, which replaces the original by compare-and-set. A linked list
 * would avoid the copy, but could not atomically unlink a batch or an interior waiter. A published copy is never
 * modified or republished, so there is no ABA problem.
 */
final class LocklessQueue extends WaitQueue {
    private static final VarHandle WAITERS;

    static {
        try {
            WAITERS = MethodHandles.lookup().findVarHandle(LocklessQueue.class, "waiters", Deque.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("LocklessQueue.waiters", e);
        }
    }

    private final LockProbe probe;

    @SuppressWarnings("FieldCanBeFinal") // Written through the VarHandle.
    private volatile Deque<Waiter> waiters = new ArrayDeque<>();

    LocklessQueue(LockProbe probe) {
        this.probe = probe;
    }

    @Override
    <T> T update(Function<Deque<Waiter>, T> change) {
        T result = tryUpdate(change);
        return result != null ? result : retryUpdate(change);
    }

    @Override
    boolean isEmpty() {
        return waiters.isEmpty();
    }

    private <T> @Nullable T tryUpdate(Function<Deque<Waiter>, T> change) {
        Deque<Waiter> observed = waiters;
        Deque<Waiter> copy = new ArrayDeque<>(observed);
        T result = change.apply(copy);
        return WAITERS.compareAndSet(this, observed, copy) ? result : null;
    }

    /** As in a {@link Guard}, an acquirer already has an open wait, which this one joins. */
    private <T> T retryUpdate(Function<Deque<Waiter>, T> change) {
        try (Wait wait = probe.waitToRelease()) {
            while (true) {
                wait.casFailed();
                T result = tryUpdate(change);
                if (result != null) {
                    return result;
                }
            }
        }
    }
}
