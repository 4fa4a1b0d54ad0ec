package dev.holdup.agent.sampler;

import dev.holdup.probe.event.BlockedEvent;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.runtime.LockBlameTracker;
import dev.holdup.probe.runtime.TrackedLock;
import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A contended monitor.
 *
 * <p>The sampler takes the owner's stack, and uses it only if that same snapshot shows the monitor as owned. A hold
 * can be too short for that. If many are, the methods that enter the monitor get hooks, and a holder claims its sample
 * as it exits. A thread that enters proves that the sampled hold has ended elsewhere, so that sample stays unknown.
 */
public final class MonitorLock extends TrackedLock {
    /** Hooks are requested once more than one in this many samples has had no stack. */
    private static final int SAMPLES_PER_TOLERATED_MISS = 30;

    /** One in this many new waiters has its stack taken to look for re-entries after {@code Object.wait}. */
    private static final int WAITERS_PER_INSPECTION = 32;

    private static final int MAX_KNOWN_SITES = 16;
    private static final long BLOCKED_EVENT_INTERVAL_NANOS = 50_000_000;

    final MonitorId monitorId;
    private final MonitorTable table;
    private final SamplerContext context;
    private final HolderObserver observer;
    private final LockBlameTracker tracker = new LockBlameTracker();
    private final Set<StackTraceElement> knownSites = new HashSet<>();
    private volatile WeakReference<@Nullable Object> monitor = new WeakReference<>(null);

    /** The only thread that may claim the unclaimed samples, or null if the owner is unknown. */
    private volatile @Nullable Thread sampledOwner;

    private volatile boolean isClaimedByHooks;
    private @Nullable Thread platformWaiter;
    private boolean hasMissedLastSample;
    private boolean hasReentries;
    private int heldSampleCount;
    private int missCount;
    private int waiterCount;
    private long nextBlockedEventNanos;

    MonitorLock(MonitorId monitorId, MonitorTable table, SamplerContext context) {
        super(monitorId.className(), monitorId.identityHash());
        this.monitorId = monitorId;
        this.table = table;
        this.context = context;
        observer = new HolderObserver(context);
        nextBlockedEventNanos = context.runtime().clock.getNanos();
    }

    @Override
    protected boolean hasUnclaimedSamples() {
        return tracker.hasUnclaimedTicks();
    }

    @Override
    protected void stopTracking() {
        tracker.claim();
    }

    @Override
    protected @Nullable Thread findOwner() {
        return readOwner().thread();
    }

    /** Notes a platform thread that is blocked on this monitor, through which the JVM tells the owner. */
    void setPlatformWaiter(Thread waiter) {
        platformWaiter = waiter;
    }

    /** Reads the owner as late as possible, since a short hold can end before its sample is published. */
    private MonitorOwner readOwner() {
        Thread waiter = platformWaiter;
        platformWaiter = null;
        if (waiter == null) {
            return table.resolveOwner(this, MonitorOwner.UNREPORTED, sampledOwner);
        }
        ThreadInfo info = context.inspector().getInfo(waiter);
        LockInfo awaited = info == null ? null : info.getLockInfo();
        if (info == null || awaited == null || awaited.getIdentityHashCode() != id) {
            // The waiter has just acquired the monitor, which is how a handoff ends.
            return MonitorOwner.NONE;
        }
        return table.resolveOwner(this, table.toOwner(info.getLockOwnerId()), sampledOwner);
    }

    @Override
    protected void sample(long now, long intervalNanos, long waitNanos) {
        MonitorOwner owner = waitNanos == 0 ? MonitorOwner.NONE : readOwner();
        Thread thread = owner.thread();
        if (tracker.hasUnclaimedTicks()) {
            isClaimedByHooks = false;
            if (owner == MonitorOwner.NONE || thread != sampledOwner || (thread != null && hasMissedLastSample)) {
                tracker.claim();
            }
        }
        if (owner == MonitorOwner.NONE) {
            addHandoff(waitNanos);
            observer.observe(null, now);
            return;
        }
        sampledOwner = thread;
        tracker.addTick(now, intervalNanos, waitNanos);
        table.enableHooks(this);
        observer.observe(thread, now);
        hasMissedLastSample = !isClaimedByHooks && (thread == null || !sampleOwner(thread));
        heldSampleCount++;
        missCount += hasMissedLastSample ? 1 : 0;
        if (hasMissedLastSample && needsHooks()) {
            knownSites.forEach(context.hookRequests());
        }
    }

    private boolean sampleOwner(Thread owner) {
        ThreadSnapshot stack = observer.getSnapshot(owner);
        Integer depth = stack.ownedMonitors().get(monitorId);
        if (depth == null) {
            return false;
        }
        if (depth >= 0 && depth < stack.frames().length) {
            addKnownSite(stack.frames()[depth]);
        }
        LockBlameTracker.Range range = tracker.claim();
        table.updateHooks();
        observer.commitSample(this, owner, stack, depth, range.getWaitNanos(), range.getContendedNanos());
        return true;
    }

    private boolean needsHooks() {
        return missCount * SAMPLES_PER_TOLERATED_MISS > heldSampleCount;
    }

    /** Notes a frame that enters this monitor. */
    void addKnownSite(StackTraceElement frame) {
        if (knownSites.size() < MAX_KNOWN_SITES) {
            knownSites.add(frame);
        }
    }

    /** Whether the stack of a platform thread that has just been found blocked is worth its cost. */
    boolean shouldInspectWaiter() {
        boolean isLookingForSites = hasMissedLastSample && needsHooks();
        return waiterCount++ % WAITERS_PER_INSPECTION == 0 || hasReentries || isLookingForSites;
    }

    void setHasReentries() {
        hasReentries = true;
    }

    /** Ties the JDK's event for the wait of {@code waiter}, which has only an address, to this monitor's identity. */
    void commitBlockedEvent(Thread waiter, long now) {
        if (now - nextBlockedEventNanos >= 0) {
            nextBlockedEventNanos = now + BLOCKED_EVENT_INTERVAL_NANOS;
            BlockedEvent event = new BlockedEvent();
            event.waiter = waiter;
            event.lock = id;
            context.runtime().sink.commit(event);
        }
    }

    /** A hook calls it. Whether the current thread may have held {@code candidate} at an unclaimed tick. */
    boolean isClaimable(Object candidate) {
        Thread owner = sampledOwner;
        if (!tracker.hasUnclaimedTicks() || (owner != null && owner != Thread.currentThread())) {
            return false;
        }
        Object known = monitor.get();
        if (known != null) {
            return known == candidate;
        }
        // Before JDK 23, hashing a locked object inflates its monitor, so that is the last test.
        if (!candidate.getClass().getName().equals(monitorId.className()) || System.identityHashCode(candidate) != id) {
            return false;
        }
        monitor = new WeakReference<>(candidate);
        return true;
    }

    /** A hook calls it as the current thread enters the monitor. */
    void discardSamples() {
        tracker.claim();
    }

    /** A hook calls it as the current thread exits the monitor. Returns null if the sampler claimed first. */
    @Nullable
    HoldEvent claimSamples(Object heldMonitor) {
        LockBlameTracker.Range range = tracker.claim();
        if (range.getWaitNanos() == 0) {
            return null;
        }
        isClaimedByHooks = true;
        HoldEvent event =
                range.createHoldEvent(this, false, context.runtime().clock.getNanos());
        event.lockClass = heldMonitor.getClass();
        event.monitorClass = null;
        observer.describeState(Thread.currentThread(), event);
        return event;
    }
}
