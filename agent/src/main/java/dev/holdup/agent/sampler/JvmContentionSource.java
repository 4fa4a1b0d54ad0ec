package dev.holdup.agent.sampler;

import dev.holdup.agent.naming.HoldSiteIndex;
import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.ContentionSource;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.StackTable;
import dev.holdup.probe.runtime.TrackedLock;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** Gives the contention sampler the JDK's locks and monitors, and the waiters that no hook publishes. */
public final class JvmContentionSource implements ContentionSource {
    /** Younger waits are not reported as open, so they need no snapshot for it. */
    private static final long MIN_OPEN_WAIT_AGE_NANOS = 100_000_000;

    public final SynchronizerTable synchronizers;
    public final MonitorTable monitors;
    public final ObservedWaits observedWaits;
    public final SignalledWaits signalledWaits;

    private final SamplerContext context;
    private final BlockedThreadScanner blockedThreads;
    private final Consumer<Boolean> onFlush;

    /**
     * @param hookRequests receives a frame that enters a monitor whose holds are too short to sample
     * @param onFlush runs about once a second, and is told whether a chunk ends
     */
    public JvmContentionSource(
            ProbeRuntime runtime,
            StackTable stacks,
            SiteDiscovery discovery,
            HoldSiteIndex holdSites,
            Consumer<StackTraceElement> hookRequests,
            HookSwitches switches,
            Consumer<Boolean> onFlush) {
        ThreadDirectory threads = new ThreadDirectory(runtime.clock);
        context =
                new SamplerContext(runtime, stacks, new ThreadInspector(), threads, discovery, holdSites, hookRequests);
        this.onFlush = onFlush;
        synchronizers = new SynchronizerTable(context, switches.sampledLocks);
        monitors = new MonitorTable(context, switches.monitorHooks);
        observedWaits = new ObservedWaits(context, monitors, synchronizers);
        signalledWaits = new SignalledWaits(synchronizers);
        blockedThreads = new BlockedThreadScanner(context, monitors);
    }

    /** Finds the threads that are waiting already. Call it once the hooks are live, before the first tick. */
    public void adoptExistingWaits() {
        observedWaits.adoptExistingWaits(context.runtime().clock.getNanos());
    }

    @Override
    public TrackedLock getTrackedLock(Object lock) {
        return synchronizers.getOrCreate(lock);
    }

    @Override
    public void sampleWaiters(ObjLongConsumer<TrackedLock> waitTimes, long now, long intervalNanos) {
        synchronizers.startTick();
        monitors.startTick();
        signalledWaits.sample(waitTimes, now, intervalNanos);
        observedWaits.sample(waitTimes, intervalNanos);
        // Last, so that the waiters that it finds are still blocked when the owners are read.
        blockedThreads.sample(waitTimes, now, intervalNanos);
    }

    @Override
    public void collectOpenWaits(Consumer<ActiveWait> waits) {
        monitors.startTick();
        observedWaits.collectOpenWaits(waits, MIN_OPEN_WAIT_AGE_NANOS);
        blockedThreads.collectOpenWaits(waits);
    }

    @Override
    public List<StackTraceElement[]> getWaiterStacks(List<ActiveWait> waits) {
        List<StackTraceElement[]> stacks = context.inspector()
                .takeStacks(waits.stream().map(wait -> wait.thread).toList());
        Set<Object> namedLocks = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < waits.size(); i++) {
            Object lock = waits.get(i).lock;
            if (lock != null && !(lock instanceof TrackedLock) && namedLocks.add(lock)) {
                context.discovery().nameLock(waits.get(i).thread, stacks.get(i), lock);
            }
        }
        return stacks;
    }

    @Override
    public void flush(boolean isChunkEnd) {
        synchronizers.flush(isChunkEnd);
        monitors.flush();
        context.threads().releaseTerminatedThreads();
        onFlush.accept(isChunkEnd);
    }
}
