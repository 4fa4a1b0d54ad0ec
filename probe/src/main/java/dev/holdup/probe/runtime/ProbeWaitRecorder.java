package dev.holdup.probe.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Times one thread's waits for locks that use the probe API.
 *
 * <p>A wait for a hot spinlock can be shorter than the two clock reads that time it. So when waits far exceed the event
 * rate, only a random one in {@code timingStride} is timed from its start, and stands for the others. Any wait that
 * sleeps or takes many steps is timed from that point on and stands for itself, so a long wait is never lost.
 */
public final class ProbeWaitRecorder {
    /** Removes most of the cost. A larger stride would make waits that are preempted early too rare in the sample. */
    private static final int MAX_TIMING_STRIDE = 16;

    /** About this many timed waits remain for each event, among which the long ones can be preferred. */
    private static final int TIMED_WAITS_PER_EVENT = 16;

    private static final int MAX_UNTIMED_STEPS = 32;

    private final ThreadRecorder recorder;
    private @Nullable ProbedLock lock;
    private @Nullable ActiveWait timedWait;
    private boolean onRelease;
    private int depth;
    private long spinCount;
    private long casFailureCount;
    private int timingStride = 1;
    private int randomState = System.identityHashCode(this);

    ProbeWaitRecorder(ThreadRecorder recorder) {
        this.recorder = recorder;
    }

    /** Starts a wait, or joins the one in progress. */
    public void start(ProbedLock awaitedLock, boolean isRelease) {
        if (depth == 0) {
            if (lock != awaitedLock) {
                lock = awaitedLock;
            }
            onRelease = isRelease;
            spinCount = 0;
            casFailureCount = 0;
            // The generator of Numerical Recipes. Only its high bits are random.
            randomState = randomState * 1_664_525 + 1_013_904_223;
            if (((randomState >>> 24) & (timingStride - 1)) == 0) {
                startTiming(timingStride);
            }
        }
        depth++;
    }

    public void addSpin() {
        if (++spinCount + casFailureCount == MAX_UNTIMED_STEPS) {
            requireTiming();
        }
    }

    public void addCasFailure() {
        if (++casFailureCount + spinCount == MAX_UNTIMED_STEPS) {
            requireTiming();
        }
    }

    public void addSpinDelay() {
        requireTiming().spinDelayCount++;
    }

    public void startPark() {
        requireTiming().startPark(recorder.runtime.clock.getNanos());
    }

    public void endPark() {
        requireTiming().endPark(recorder.runtime.clock.getNanos());
    }

    /** Ends what the latest {@link #start} began. */
    public void end() {
        if (depth > 0 && --depth == 0 && timedWait != null) {
            endTiming(timedWait);
        }
    }

    private ActiveWait requireTiming() {
        ActiveWait wait = timedWait == null ? startTiming(1) : timedWait;
        wait.weight = 1;
        return wait;
    }

    private ActiveWait startTiming(int weight) {
        ActiveWait wait = new ActiveWait(recorder.thread, lock, true, recorder.runtime.clock.getNanos());
        wait.weight = weight;
        wait.onRelease = onRelease;
        recorder.publishWait(wait);
        timedWait = wait;
        return wait;
    }

    private void endTiming(ActiveWait wait) {
        timedWait = null;
        recorder.retractWait(wait);
        long now = recorder.runtime.clock.getNanos();
        wait.spinCount = spinCount;
        wait.casFailureCount = casFailureCount;
        recorder.recordWait(wait, now);
        double stride = 1 / (TIMED_WAITS_PER_EVENT * recorder.runtime.lockWaitSampler.getUnitProbability(now));
        timingStride = Integer.highestOneBit((int) Math.max(1, Math.min(MAX_TIMING_STRIDE, stride)));
    }
}
