package dev.holdup.agent.hook;

import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.ProbeRuntime;
import org.jspecify.annotations.Nullable;

/** A wait that a hook started. It is also the token that the instrumented method passes to the hook that ends it. */
final class HookedWait extends ActiveWait {
    /** Stands for the blocker of an untimed park that has none. */
    private static final Object NO_BLOCKER = new Object();

    final ProbeRuntime runtime;

    /** Null for a virtual thread that has no recorder. */
    final @Nullable ThreadHooks hooks;

    /** The wait follows an await. It is contention only if the lock turns out to be taken. */
    boolean isReacquisition;

    HookedWait(ProbeRuntime runtime, @Nullable ThreadHooks hooks, @Nullable Object lock, boolean isLockWait) {
        super(Thread.currentThread(), lock, isLockWait, runtime.clock.getNanos());
        this.runtime = runtime;
        this.hooks = hooks;
    }

    static HookedWait createOtherWait(ProbeRuntime runtime, @Nullable ThreadHooks hooks, @Nullable Object blocker) {
        HookedWait wait = new HookedWait(runtime, hooks, blocker == null ? NO_BLOCKER : blocker, false);
        wait.startPark(wait.startNanos);
        return wait;
    }
}
