package dev.holdup.probe.runtime;

import dev.holdup.probe.event.CasRetryEvent;
import dev.holdup.probe.event.OtherWaitEvent;
import dev.holdup.probe.event.ParkEvent;
import dev.holdup.probe.event.SpinEvent;
import dev.holdup.probe.event.WaitEvent;
import org.jspecify.annotations.Nullable;

/** A wait in progress. The waiting thread updates its counts; the sampler reads what it waits for, and since when. */
public class ActiveWait {
    public final Thread thread;

    /** A {@link TrackedLock}, a synchronizer or a park's blocker. Null for a loop, or if it is not known yet. */
    public volatile @Nullable Object lock;

    /** False for a park outside any lock. */
    public final boolean isLockWait;

    /** One of the constants of {@link WaitEvent}. */
    public byte source = WaitEvent.LOCK;

    public boolean onRelease;
    public long startNanos;
    public long spinCount;
    public long casFailureCount;
    public int spinDelayCount;
    public int parkCount;
    public int failedTryCount;

    /** How many waits this one stands for, where only some are timed. */
    int weight = 1;

    /** Set once the wait has been reported as open, after which its end must be recorded. */
    volatile OpenWaitReporter.@Nullable Report openReport;

    private boolean isParked;

    /** While {@code isParked}, this is offset by minus the time at which the park began. */
    private long parkedNanos;

    public ActiveWait(Thread thread, @Nullable Object lock, boolean isLockWait, long startNanos) {
        this.thread = thread;
        this.lock = lock;
        this.isLockWait = isLockWait;
        this.startNanos = startNanos;
    }

    public final void startPark(long now) {
        endPark(now);
        parkCount++;
        isParked = true;
        parkedNanos -= now;
    }

    public final void endPark(long now) {
        if (isParked) {
            isParked = false;
            parkedNanos += now;
        }
    }

    public final boolean isReportedAsOpen() {
        return openReport != null;
    }

    /** Returns the formatted stack with which the wait was reported as open, or null. */
    public final @Nullable String getReportedStack() {
        OpenWaitReporter.Report report = openReport;
        return report == null ? null : report.stack();
    }

    /** Whether the thread is still in this wait. */
    protected boolean isOpen(ProbeRuntime runtime) {
        ThreadRecorder recorder = runtime.findThreadRecorder(thread);
        return recorder != null && recorder.getWait() == this;
    }

    /** Creates an event of the type that names the most expensive form that the wait took. */
    final WaitEvent createEvent(long now) {
        endPark(now);
        WaitEvent event;
        if (!isLockWait) {
            event = new OtherWaitEvent();
        } else if (parkCount > 0) {
            event = new ParkEvent();
        } else {
            event = casFailureCount > 0 && spinCount == 0 && spinDelayCount == 0
                    ? new CasRetryEvent()
                    : new SpinEvent();
        }
        TrackedLock.identify(lock, event);
        event.source = source;
        event.onRelease = onRelease;
        event.waited = now - startNanos;
        event.parked = parkedNanos;
        event.spins = spinCount;
        event.casFailures = casFailureCount;
        event.spinDelays = spinDelayCount;
        event.parks = parkCount;
        event.failedTries = failedTryCount;
        return event;
    }
}
