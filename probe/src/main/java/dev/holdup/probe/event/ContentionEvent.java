package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The totals of one lock's samples. Wait time that is neither handoff nor blamed on a holder is unknown. */
@Name("holdup.Contention")
@Label("Sampled Contention")
@Description("What the sampler observed at one lock in the period that ends at the event's time")
@StackTrace(false)
public final class ContentionEvent extends SampledLockEvent {
    @Label("Period")
    @Timespan
    public long period;

    @Label("Samples")
    @Description("The number of ticks at which the lock had waiters")
    public int samples;

    @Label("Sampled Wait")
    @Description("The sum over those ticks of the tick interval times the number of waiters")
    @Timespan
    public long sampledWait;

    @Label("Handoff")
    @Description("The part of the sampled wait during which no thread held the lock")
    @Timespan
    public long handoff;

    @Label("Held")
    @Description("The time for which the lock was observed held, with or without waiters")
    @Timespan
    public long held;

    @Label("Free")
    @Description("The time for which the lock was observed free. Held and Free are both 0 if they are unmeasured.")
    @Timespan
    public long free;
}
