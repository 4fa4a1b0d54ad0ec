package dev.holdup.probe;

import dev.holdup.probe.runtime.LockCounters;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.ProbeWaitRecorder;
import dev.holdup.probe.runtime.ProbedLock;
import dev.holdup.probe.runtime.RecordingSwitch;
import java.util.Locale;

/**
 * Reports what happens at one lock. While no recording runs, each call only reads a flag.
 *
 * <pre>{@code
 * void lock() {
 *     if (!tryLock()) {
 *         lockSlowly();
 *     }
 *     probe.acquired(Mode.EXCLUSIVE);
 * }
 *
 * private void lockSlowly() {
 *     try (Wait wait = probe.waitToAcquire()) {
 *         do {
 *             Thread.onSpinWait();
 *             wait.spun();
 *         } while (!tryLock());
 *     }
 * }
 * }</pre>
 *
 * <p>Counting and timing write only to the calling thread's own memory, so a read-only path stays read-only.
 */
public final class LockProbe {
    /** How a report describes the lock. */
    public enum Kind {
        /** Waiters can sleep until they are woken. */
        LOCK,
        /** Permits, for which waiters can sleep. */
        SEMAPHORE,
        /** Waiters spin, perhaps with back-off. */
        SPIN,
        /** A retry loop that nobody holds. */
        CAS
    }

    /** Whether others can hold the lock at the same time. */
    public enum Mode {
        SHARED,
        EXCLUSIVE
    }

    private final ProbedLock lock;
    private final LockCounters counters;

    private LockProbe(Class<?> lockType, String name, Kind kind) {
        int id = System.identityHashCode(this);
        counters = LockCounters.of(lockType, name, kind.name().toLowerCase(Locale.ROOT), id);
        lock = new ProbedLock(lockType, id, counters.getNameKey());
    }

    /**
     * Makes the probe of one lock instance.
     *
     * @param lockType the class that implements the lock; its frames are skipped to find the call site
     * @param name such as {@code Journal.lock}; instances with one name share a row of the report
     * @param kind how a report describes the lock
     * @return a probe that any thread may use
     */
    public static LockProbe of(Class<?> lockType, String name, Kind kind) {
        RecordingSwitch.install();
        return new LockProbe(lockType, name, kind);
    }

    /**
     * Starts a wait, after the first attempt to acquire has failed. Give it a method of its own: profiler samples in
     * that method count as waiting. A wait that starts within another on the same thread becomes part of that one.
     *
     * @return the wait, to be closed by this thread on success or giving up
     */
    public Wait waitToAcquire() {
        return startWait(false);
    }

    /**
     * Starts a wait, as {@link #waitToAcquire} does, in a release that has to spin or retry.
     *
     * @return the wait, to be closed by this thread
     */
    public Wait waitToRelease() {
        return startWait(true);
    }

    private Wait startWait(boolean onRelease) {
        ProbeRuntime runtime = RecordingSwitch.getRuntime();
        if (runtime == null) {
            return Wait.UNRECORDED;
        }
        ProbeWaitRecorder recorder = runtime.getThreadRecorder().getProbeWaitRecorder();
        recorder.start(lock, onRelease);
        return new Wait(recorder, counters.getThreadCountsForWait());
    }

    /**
     * Counts an acquisition and starts a hold. Call it each time, with or without a wait.
     *
     * @param mode how the lock is now held
     */
    public void acquired(Mode mode) {
        counted(mode);
        held();
    }

    /**
     * Counts an acquisition without starting a hold, as for an optimistic read or an atomic update, which nobody waits
     * for.
     *
     * @param mode which count to add to
     */
    public void counted(Mode mode) {
        if (RecordingSwitch.getRuntime() != null) {
            counters.getThreadCounts().increment(mode == Mode.SHARED ? LockCounters.SHARED : LockCounters.EXCLUSIVE);
        }
    }

    /**
     * Starts a hold without counting an acquisition, as for a spinlock that guards the lock's own state, or for a
     * conditional acquire that the lock's counters leave out.
     */
    public void held() {
        ProbeRuntime runtime = lock.hasUnclaimedSamples() ? RecordingSwitch.getRuntime() : null;
        if (runtime != null) {
            lock.recordAcquisition(runtime.getThreadRecorder());
        }
    }

    /**
     * Ends a hold, and charges the waiting that went on meanwhile to the caller's stack. Call it just after the lock
     * is free, so that recording does not lengthen the hold.
     *
     * @param mode how the lock was held
     */
    public void released(Mode mode) {
        ProbeRuntime runtime = lock.hasUnclaimedSamples() ? RecordingSwitch.getRuntime() : null;
        if (runtime != null) {
            lock.recordRelease(runtime.getThreadRecorder(), mode == Mode.SHARED);
        }
    }
}
