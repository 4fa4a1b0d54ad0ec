package dev.holdup.agent.sampler;

import dev.holdup.probe.event.HoldEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tracked monitors, and among them the few whose samples a hook can claim now. */
public final class MonitorTable {
    /** Bounds a tick's search for the owners of monitors that involve virtual threads. */
    private static final int MAX_SEARCHED_THREADS_PER_TICK = 16;

    private static final int MAX_SCANNED_THREADS = 1024;

    /** From JDK 24 a virtual thread can be unmounted while it owns a monitor. */
    private static final boolean OWNER_CAN_BE_UNMOUNTED = Runtime.version().feature() >= 24;

    private final Map<MonitorId, MonitorLock> locks = new HashMap<>();
    private final SplittableRandom random = new SplittableRandom();
    private final SamplerContext context;
    private final PinnedWaiters pinnedWaiters;
    private final Consumer<Boolean> hookSwitch;
    private volatile MonitorLock[] claimable = new MonitorLock[0];
    private int searchPermitCount;

    /** {@code hookSwitch} is told whether the monitor hooks have anything to do. */
    MonitorTable(SamplerContext context, Consumer<Boolean> hookSwitch) {
        this.context = context;
        this.hookSwitch = hookSwitch;
        pinnedWaiters = new PinnedWaiters(context);
    }

    MonitorLock getOrCreate(MonitorId id) {
        return locks.computeIfAbsent(id, key -> new MonitorLock(key, this, context));
    }

    /** Returns the monitor that blocks a pinned virtual thread, or null if that is not known yet. */
    @Nullable
    MonitorLock findMonitorOfPinned(Thread virtualThread) {
        MonitorId id = pinnedWaiters.findMonitor(virtualThread);
        updateHooks();
        return id == null ? null : getOrCreate(id);
    }

    void startTick() {
        searchPermitCount = MAX_SEARCHED_THREADS_PER_TICK;
        pinnedWaiters.startTick();
        if (claimable.length > 0) {
            claimable = Arrays.stream(claimable)
                    .filter(MonitorLock::hasUnclaimedSamples)
                    .toArray(MonitorLock[]::new);
        }
        updateHooks();
    }

    void flush() {
        searchPermitCount = MAX_SEARCHED_THREADS_PER_TICK;
        locks.values().removeIf(lock -> !lock.isTracked());
    }

    /** Interprets the owner's id in the {@code ThreadInfo} of a blocked thread. */
    MonitorOwner toOwner(long ownerId) {
        if (ownerId < 0) {
            boolean mayBeVirtual = OWNER_CAN_BE_UNMOUNTED && context.threads().hasSeenVirtualThreads();
            return mayBeVirtual ? MonitorOwner.NONE_OR_VIRTUAL : MonitorOwner.NONE;
        }
        Thread owner = context.threads().findPlatformThread(ownerId);
        if (owner == null) {
            return MonitorOwner.UNKNOWN;
        }
        return Threads.isCarrier(owner) ? MonitorOwner.VIRTUAL : new MonitorOwner(owner);
    }

    /** Where the JVM does not name the owner, searches the threads' snapshots for it, within this tick's allowance. */
    MonitorOwner resolveOwner(MonitorLock lock, MonitorOwner reported, @Nullable Thread previousOwner) {
        if (reported.thread() != null || reported == MonitorOwner.NONE || reported == MonitorOwner.UNKNOWN) {
            return reported;
        } else if (!context.inspector().canReadMonitorsOfVirtualThreads()) {
            return MonitorOwner.UNKNOWN;
        } else if (previousOwner != null && isOwner(previousOwner, lock)) {
            return new MonitorOwner(previousOwner);
        }
        List<Thread> virtualThreads = context.threads().getVirtualThreads();
        Thread owner = searchOwner(lock, virtualThreads, false);
        if (owner == null && reported == MonitorOwner.UNREPORTED) {
            owner = searchOwner(lock, context.threads().getPlatformThreads(), false);
        }
        if (owner == null) {
            owner = searchOwner(lock, virtualThreads, true);
        }
        if (owner != null) {
            return new MonitorOwner(owner);
        }
        boolean isExhaustive = searchPermitCount >= 0 && virtualThreads.size() <= MAX_SCANNED_THREADS;
        return reported == MonitorOwner.NONE_OR_VIRTUAL && isExhaustive ? MonitorOwner.NONE : MonitorOwner.UNKNOWN;
    }

    /** Starts at a random index, so that successive ticks cover a long list. */
    private @Nullable Thread searchOwner(MonitorLock lock, List<Thread> threads, boolean isBlocked) {
        int offset = threads.isEmpty() ? 0 : random.nextInt(threads.size());
        for (int i = 0; i < Math.min(threads.size(), MAX_SCANNED_THREADS) && searchPermitCount >= 0; i++) {
            Thread thread = threads.get((offset + i) % threads.size());
            boolean isCandidate = (thread.getState() == Thread.State.BLOCKED) == isBlocked
                    && !Threads.isCarrier(thread)
                    && !Threads.isInternal(thread);
            if (isCandidate && --searchPermitCount >= 0 && isOwner(thread, lock)) {
                return thread;
            }
        }
        return null;
    }

    private boolean isOwner(Thread thread, MonitorLock lock) {
        return context.inspector().takeSnapshot(thread).ownedMonitors().containsKey(lock.monitorId);
    }

    void enableHooks(MonitorLock lock) {
        MonitorLock[] current = claimable;
        if (!Arrays.asList(current).contains(lock)) {
            MonitorLock[] extended = Arrays.copyOf(current, current.length + 1);
            extended[current.length] = lock;
            claimable = extended;
        }
        updateHooks();
    }

    /** Several threads can be here at once. Each checks again after its write, so the switch is never left wrongly off. */
    void updateHooks() {
        boolean isNeeded;
        do {
            isNeeded = areHooksNeeded();
            hookSwitch.accept(isNeeded);
        } while (isNeeded != areHooksNeeded());
    }

    private boolean areHooksNeeded() {
        for (MonitorLock lock : claimable) {
            if (lock.hasUnclaimedSamples()) {
                return true;
            }
        }
        return pinnedWaiters.isAwaitingEntry();
    }

    /** A hook calls it after the current thread has entered {@code monitor}. */
    public void recordEntry(Object monitor) {
        MonitorLock lock = findClaimable(monitor);
        if (lock != null) {
            lock.discardSamples();
        }
        if (pinnedWaiters.recordEntry(monitor) || lock != null) {
            updateHooks();
        }
    }

    /** A hook calls it before the current thread exits {@code monitor}. Returns null if the hold delayed nobody. */
    public @Nullable HoldEvent recordExit(Object monitor) {
        MonitorLock lock = findClaimable(monitor);
        if (lock == null) {
            return null;
        }
        HoldEvent event = lock.claimSamples(monitor);
        updateHooks();
        return event;
    }

    private @Nullable MonitorLock findClaimable(Object monitor) {
        for (MonitorLock lock : claimable) {
            if (lock.isClaimable(monitor)) {
                return lock;
            }
        }
        return null;
    }
}
