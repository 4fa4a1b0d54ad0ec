package dev.holdup.probe.runtime;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** A registered thread starts a wait while the sampler removes idle threads. */
@JCStressTest
@Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "The waiter is registered once.")
@Outcome(expect = Expect.FORBIDDEN, desc = "The waiter is lost, or counted twice.")
@State
public class WaiterRegistryStress {
    /** A runtime is too large to create for each trial, so its own registry takes no part. */
    private static final ProbeRuntime RUNTIME = new ProbeRuntime(() -> 0, event -> {});

    private final WaiterRegistry registry = new WaiterRegistry();
    private final ThreadRecorder recorder = new ThreadRecorder(RUNTIME, registry, Thread.currentThread());
    private final ActiveWait wait = new ActiveWait(recorder.thread, null, true, 0);

    public WaiterRegistryStress() {
        registry.registerWaiter(recorder);
    }

    @Actor
    public void startWait() {
        recorder.publishWait(wait);
    }

    @Actor
    public void removeIdleWaiters() {
        registry.removeIdleWaiters();
    }

    @Arbiter
    public void countWaiters(I_Result result) {
        result.r1 = registry.getWaiters().size();
    }
}
