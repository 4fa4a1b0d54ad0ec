package dev.holdup.probe.runtime;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The threads that have recently waited for a lock, which are the only ones that the sampler visits at each tick.
 *
 * <p>A thread registers once, so a wait normally writes no shared memory. The thread publishes its wait and then reads
 * {@code isRegistered}; the sampler clears {@code isRegistered} and then reads the wait. Both accesses are volatile, so
 * at least one side sees the other's write, and no waiting thread is dropped.
 */
final class WaiterRegistry {
    private final ConcurrentStack<ThreadRecorder> pending = new ConcurrentStack<>();
    private final Set<ThreadRecorder> members = new HashSet<>();
    private final List<ThreadRecorder> waiters = new ArrayList<>();

    /** Any thread calls it, after it has published the recorder's wait. */
    void registerWaiter(ThreadRecorder recorder) {
        if (!recorder.isRegistered) {
            pending.push(recorder);
            recorder.isRegistered = true;
        }
    }

    /** Only the sampler calls it. */
    List<ThreadRecorder> getWaiters() {
        pending.drain(recorder -> {
            if (members.add(recorder)) {
                waiters.add(recorder);
            }
        });
        return waiters;
    }

    /** Only the sampler calls it. */
    void removeIdleWaiters() {
        getWaiters().removeIf(recorder -> {
            recorder.isRegistered = false;
            if (recorder.getLockWait() == null) {
                return members.remove(recorder);
            }
            recorder.isRegistered = true;
            return false;
        });
    }
}
