package dev.holdup.probe.runtime;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Two threads push while one of them also drains. */
@JCStressTest
@Outcome(
        id = {"1, 10", "11, 0"},
        expect = Expect.ACCEPTABLE,
        desc = "Each element is drained once.")
@Outcome(expect = Expect.FORBIDDEN)
@State
public class ConcurrentStackStress {
    private final ConcurrentStack<Integer> stack = new ConcurrentStack<>();

    @Actor
    public void pushAndDrain(II_Result result) {
        stack.push(1);
        stack.drain(element -> result.r1 += element);
    }

    @Actor
    public void push() {
        stack.push(10);
    }

    @Arbiter
    public void drainRest(II_Result result) {
        stack.drain(element -> result.r2 += element);
    }
}
