package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.ConcurrentStack;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.ThreadRecorder;
import dev.holdup.probe.runtime.TrackedLock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/**
 * The waits of virtual threads that are unmounted on a monitor, and the waits that began before the hooks existed.
 *
 * <p>Their start and end are known, but their stack, and a monitor's identity, take a snapshot. So each tick describes
 * a random few of those that lack one, which stand for the rest during that tick. A wait's weight is the time that the
 * ticks attributed to it over its duration, which keeps both time and count unbiased.
 */
public final class ObservedWaits {
    private static final int MAX_SNAPSHOTS_PER_TICK = 8;

    /** Ticks are at most 1.5 mean intervals apart, so they cannot miss a wait that spans this many. */
    private static final int INTERVALS_OF_A_CERTAIN_WAIT = 4;

    /** A thread that was parked on a synchronizer at attach. No hook sees its wait end, so the sampler polls it. */
    private static final class AdoptedPark extends ObservedWait {
        AdoptedPark(Thread thread, Object lock, long now) {
            super(thread, lock, now);
        }

        @Override
        protected boolean isOpen(ProbeRuntime runtime) {
            ThreadRecorder recorder = runtime.findThreadRecorder(thread);
            if (LockSupport.getBlocker(thread) != lock || (recorder != null && recorder.getWait() != null)) {
                end(runtime.clock.getNanos());
            }
            return super.isOpen(runtime);
        }
    }

    /** A virtual thread that was unmounted on a monitor at attach. */
    private static final class AdoptedBlock extends ObservedWait {
        AdoptedBlock(Thread thread, long now) {
            super(thread, null, now);
        }

        @Override
        protected boolean isOpen(ProbeRuntime runtime) {
            // A thread that blocks again gets a recorder, and the hooks time that wait.
            if (thread.getState() != Thread.State.BLOCKED || runtime.findThreadRecorder(thread) != null) {
                end(runtime.clock.getNanos());
            }
            return super.isOpen(runtime);
        }
    }

    private final ConcurrentStack<ObservedWait> started = new ConcurrentStack<>();
    private final List<ObservedWait> waits = new ArrayList<>();
    private final List<ObservedWait> undescribed = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom();
    private final SamplerContext context;
    private final MonitorTable monitors;
    private final SynchronizerTable synchronizers;
    private long lastIntervalNanos;

    ObservedWaits(SamplerContext context, MonitorTable monitors, SynchronizerTable synchronizers) {
        this.context = context;
        this.monitors = monitors;
        this.synchronizers = synchronizers;
    }

    /** A hook calls it as a carrier unmounts {@code virtualThread}, which is blocked on a monitor. */
    public ObservedWait startUnmountedWait(Thread virtualThread, long now) {
        ObservedWait wait = new ObservedWait(virtualThread, null, now);
        started.push(wait);
        return wait;
    }

    /** Finds the threads that are waiting already. Their waits count from now. */
    void adoptExistingWaits(long now) {
        ThreadDirectory threads = context.threads();
        for (List<Thread> list : List.of(threads.getPlatformThreads(), threads.getVirtualThreads())) {
            for (Thread thread : list) {
                Object blocker = LockSupport.getBlocker(thread);
                if (blocker != null && SynchronizerState.isLock(blocker) && !Threads.isInternal(thread)) {
                    waits.add(new AdoptedPark(thread, blocker, now));
                } else if (Threads.getPlatformThread(thread) == null && thread.getState() == Thread.State.BLOCKED) {
                    waits.add(new AdoptedBlock(thread, now));
                }
            }
        }
    }

    void sample(ObjLongConsumer<TrackedLock> waitTimes, long intervalNanos) {
        lastIntervalNanos = intervalNanos;
        removeEndedWaits();
        for (ObservedWait wait : waits) {
            if (wait.stack == null) {
                undescribed.add(wait);
            } else {
                addWaitTime(wait, waitTimes, intervalNanos);
            }
        }
        int snapshotCount = Math.min(undescribed.size(), MAX_SNAPSHOTS_PER_TICK);
        for (int i = 0; i < snapshotCount; i++) {
            Collections.swap(undescribed, i, i + random.nextInt(undescribed.size() - i));
            ObservedWait wait = undescribed.get(i);
            if (describe(wait)) {
                wait.isCertain = !wait.isSeen && snapshotCount == undescribed.size();
                addWaitTime(wait, waitTimes, intervalNanos * undescribed.size() / snapshotCount);
            }
        }
        undescribed.forEach(wait -> wait.isSeen = true);
        undescribed.clear();
    }

    private void addWaitTime(ObservedWait wait, ObjLongConsumer<TrackedLock> waitTimes, long waitNanos) {
        wait.sampledNanos += waitNanos;
        Object lock = wait.lock;
        if (lock != null) {
            waitTimes.accept(
                    lock instanceof MonitorLock monitor ? monitor : synchronizers.getOrCreate(lock), waitNanos);
        }
    }

    /** Takes the wait's stack and finds its monitor. Returns false if the wait ended meanwhile. */
    private boolean describe(ObservedWait wait) {
        ThreadSnapshot stack = context.inspector().takeSnapshot(wait.thread);
        if (!wait.isOpen(context.runtime()) || stack.frames().length == 0) {
            return false;
        }
        wait.stack = stack.text();
        Object lock = wait.lock;
        if (lock != null) {
            context.discovery().nameLock(wait.thread, stack.frames(), lock);
        } else if (stack.blockedOn() != null) {
            MonitorLock monitor = monitors.getOrCreate(stack.blockedOn());
            monitor.addKnownSite(stack.frames()[0]);
            wait.lock = monitor;
        }
        return true;
    }

    private void removeEndedWaits() {
        started.drain(waits::add);
        waits.removeIf(wait -> {
            boolean isEnded = !wait.isOpen(context.runtime());
            if (isEnded) {
                commit(wait);
            }
            return isEnded;
        });
    }

    private void commit(ObservedWait wait) {
        String stack = wait.stack == null ? wait.getReportedStack() : wait.stack;
        if (stack != null) {
            long durationNanos = wait.getDurationNanos();
            boolean isExact = wait.isCertain && durationNanos > INTERVALS_OF_A_CERTAIN_WAIT * lastIntervalNanos;
            // A wait that was reported as open needs an event for its end, whatever its weight.
            double weight = isExact ? 1 : (double) Math.max(1, wait.sampledNanos) / (double) durationNanos;
            wait.commit(context, stack, durationNanos, weight);
        }
    }

    /** Passes on the waits that have been open at a tick. Those whose monitor is unknown are described first. */
    void collectOpenWaits(Consumer<ActiveWait> openWaits, long minAgeNanos) {
        removeEndedWaits();
        long now = context.runtime().clock.getNanos();
        for (ObservedWait wait : waits) {
            if (wait.lock == null && wait.stack == null && now - wait.startNanos > minAgeNanos) {
                describe(wait);
            }
            if (wait.lock != null) {
                openWaits.accept(wait);
            }
        }
    }
}
