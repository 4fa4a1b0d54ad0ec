package dev.holdup.agent.hook;

import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.probe.event.WaitEvent;
import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.ProbeRuntime;
import org.jspecify.annotations.Nullable;

/**
 * Records one thread's spin loops and CAS retries.
 *
 * <p>A loop that starts inside another wait is part of that wait. Its token is this object; any other loop's token is
 * its own wait.
 */
final class LoopRecorder {
    /** A standalone CAS that comes later than this after a failed one starts another operation. */
    private static final long MAX_RETRY_GAP_NANOS = 1_000_000;

    /** Between standalone spin hints there is only a test. Anything longer may be work between two waits. */
    private static final long MAX_SPIN_GAP_NANOS = 5_000;

    /** A loop that takes this many steps, or sleeps, could be stuck, so the sampler is told of it. */
    private static final int STEPS_OF_A_LONG_LOOP = 1024;

    private final ProbeRuntime runtime;
    private final ThreadHooks hooks;

    private @Nullable HookedWait loop;
    private int loopFlags;
    private int stepCount;
    private boolean isAboutToPark;

    /** Reused, since a standalone step can be as short as an allocation. */
    private @Nullable ActiveWait step;

    /** The site of the last standalone step, if more may follow. Sites are constants, and so compare by identity. */
    private @Nullable String stepSite;

    private long stepNanos;

    LoopRecorder(ProbeRuntime runtime, ThreadHooks hooks) {
        this.runtime = runtime;
        this.hooks = hooks;
    }

    boolean isInLoop() {
        return loop != null;
    }

    /**
     * Counts a loop's first step, and returns its token.
     *
     * @param lock the synchronizer whose state the loop changes, if it is such a loop
     */
    @Nullable
    Object startLoop(@Nullable Object lock, int flags) {
        if (hooks.isSuppressed()) {
            return null;
        } else if (getEnclosingWait() != null) {
            countJoinedStep(lock, flags);
            return this;
        }
        HookedWait wait = new HookedWait(runtime, hooks, lock, true);
        boolean spins = (flags & HoldupBridge.LOOP_SPINS) != 0;
        wait.source = lock != null ? WaitEvent.LOCK : spins ? WaitEvent.SPIN_LOOP : WaitEvent.CAS_LOOP;
        wait.onRelease = (flags & HoldupBridge.LOOP_ON_RELEASE) != 0;
        loopFlags = flags;
        stepCount = 0;
        countStep(wait, flags);
        loop = wait;
        return wait;
    }

    void countStep(HookedWait wait, int flags) {
        int kind = flags & HoldupBridge.STEP_MASK;
        count(kind, wait);
        boolean mayBeStuck = ++stepCount % STEPS_OF_A_LONG_LOOP == 0 || kind > HoldupBridge.STEP_SPIN;
        if (mayBeStuck && hooks.recorder.getWait() == null) {
            hooks.recorder.publishWait(wait);
        }
    }

    void countJoinedStep(@Nullable Object lock, int flags) {
        HookedWait enclosing = getEnclosingWait();
        // In a synchronizer's slow path, the hook on its state word has counted this failure.
        if (enclosing != null && (lock == null || enclosing != hooks.lockWait)) {
            count(flags & HoldupBridge.STEP_MASK, enclosing);
        }
    }

    private @Nullable HookedWait getEnclosingWait() {
        return hooks.lockWait != null ? hooks.lockWait : loop;
    }

    private void count(int kind, ActiveWait wait) {
        switch (kind) {
            case HoldupBridge.STEP_CAS_FAILURE -> wait.casFailureCount++;
            case HoldupBridge.STEP_SPIN -> wait.spinCount++;
            case HoldupBridge.STEP_SLEEP -> wait.spinDelayCount++;
            case HoldupBridge.STEP_PARK -> isAboutToPark = wait != hooks.lockWait;
            default -> {}
        }
    }

    /** Returns the loop if the park that starts now is one of its steps. */
    @Nullable
    HookedWait takeParkingLoop() {
        boolean isStep = isAboutToPark;
        isAboutToPark = false;
        return isStep ? loop : null;
    }

    /** Removes from the loop's time a lock wait that took place inside it. */
    void excludeFromLoop(long nanos) {
        if (loop != null) {
            loop.startNanos += nanos;
        }
    }

    void endLoop(HookedWait wait) {
        loop = null;
        isAboutToPark = false;
        hooks.recorder.retractWait(wait);
        WaitEvent event = hooks.recorder.recordWait(wait, runtime.clock.getNanos());
        if (wait.lock != null) {
            hooks.discoverLockName(event);
        } else if (event != null && loopFlags >= HoldupBridge.LOOP_FIRST_KEY) {
            hooks.discover(SiteDiscovery.Goal.LOCK_NAME, loopFlags, null, null, event.waited);
        }
    }

    /**
     * Records a step whose loop, if there is one, is in a caller. Nothing shows when that loop ends, so each step is an
     * event of its own, with the time since the one before.
     *
     * @return whether a CAS is now being retried
     */
    boolean recordStandaloneStep(String site, int kind) {
        if (hooks.isSuppressed()) {
            return false;
        }
        HookedWait enclosing = getEnclosingWait();
        if (enclosing != null) {
            count(kind, enclosing);
            return false;
        }
        boolean isHint = kind == HoldupBridge.STEP_SPIN;
        long now = runtime.clock.getNanos();
        boolean continues = site == stepSite && now - stepNanos < (isHint ? MAX_SPIN_GAP_NANOS : MAX_RETRY_GAP_NANOS);
        stepSite = kind == HoldupBridge.STEP_CAS_SUCCESS ? null : site;
        if (continues || stepSite != null) {
            ActiveWait wait = resetStep(continues ? stepNanos : now);
            wait.source = continues ? WaitEvent.NEXT_STEP : WaitEvent.FIRST_STEP;
            count(kind, wait);
            stepNanos = now;
            if (hooks.recorder.recordWait(wait, now) != null) {
                SiteDiscovery.Goal goal = isHint ? SiteDiscovery.Goal.SPIN_LOOP : SiteDiscovery.Goal.CAS_LOOP;
                hooks.discover(goal, site.hashCode(), null, site, 0);
                // Recording is not spinning, and must not break the chain.
                stepNanos = isHint ? runtime.clock.getNanos() : now;
            }
        }
        return kind == HoldupBridge.STEP_CAS_FAILURE;
    }

    private ActiveWait resetStep(long startNanos) {
        if (step == null) {
            step = new ActiveWait(hooks.recorder.thread, null, true, startNanos);
        }
        step.startNanos = startNanos;
        step.spinCount = 0;
        step.casFailureCount = 0;
        return step;
    }
}
