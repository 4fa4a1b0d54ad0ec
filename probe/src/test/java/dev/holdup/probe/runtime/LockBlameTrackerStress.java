package dev.holdup.probe.runtime;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** The sampler adds a tick while a holder claims, and then claims what is left. */
@JCStressTest
@Outcome(
        id = {"0, 11", "1, 10", "11, 0"},
        expect = Expect.ACCEPTABLE,
        desc = "Each tick is claimed once.")
@Outcome(expect = Expect.FORBIDDEN, desc = "A tick is lost, or claimed twice.")
@State
public class LockBlameTrackerStress {
    private final LockBlameTracker tracker = new LockBlameTracker();

    public LockBlameTrackerStress() {
        tracker.addTick(1, 1, 1);
    }

    @Actor
    public void release(JJ_Result result) {
        result.r1 = tracker.hasUnclaimedTicks() ? tracker.claim().getWaitNanos() : 0;
    }

    @Actor
    public void sample(JJ_Result result) {
        tracker.addTick(2, 1, 10);
        result.r2 = tracker.claim().getWaitNanos();
    }
}
