package dev.holdup.agent.hook;

import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.agent.sampler.HookSwitches;
import dev.holdup.agent.sampler.JvmContentionSource;
import dev.holdup.agent.sampler.ObservedWait;
import dev.holdup.agent.sampler.SignalledWaits;
import dev.holdup.agent.sampler.SynchronizerLock;
import dev.holdup.agent.sampler.SynchronizerState;
import dev.holdup.agent.sampler.Threads;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.WaitEvent;
import dev.holdup.probe.runtime.ConcurrentStack;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.ThreadRecorder;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The handler behind the bridge. It routes waits to the thread's {@link ThreadHooks}, and holds to the tracked locks. */
public final class Hooks extends HoldupBridge {
    /**
     * A recorder takes about as much heap as a parked virtual thread. Past this many, a virtual thread that parks
     * outside a lock gets none, so its wait is recorded when it ends, but not while it is open.
     */
    private static final int MAX_RECORDERS_FOR_IDLE_THREADS = 2048;

    /** Resolved in advance, since a hook must load no class. Its workers park for work. */
    private static final Class<?> SCHEDULER = ForkJoinPool.class;

    private final ProbeRuntime runtime;
    private final JvmContentionSource source;
    private final SiteDiscovery discovery;
    private long reportedFailureCount;

    public Hooks(ProbeRuntime runtime, JvmContentionSource source, SiteDiscovery discovery) {
        this.runtime = runtime;
        this.source = source;
        this.discovery = discovery;
    }

    /** Makes the bridge call this handler. */
    public void connect() throws IllegalAccessException {
        // Loading a class takes locks, and inside a hook could re-enter the hook.
        for (Class<?> host : List.of(
                ThreadHooks.class,
                HookedWait.class,
                LoopRecorder.class,
                SiteDiscovery.class,
                SynchronizerLock.class,
                SynchronizerState.class,
                SignalledWaits.class,
                ObservedWait.class,
                ConcurrentStack.class,
                Threads.class)) {
            for (Class<?> member : host.getNestMembers()) {
                MethodHandles.privateLookupIn(member, MethodHandles.lookup()).ensureInitialized(member);
            }
        }
        getThreadHooks();
        handler = this;
    }

    /** Leaves the bridge with no reference to this handler or to the program. Waits in progress end unrecorded. */
    public void disconnect() {
        handler = NO_HANDLER;
        areMonitorHooksEnabled = false;
        areMountHooksEnabled = false;
        Arrays.fill(SAMPLED_LOCKS, false);
    }

    /** Returns the switches with which the sampler enables the hooks of holders. */
    public static HookSwitches getSwitches() {
        return new HookSwitches(SAMPLED_LOCKS, isEnabled -> {
            if (areMonitorHooksEnabled != isEnabled) {
                areMonitorHooksEnabled = isEnabled;
            }
        });
    }

    /** Moves the errors that the bridge has caught to the runtime's counter. */
    public void collectFailures() {
        Throwable failure = lastFailure;
        long count = failureCount;
        if (failure != null) {
            lastFailure = null;
            runtime.failures.add(failure, count - reportedFailureCount);
            reportedFailureCount = count;
        }
    }

    private ThreadHooks getThreadHooks() {
        return getThreadHooks(runtime.getThreadRecorder());
    }

    private ThreadHooks getThreadHooks(ThreadRecorder recorder) {
        if (recorder.attachment instanceof ThreadHooks hooks) {
            return hooks;
        }
        ThreadHooks hooks = new ThreadHooks(runtime, recorder, discovery);
        recorder.attachment = hooks;
        return hooks;
    }

    private @Nullable ThreadHooks findThreadHooks(Thread thread) {
        ThreadRecorder recorder = runtime.findThreadRecorder(thread);
        return recorder != null && recorder.attachment instanceof ThreadHooks hooks ? hooks : null;
    }

    /** A wait can outlast the recording that started it, and end under a later one. */
    private @Nullable HookedWait toCurrentWait(@Nullable Object token) {
        return token instanceof HookedWait wait && wait.runtime == runtime ? wait : null;
    }

    @Override
    protected @Nullable Object startAcquire(Object lock, boolean isReacquisition) {
        return SynchronizerState.isLock(lock) ? getThreadHooks().startAcquire(lock, isReacquisition) : null;
    }

    @Override
    protected void endAcquire(Object token) {
        if (token instanceof HookedWait wait && wait.runtime == runtime && wait.hooks != null) {
            wait.hooks.endAcquire(wait);
        }
    }

    @Override
    protected @Nullable Object startPark(@Nullable Object argument, boolean isTimed) {
        Thread thread = Thread.currentThread();
        Object blocker = argument != null ? argument : LockSupport.getBlocker(thread);
        ThreadHooks hooks = findThreadHooks(thread);
        HookedWait enclosing = hooks == null ? null : hooks.startParkInWait(blocker);
        // A timed park with no blocker is a sleep. A lock's own park with no wait belongs to one from before attach.
        if (enclosing != null || (blocker == null ? isTimed : SynchronizerState.isLock(blocker))) {
            return enclosing;
        } else if (hooks != null) {
            return hooks.startOtherWait(blocker);
        } else if (Threads.isVirtual(thread) && runtime.getThreadRecorderCount() >= MAX_RECORDERS_FOR_IDLE_THREADS) {
            return HookedWait.createOtherWait(runtime, null, blocker);
        }
        return getThreadHooks().startOtherWait(blocker);
    }

    @Override
    protected void endPark(Object token) {
        if (!(token instanceof HookedWait wait) || wait.runtime != runtime) {
            return;
        }
        if (wait.isLockWait) {
            wait.endPark(runtime.clock.getNanos());
        } else if (wait.hooks != null) {
            wait.hooks.endOtherWait(wait);
        } else {
            WaitEvent event = runtime.recordUnpublishedWait(wait);
            if (event != null) {
                getThreadHooks().discoverLockName(event);
            }
        }
    }

    @Override
    protected void recordFailedTry(Object lock) {
        getThreadHooks().recordFailedTry(lock);
    }

    @Override
    protected void recordStateCasFailure() {
        ThreadHooks hooks = findThreadHooks(Thread.currentThread());
        if (hooks != null && hooks.lockWait != null) {
            hooks.lockWait.casFailureCount++;
        }
    }

    @Override
    protected void recordUnpark(Thread waiter) {
        // A condition's waiter is unparked by whichever thread unlocks last, so its wakeup is the signal.
        Object blocker = LockSupport.getBlocker(waiter);
        if (!SynchronizerState.isMutexOrCondition(blocker) && !SCHEDULER.isInstance(blocker)) {
            recordWakeup(waiter);
        }
    }

    /** A carrier wakes threads in the midst of mounting a virtual thread, where no event may be written. */
    private void recordWakeup(Thread waiter) {
        Thread thread = Thread.currentThread();
        ThreadHooks hooks = findThreadHooks(thread);
        if (!Threads.isCarrier(thread) && !(hooks == null ? Threads.isInternal(thread) : hooks.isSuppressed())) {
            runtime.recordWakeup(waiter);
        }
    }

    @Override
    protected void recordSignal(Object lock, Thread waiter) {
        recordWakeup(waiter);
        ThreadHooks hooks = findThreadHooks(waiter);
        if (hooks != null && hooks.signal == null) {
            hooks.signal = source.signalledWaits.add(lock, runtime.clock.getNanos());
        }
    }

    @Override
    protected void recordSharedAcquisition(Object lock) {
        SynchronizerLock tracked = source.synchronizers.findWithUnclaimedSamples(lock);
        if (tracked != null) {
            tracked.recordSharedAcquisition(runtime.getThreadRecorder());
        }
    }

    @Override
    protected @Nullable Object startRelease(Object lock, boolean isShared) {
        SynchronizerLock tracked = source.synchronizers.findWithUnclaimedSamples(lock);
        return tracked == null ? null : tracked.startRelease(lock, runtime.getThreadRecorder(), isShared);
    }

    @Override
    protected void endRelease(Object token, boolean isReleased) {
        SynchronizerLock.Release release = (SynchronizerLock.Release) token;
        if (isReleased) {
            getThreadHooks().recordHold(release.event);
        } else {
            release.cancel();
        }
    }

    @Override
    protected void recordMonitorEntry(Object monitor) {
        source.monitors.recordEntry(monitor);
    }

    @Override
    protected void recordMonitorExit(Object monitor) {
        HoldEvent event = source.monitors.recordExit(monitor);
        if (event != null) {
            getThreadHooks().recordHold(event);
        }
    }

    @Override
    protected @Nullable Object recordLoopStep(@Nullable Object lock, @Nullable Object token, int flags) {
        if (token instanceof LoopRecorder joined) {
            joined.countJoinedStep(lock, flags);
            return token;
        }
        HookedWait loop = toCurrentWait(token);
        if (loop != null && loop.hooks != null) {
            loop.hooks.loops.countStep(loop, flags);
            return token;
        }
        return getThreadHooks().loops.startLoop(lock, flags);
    }

    @Override
    protected void endLoop(Object token) {
        if (token instanceof HookedWait loop && loop.runtime == runtime && loop.hooks != null) {
            loop.hooks.loops.endLoop(loop);
        }
    }

    @Override
    protected void recordStandaloneStep(String site, int kind) {
        byte isRetrying = (byte) (getThreadHooks().loops.recordStandaloneStep(site, kind) ? 1 : 0);
        RETRYING_THREADS[getThreadSlot()] = isRetrying;
    }

    @Override
    protected Object startSuppression() {
        runtime.getThreadRecorder().suppressionCount++;
        return this;
    }

    @Override
    protected void endSuppression() {
        ThreadRecorder recorder = runtime.getThreadRecorder();
        recorder.suppressionCount = Math.max(0, recorder.suppressionCount - 1);
    }

    @Override
    protected void recordUnmount(Thread virtualThread) {
        if (virtualThread.getState() == Thread.State.BLOCKED) {
            if (!areMountHooksEnabled) {
                areMountHooksEnabled = true;
            }
            ThreadHooks hooks = getThreadHooks(runtime.getThreadRecorder(virtualThread));
            if (!hooks.isSuppressed()) {
                hooks.unmountedWait = source.observedWaits.startUnmountedWait(virtualThread, runtime.clock.getNanos());
            }
        }
    }

    @Override
    protected void recordMount(Thread virtualThread) {
        ThreadHooks hooks = findThreadHooks(virtualThread);
        if (hooks != null && hooks.unmountedWait != null) {
            hooks.unmountedWait.end(runtime.clock.getNanos());
            hooks.unmountedWait = null;
        }
    }
}
