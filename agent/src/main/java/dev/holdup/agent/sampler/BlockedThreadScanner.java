package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.TrackedLock;
import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the platform threads that are blocked on monitors, without stopping any.
 *
 * <p>The JVM has no hook for a contended entry, so thread states are polled. Threads that were blocked in the last
 * second are polled at every tick, and the rest in slices, so a tick's work does not grow with the number of idle
 * threads. A thread that is found blocked accounts for the time since it was last polled.
 */
final class BlockedThreadScanner {
    private static final int IDLE_THREADS_PER_TICK = 128;

    /** Asking the JVM about a thread takes microseconds, so of many blocked threads a random few stand for all. */
    private static final int MAX_INSPECTED_PER_TICK = 16;

    private static final long ACTIVE_TIMEOUT_NANOS = 1_000_000_000;

    /** A wait for a monitor, which the JVM's count of the thread's blocks distinguishes from the next. */
    private final class BlockedWait extends ObservedWait {
        long blockedCount = -1;

        BlockedWait(Thread thread, long startNanos) {
            super(thread, null, startNanos);
        }

        @Override
        protected boolean isOpen(ProbeRuntime runtime) {
            ThreadInfo info = context.inspector().getInfo(thread);
            return info != null && isBlocked(info) && info.getBlockedCount() == blockedCount;
        }
    }

    private static final class PolledThread {
        final Thread thread;

        @Nullable
        BlockedWait wait;

        boolean isActive;
        long lastPollNanos;
        long lastBlockedNanos;
        long intervalNanos;

        PolledThread(Thread thread, long lastPollNanos) {
            this.thread = thread;
            this.lastPollNanos = lastPollNanos;
        }
    }

    private final SamplerContext context;
    private final MonitorTable monitors;
    private final SplittableRandom random = new SplittableRandom();
    private final List<PolledThread> active = new ArrayList<>();
    private final List<PolledThread> blocked = new ArrayList<>();
    private List<Thread> listedThreads = List.of();
    private List<PolledThread> threads = List.of();
    private int nextIdleIndex;

    BlockedThreadScanner(SamplerContext context, MonitorTable monitors) {
        this.context = context;
        this.monitors = monitors;
    }

    void sample(ObjLongConsumer<TrackedLock> waitTimes, long now, long intervalNanos) {
        updateThreads(now - intervalNanos);
        blocked.clear();
        active.removeIf(polled -> !poll(polled, now));
        for (int i = 0; i < Math.min(threads.size(), IDLE_THREADS_PER_TICK); i++) {
            nextIdleIndex = (nextIdleIndex + 1) % threads.size();
            PolledThread polled = threads.get(nextIdleIndex);
            if (!polled.isActive && poll(polled, now)) {
                active.add(polled);
            }
        }
        int inspectedCount = Math.min(blocked.size(), MAX_INSPECTED_PER_TICK);
        for (int i = 0; i < inspectedCount; i++) {
            Collections.swap(blocked, i, i + random.nextInt(blocked.size() - i));
            PolledThread polled = blocked.get(i);
            MonitorLock monitor = inspect(polled, now);
            long waitNanos = polled.intervalNanos * blocked.size() / inspectedCount;
            if (monitor != null) {
                waitTimes.accept(monitor, waitNanos);
            }
            if (monitor != null && polled.wait != null) {
                polled.wait.sampledNanos += waitNanos;
            }
        }
    }

    private void updateThreads(long previousTickNanos) {
        List<Thread> current = context.threads().getPlatformThreads();
        if (current != listedThreads) {
            IdentityHashMap<Thread, PolledThread> known = new IdentityHashMap<>();
            threads.forEach(polled -> known.put(polled.thread, polled));
            threads = current.stream()
                    .filter(thread -> !Threads.isInternal(thread))
                    .map(thread -> known.computeIfAbsent(thread, key -> new PolledThread(key, previousTickNanos)))
                    .toList();
            listedThreads = current;
        }
    }

    /** Returns whether the thread is to be polled at every tick. */
    private boolean poll(PolledThread polled, long now) {
        polled.intervalNanos = now - polled.lastPollNanos;
        polled.lastPollNanos = now;
        if (polled.thread.getState() == Thread.State.BLOCKED) {
            blocked.add(polled);
            polled.isActive = true;
            polled.lastBlockedNanos = now;
            if (polled.wait == null) {
                polled.wait = new BlockedWait(polled.thread, now);
            }
        } else if (polled.isActive) {
            endWait(polled);
            polled.isActive = now - polled.lastBlockedNanos < ACTIVE_TIMEOUT_NANOS;
        }
        return polled.isActive;
    }

    /** The JDK records the wait itself, unless it is a re-entry, which is the only kind that has a stack here. */
    private void endWait(PolledThread polled) {
        BlockedWait wait = polled.wait;
        polled.wait = null;
        if (wait != null && wait.stack != null && wait.sampledNanos > 0) {
            wait.commit(context, wait.stack, wait.sampledNanos, 1);
        }
    }

    /** Returns the monitor that blocks the thread. */
    private @Nullable MonitorLock inspect(PolledThread polled, long now) {
        ThreadInfo info = context.inspector().getInfo(polled.thread);
        LockInfo lockInfo = info == null ? null : info.getLockInfo();
        if (info == null || lockInfo == null) {
            return null;
        } else if (Threads.isCarrier(polled.thread) && lockInfo.getClassName().equals("java.lang.VirtualThread")) {
            // The JVM says that a carrier waits for the virtual thread that is pinned to it.
            Thread pinned = context.threads().findVirtualThread(info.getLockOwnerId());
            return pinned == null ? null : monitors.findMonitorOfPinned(pinned);
        } else if (!isBlocked(info)) {
            return null;
        }
        MonitorLock monitor = monitors.getOrCreate(MonitorId.fromLockInfo(lockInfo));
        BlockedWait wait = polled.wait;
        if (wait == null || (wait.blockedCount >= 0 && wait.blockedCount != info.getBlockedCount())) {
            endWait(polled);
            wait = new BlockedWait(polled.thread, now);
            polled.wait = wait;
        }
        monitor.commitBlockedEvent(polled.thread, now);
        monitor.setPlatformWaiter(polled.thread);
        if (wait.blockedCount < 0) {
            wait.blockedCount = info.getBlockedCount();
            wait.lock = monitor;
            if (monitor.shouldInspectWaiter()) {
                inspectStack(wait, monitor);
            }
        }
        return monitor;
    }

    private void inspectStack(BlockedWait wait, MonitorLock monitor) {
        ThreadSnapshot stack = context.inspector().takeSnapshot(wait.thread);
        if (stack.isInUntimedWait()) {
            monitor.setHasReentries();
            wait.stack = stack.text();
        } else if (monitor.monitorId.equals(stack.blockedOn()) && stack.frames().length > 0) {
            monitor.addKnownSite(stack.frames()[0]);
        }
    }

    void collectOpenWaits(Consumer<ActiveWait> waits) {
        long now = context.runtime().clock.getNanos();
        for (PolledThread polled : blocked) {
            if (!Threads.isCarrier(polled.thread) && inspect(polled, now) != null && polled.wait != null) {
                waits.accept(polled.wait);
            }
        }
    }

    private static boolean isBlocked(ThreadInfo info) {
        return info.getThreadState() == Thread.State.BLOCKED;
    }
}
