package dev.holdup.agent.sampler;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the monitor that blocks a virtual thread on its carrier.
 *
 * <p>Before JDK 25 the JVM does not say which it is. The blocked method then gets hooks, the waiter reports the monitor
 * as it enters, and later waiters at the same line are counted for that monitor. This only decides when the monitor is
 * sampled: the wait itself is the JDK's event, and the holder reports itself.
 */
final class PinnedWaiters {
    private static final int MAX_SITES = 1024;

    /** A thread that was seen blocked at {@code site}. */
    private static final class PendingEntry {
        final Thread thread;
        final StackTraceElement site;
        volatile @Nullable String className;
        int identityHash;

        PendingEntry(Thread thread, StackTraceElement site) {
            this.thread = thread;
            this.site = site;
        }
    }

    private final SamplerContext context;
    private final Map<StackTraceElement, MonitorId> monitorsBySite = new HashMap<>();
    private volatile @Nullable PendingEntry pending;

    PinnedWaiters(SamplerContext context) {
        this.context = context;
    }

    void startTick() {
        PendingEntry entry = pending;
        String className = entry == null ? null : entry.className;
        if (entry != null && className != null) {
            if (monitorsBySite.size() >= MAX_SITES) {
                monitorsBySite.clear();
            }
            monitorsBySite.put(entry.site, new MonitorId(className, entry.identityHash));
        }
        if (entry != null && (className != null || entry.thread.getState() != Thread.State.BLOCKED)) {
            pending = null;
        }
    }

    @Nullable
    MonitorId findMonitor(Thread virtualThread) {
        ThreadSnapshot stack = context.inspector().takeSnapshot(virtualThread);
        if (context.inspector().canReadMonitorsOfVirtualThreads()) {
            return stack.blockedOn();
        } else if (stack.frames().length == 0 || virtualThread.getState() != Thread.State.BLOCKED) {
            return null;
        }
        StackTraceElement site = stack.frames()[0];
        context.hookRequests().accept(site);
        if (pending == null) {
            pending = new PendingEntry(virtualThread, site);
        }
        return monitorsBySite.get(site);
    }

    boolean isAwaitingEntry() {
        PendingEntry entry = pending;
        return entry != null && entry.className == null;
    }

    /** A hook calls it. Returns whether the current thread is the one whose entry was awaited. */
    boolean recordEntry(Object monitor) {
        PendingEntry entry = pending;
        if (entry == null || entry.thread != Thread.currentThread() || entry.className != null) {
            return false;
        }
        entry.identityHash = System.identityHashCode(monitor);
        entry.className = monitor.getClass().getName();
        return true;
    }
}
