package dev.holdup.probe.runtime;

import dev.holdup.probe.event.ContentionEvent;
import dev.holdup.probe.event.LockEvent;
import dev.holdup.probe.event.SampledLockEvent;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A lock that is, or recently was, contended: its identity, and the totals of its samples. */
public abstract class TrackedLock {
    public final int id;
    private final @Nullable Class<?> lockClass;
    private final @Nullable String monitorClassName;
    private final int nameKey;

    /** The sampler's bookkeeping. */
    boolean isTracked;

    long pendingWaitNanos;
    long lastContendedNanos;
    long periodStartNanos;
    int sampleCount;
    long sampledWaitNanos;

    private final AtomicLong handoffNanos = new AtomicLong();
    private final AtomicLong heldNanos = new AtomicLong();
    private final AtomicLong freeNanos = new AtomicLong();

    protected TrackedLock(Class<?> lockClass, int id, int nameKey) {
        this.lockClass = lockClass;
        this.id = id;
        this.nameKey = nameKey;
        monitorClassName = null;
    }

    /** The JVM identifies a monitor by class name and identity hash only. */
    protected TrackedLock(String monitorClassName, int id) {
        this.monitorClassName = monitorClassName;
        this.id = id;
        lockClass = null;
        nameKey = 0;
    }

    public final boolean isTracked() {
        return isTracked;
    }

    /** Attributes one tick, at which the waiters accounted for {@code waitNanos}, to a holder or to handoff. */
    protected abstract void sample(long now, long intervalNanos, long waitNanos);

    /** Whether a holder has yet to claim samples, which it still does if the waiters have given up. */
    protected abstract boolean hasUnclaimedSamples();

    /** Discards the unclaimed samples, which become unknown. */
    protected abstract void stopTracking();

    /** Returns the exclusive owner, if the lock knows it. */
    protected @Nullable Thread findOwner() {
        return null;
    }

    protected final void addHeldTime(long nanos) {
        heldNanos.addAndGet(nanos);
    }

    protected final void addFreeTime(long nanos) {
        freeNanos.addAndGet(nanos);
    }

    protected final void addHandoff(long waitNanos) {
        handoffNanos.addAndGet(waitNanos);
    }

    /** Sets the fields of {@code event} that identify {@code lock}, which is a tracked lock or any other object. */
    static void identify(@Nullable Object lock, LockEvent event) {
        if (lock instanceof TrackedLock tracked) {
            event.lockClass = tracked.lockClass;
            event.lock = tracked.id;
            event.nameKey = tracked.nameKey;
        } else if (lock != null) {
            event.lockClass = lock.getClass();
            event.lock = System.identityHashCode(lock);
        }
    }

    public final void identifyAsSampled(SampledLockEvent event) {
        identify(this, event);
        event.monitor = monitorClassName != null;
        event.monitorClass = monitorClassName;
    }

    /** Commits the totals since the previous call, and resets them. */
    final void commitTotals(EventSink sink, long now) {
        ContentionEvent event = new ContentionEvent();
        identifyAsSampled(event);
        event.period = now - periodStartNanos;
        event.samples = sampleCount;
        event.sampledWait = sampledWaitNanos;
        event.handoff = handoffNanos.getAndSet(0);
        event.held = heldNanos.getAndSet(0);
        event.free = freeNanos.getAndSet(0);
        periodStartNanos = now;
        sampleCount = 0;
        sampledWaitNanos = 0;
        if (event.samples > 0 || event.handoff + event.held + event.free > 0) {
            sink.commit(event);
        }
    }
}
