package dev.holdup.probe;

import dev.holdup.probe.runtime.LockCounters;
import dev.holdup.probe.runtime.ProbeWaitRecorder;
import org.jspecify.annotations.Nullable;

/**
 * One contended acquisition or release, from the first failed attempt to success or giving up. All of its time that is
 * not parked counts as spinning. It belongs to the thread that started it.
 */
public final class Wait implements AutoCloseable {
    static final Wait UNRECORDED = new Wait(null, null);

    private final @Nullable ProbeWaitRecorder recorder;
    private final LockCounters.@Nullable ThreadCounts counters;

    Wait(@Nullable ProbeWaitRecorder recorder, LockCounters.@Nullable ThreadCounts counters) {
        this.recorder = recorder;
        this.counters = counters;
    }

    /** Counts one turn of a spin loop, or one repeat of an optimistic read. */
    public void spun() {
        if (recorder != null) {
            recorder.addSpin();
        }
    }

    /** Counts a compare-and-set that failed and will be tried again. */
    public void casFailed() {
        if (recorder != null) {
            recorder.addCasFailure();
        }
    }

    /** Counts a timed back-off sleep. Its time counts as spinning. */
    public void delayed() {
        if (recorder != null && counters != null) {
            recorder.addSpinDelay();
            counters.increment(LockCounters.SPIN_DELAYS);
        }
    }

    /** Says that the thread is about to sleep until it is woken. */
    public void parking() {
        if (recorder != null && counters != null) {
            recorder.startPark();
            counters.increment(LockCounters.PARKS);
        }
    }

    /** Says that the sleep is over. Closing the wait says so too. */
    public void unparked() {
        if (recorder != null) {
            recorder.endPark();
        }
    }

    /** Ends the wait. Call it exactly once. */
    @Override
    public void close() {
        if (recorder != null) {
            recorder.end();
        }
    }
}
