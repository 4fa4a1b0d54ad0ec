package dev.holdup.agent.sampler;

import java.util.function.Consumer;

/** What the inlined part of a holder's hook tests, so that it calls the agent only while there is a sample to claim. */
public final class HookSwitches {
    /** Indexed by the low bits of a synchronizer's identity hash. Its length is a power of two. */
    final boolean[] sampledLocks;

    /** Is told whether any monitor has a sample to claim. */
    final Consumer<Boolean> monitorHooks;

    public HookSwitches(boolean[] sampledLocks, Consumer<Boolean> monitorHooks) {
        this.sampledLocks = sampledLocks;
        this.monitorHooks = monitorHooks;
    }
}
