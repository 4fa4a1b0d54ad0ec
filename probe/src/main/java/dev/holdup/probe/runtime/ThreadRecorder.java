package dev.holdup.probe.runtime;

import dev.holdup.probe.event.FailedTryEvent;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.WaitEvent;
import jdk.jfr.Event;
import org.jspecify.annotations.Nullable;

/** Records one thread's waits and holds. That thread changes it; the sampler reads what it is waiting for. */
public final class ThreadRecorder implements IdentityTable.Entry {
    /** A thread rarely holds more contended locks at once. A lost entry makes a hold seem to start earlier. */
    private static final int MAX_HOLDS = 8;

    /** About one tick with one waiter. */
    private static final double BLAME_NANOS_PER_SIZE = 2_000_000;

    public final Thread thread;

    /** The agent's state for this thread. */
    public @Nullable Object attachment;

    /** While it is positive the agent ignores this thread, as it must while JFR's own code runs on it. */
    public int suppressionCount;

    final ProbeRuntime runtime;
    volatile boolean isRegistered;

    private final WaiterRegistry lockWaiters;
    private volatile @Nullable ActiveWait wait;
    private final ProbeWaitRecorder probeWaitRecorder = new ProbeWaitRecorder(this);
    private final AdaptiveEventSampler.Stratum lockWaitStratum;
    private final AdaptiveEventSampler.Stratum otherWaitStratum;
    private final AdaptiveEventSampler.Stratum stepStratum;
    private final AdaptiveEventSampler.Stratum holdStratum;
    final AdaptiveEventSampler.Stratum wakeupStratum;

    /** For each lock that was acquired while it had unclaimed samples, the latest tick at that moment. */
    private final @Nullable LockBlameTracker[] heldLocks = new LockBlameTracker[MAX_HOLDS];

    private final LockBlameTracker.@Nullable Tick[] holdStarts = new LockBlameTracker.Tick[MAX_HOLDS];
    private int oldestHoldIndex;

    ThreadRecorder(ProbeRuntime runtime, WaiterRegistry lockWaiters, Thread thread) {
        this.lockWaiters = lockWaiters;
        this.runtime = runtime;
        this.thread = thread;
        long seed = runtime.clock.getNanos() * 5;
        lockWaitStratum = new AdaptiveEventSampler.Stratum(seed);
        otherWaitStratum = new AdaptiveEventSampler.Stratum(seed + 1);
        stepStratum = new AdaptiveEventSampler.Stratum(seed + 2);
        wakeupStratum = new AdaptiveEventSampler.Stratum(seed + 4);
        holdStratum = new AdaptiveEventSampler.Stratum(seed + 3);
    }

    @Override
    public boolean hasKey(Object key) {
        return key == thread;
    }

    public ProbeWaitRecorder getProbeWaitRecorder() {
        return probeWaitRecorder;
    }

    public @Nullable ActiveWait getWait() {
        return wait;
    }

    public @Nullable ActiveWait getLockWait() {
        ActiveWait current = wait;
        return current != null && current.isLockWait ? current : null;
    }

    /** Makes a wait visible to the sampler, in place of any other. If this throws, no wait is visible. */
    public void publishWait(ActiveWait newWait) {
        wait = newWait;
        try {
            if (newWait.isLockWait) {
                lockWaiters.registerWaiter(this);
            }
        } catch (VirtualMachineError e) {
            wait = null;
            throw e;
        }
    }

    /** Hides {@code oldWait} from the sampler. It calls nothing, so it needs less stack than publishing did. */
    public void retractWait(ActiveWait oldWait) {
        if (wait == oldWait) {
            wait = null;
        }
    }

    /**
     * Records a wait that has just ended, if the event rate allows.
     *
     * @return the event, if the wait was recorded
     */
    public @Nullable WaitEvent recordWait(ActiveWait endedWait, long now) {
        float weight = endedWait.isReportedAsOpen() ? 1 : sampleWait(endedWait, now);
        return weight == 0 ? null : commitWait(endedWait.createEvent(now), weight);
    }

    private float sampleWait(ActiveWait endedWait, long now) {
        double size = ProbeRuntime.getSampleSize(endedWait, now);
        if (!endedWait.isLockWait) {
            return runtime.otherWaitSampler.sample(size, now, otherWaitStratum);
        } else if (endedWait.source == WaitEvent.FIRST_STEP || endedWait.source == WaitEvent.NEXT_STEP) {
            return runtime.stepSampler.sample(size, now, stepStratum);
        }
        return endedWait.weight * runtime.lockWaitSampler.sample(size, now, lockWaitStratum);
    }

    /** Records, if the event rate allows, that the thread found {@code lock} taken and gave up. */
    public @Nullable WaitEvent recordFailedTry(Object lock, long now) {
        float weight = runtime.lockWaitSampler.sample(1, now, lockWaitStratum);
        if (weight == 0) {
            return null;
        }
        WaitEvent event = new FailedTryEvent();
        TrackedLock.identify(lock, event);
        return commitWait(event, weight);
    }

    WaitEvent commitWait(WaitEvent event, float weight) {
        event.weight = weight;
        commit(event);
        return event;
    }

    /** Notes that the thread's hold of a lock began after the latest tick. */
    public void markHoldStart(LockBlameTracker tracker) {
        int index = findHoldIndex(tracker);
        if (index < 0) {
            index = oldestHoldIndex;
            oldestHoldIndex = (index + 1) % MAX_HOLDS;
            heldLocks[index] = tracker;
        }
        // Storing a reference costs a collector's barrier, and the tick is nearly always the same.
        LockBlameTracker.Tick latest = tracker.getLatestTick();
        if (holdStarts[index] != latest) {
            holdStarts[index] = latest;
        }
    }

    /** Returns the tick of the last {@link #markHoldStart}, or null if the hold began before any unclaimed tick. */
    public LockBlameTracker.@Nullable Tick getHoldStart(LockBlameTracker tracker) {
        int index = findHoldIndex(tracker);
        return index < 0 ? null : holdStarts[index];
    }

    private int findHoldIndex(LockBlameTracker tracker) {
        for (int i = 0; i < MAX_HOLDS; i++) {
            if (heldLocks[i] == tracker) {
                return i;
            }
        }
        return -1;
    }

    /** Commits a hold that has ended, if the event rate allows, and returns whether it did. */
    public boolean recordHold(HoldEvent event) {
        double size = 1 + event.blame / BLAME_NANOS_PER_SIZE;
        event.weight = runtime.holdSampler.sample(size, runtime.clock.getNanos(), holdStratum);
        if (event.weight > 0) {
            commit(event);
        }
        return event.weight > 0;
    }

    /** JFR's writer uses locks and is not reentrant, so the agent must ignore this thread meanwhile. */
    void commit(Event event) {
        suppressionCount++;
        try {
            runtime.sink.commit(event);
        } finally {
            suppressionCount--;
        }
    }
}
