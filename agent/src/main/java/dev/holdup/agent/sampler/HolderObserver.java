package dev.holdup.agent.sampler;

import dev.holdup.agent.naming.HoldSiteIndex;
import dev.holdup.probe.event.HolderEvent;
import dev.holdup.probe.event.OwnerSampleEvent;
import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.StackTable;
import dev.holdup.probe.runtime.ThreadRecorder;
import dev.holdup.probe.runtime.TrackedLock;
import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Observes the successive holders of one lock: their state at each tick, and their stack on request. */
final class HolderObserver {
    /**
     * A holder at one tick.
     *
     * @param state a constant of {@link HolderEvent}, or null if it could not be observed
     * @param cpuNanos the CPU time of the holder or its carrier, or -1
     */
    private record Observation(Thread holder, @Nullable String state, int blocker, long cpuNanos, long timeNanos) {}

    private final SamplerContext context;
    private volatile @Nullable Observation latest;
    private @Nullable ThreadSnapshot snapshot;

    HolderObserver(SamplerContext context) {
        this.context = context;
    }

    /** Reads the state of {@code holder}, or forgets the previous holder if it is null. No thread is stopped. */
    void observe(@Nullable Thread holder, long now) {
        Observation previous = latest;
        if (previous != null && previous.holder != holder) {
            previous = null;
        }
        Observation current = holder == null ? null : createObservation(holder, previous, now);
        // A platform thread that has not run since its snapshot has the same stack and the same monitors.
        if (previous == null
                || current == null
                || current.cpuNanos < 0
                || current.cpuNanos != previous.cpuNanos
                || Threads.isVirtual(current.holder)) {
            snapshot = null;
        }
        latest = current;
    }

    private Observation createObservation(Thread holder, @Nullable Observation previous, long now) {
        Thread platformThread = Threads.getPlatformThread(holder);
        long cpuNanos = platformThread == null ? -1 : context.inspector().getCpuNanos(platformThread);
        ThreadRecorder recorder = context.runtime().findThreadRecorder(holder);
        ActiveWait wait = recorder == null ? null : recorder.getLockWait();
        if (wait != null) {
            return new Observation(holder, HolderEvent.WAITING, System.identityHashCode(wait.lock), cpuNanos, now);
        }
        Thread.State threadState = holder.getState();
        String state = switch (threadState) {
            case NEW, TERMINATED -> HolderEvent.TERMINATED;
            case BLOCKED -> HolderEvent.WAITING;
            case WAITING -> HolderEvent.SLEEPING;
            case TIMED_WAITING -> Threads.isTimeoutOverdue(holder) ? HolderEvent.UNMOUNTED : HolderEvent.SLEEPING;
            case RUNNABLE ->
                platformThread == null
                        ? HolderEvent.UNMOUNTED
                        : classifyRunnable(platformThread, cpuNanos, previous, now);
        };
        // A wait that began before the hooks existed is not published.
        Object parkBlocker = LockSupport.getBlocker(holder);
        if (parkBlocker != null && SynchronizerState.isLock(parkBlocker)) {
            return new Observation(holder, HolderEvent.WAITING, System.identityHashCode(parkBlocker), cpuNanos, now);
        }
        int blocker = threadState == Thread.State.BLOCKED ? findBlockingMonitor(holder) : 0;
        return new Observation(holder, state, blocker, cpuNanos, now);
    }

    /**
     * A CPU clock that advances between two reads proves that the thread runs. One that stands still proves less, since
     * the sampler may have displaced the thread, so it is confirmed by the CPU time since the previous tick.
     */
    private @Nullable String classifyRunnable(Thread thread, long cpuNanos, @Nullable Observation previous, long now) {
        if (cpuNanos < 0) {
            return null;
        } else if (context.inspector().getCpuNanos(thread) > cpuNanos) {
            return HolderEvent.RUNNING;
        } else if (previous == null || previous.cpuNanos < 0) {
            return null;
        } else if (2 * (cpuNanos - previous.cpuNanos) >= now - previous.timeNanos) {
            return HolderEvent.RUNNING;
        }
        ThreadInfo info = context.inspector().getInfo(thread);
        return info != null && info.isInNative() ? HolderEvent.SLEEPING : HolderEvent.RUNNABLE;
    }

    private int findBlockingMonitor(Thread holder) {
        if (Threads.isVirtual(holder)) {
            MonitorId monitor = context.inspector().takeSnapshot(holder).blockedOn();
            return monitor == null ? 0 : monitor.identityHash();
        }
        ThreadInfo info = context.inspector().getInfo(holder);
        LockInfo monitor = info == null ? null : info.getLockInfo();
        return monitor == null ? 0 : monitor.getIdentityHashCode();
    }

    /** Returns the stack of the holder that was just observed. */
    ThreadSnapshot getSnapshot(Thread holder) {
        if (snapshot == null) {
            snapshot = context.inspector().takeSnapshot(holder);
        }
        return snapshot;
    }

    /** Copies the latest state to {@code event} if it was observed of {@code holder}. A hook can call it. */
    void describeState(Thread holder, HolderEvent event) {
        Observation observation = latest;
        if (observation != null && observation.holder == holder) {
            event.state = observation.state;
            event.blocker = observation.blocker;
        }
    }

    /** Commits the stack of {@code holder} for {@code waitNanos} of wait time, during {@code heldNanos} of its hold. */
    void commitSample(
            TrackedLock lock, Thread holder, ThreadSnapshot stack, int holderDepth, long waitNanos, long heldNanos) {
        if (waitNanos > 0) {
            OwnerSampleEvent event = new OwnerSampleEvent();
            lock.identifyAsSampled(event);
            describeState(holder, event);
            event.holder = holder;
            event.stack = context.stacks().intern(stack.text());
            event.holderDepth = holderDepth < StackTable.MAX_FRAMES ? holderDepth : HoldSiteIndex.UNKNOWN_DEPTH;
            event.blame = waitNanos;
            event.held = heldNanos;
            context.runtime().sink.commit(event);
        }
    }
}
