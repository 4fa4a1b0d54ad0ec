package dev.holdup.agent.sampler;

import dev.holdup.probe.event.SampledWaitEvent;
import dev.holdup.probe.runtime.ActiveWait;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.TrackedLock;
import org.jspecify.annotations.Nullable;

/** A lock wait that the waiter cannot record itself, so the sampler takes its stack and commits it. */
public class ObservedWait extends ActiveWait {
    /** The wait time that the ticks have attributed to this wait, on behalf of those that they skipped too. */
    long sampledNanos;

    /** The formatted stack, once it has been taken. */
    @Nullable
    String stack;

    /** Whether any tick has seen the wait, and whether it was included with certainty at the first that did. */
    boolean isSeen;

    boolean isCertain;

    private long endNanos;
    private volatile boolean isEnded;

    ObservedWait(Thread thread, @Nullable Object lock, long startNanos) {
        super(thread, lock, true, startNanos);
    }

    /** A hook can call it. */
    public final void end(long now) {
        if (!isEnded) {
            endNanos = now;
            isEnded = true;
        }
    }

    @Override
    protected boolean isOpen(ProbeRuntime runtime) {
        return !isEnded;
    }

    final long getDurationNanos() {
        return Math.max(1, endNanos - startNanos);
    }

    /** Commits the wait, which has ended and has a stack. */
    final void commit(SamplerContext context, String frames, long waitedNanos, double weight) {
        SampledWaitEvent event = new SampledWaitEvent();
        Object awaited = lock;
        if (awaited instanceof TrackedLock tracked) {
            tracked.identifyAsSampled(event);
        } else if (awaited == null) {
            event.monitor = true;
        } else {
            event.lockClass = awaited.getClass();
            event.lock = System.identityHashCode(awaited);
        }
        event.waiter = thread;
        event.stack = context.stacks().intern(frames);
        event.waited = waitedNanos;
        event.weight = (float) weight;
        context.runtime().sink.commit(event);
    }
}
