package dev.holdup.probe.runtime;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A tick that a concurrent claim leaves behind must keep the flag set, or its holder would never claim it. */
@JCStressTest
@Outcome(
        id = {"true, true", "true, false", "false, false"},
        expect = Expect.ACCEPTABLE)
@Outcome(id = "false, true", expect = Expect.FORBIDDEN, desc = "The flag is clear with a tick unclaimed.")
@State
public class UnclaimedFlagStress {
    private final LockBlameTracker tracker = new LockBlameTracker();

    @Actor
    public void release() {
        tracker.claim();
    }

    @Actor
    public void sample() {
        tracker.addTick(1, 1, 1);
    }

    @Arbiter
    public void check(ZZ_Result result) {
        result.r1 = tracker.hasUnclaimedTicks();
        result.r2 = tracker.claim().getWaitNanos() > 0;
    }
}
