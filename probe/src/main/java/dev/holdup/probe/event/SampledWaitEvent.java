package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** A finished lock wait that the waiter could not record itself, committed by the sampler. */
@Name("holdup.SampledWait")
@Label("Sampled Wait")
@Description("A parked or blocked lock wait that the sampler observed. It ended at the event's time.")
@StackTrace(false)
public final class SampledWaitEvent extends SampledLockEvent {
    @Label("Waiter")
    public @Nullable Thread waiter;

    @Label("Stack")
    @Description("The id of a holdup.Stack event")
    public int stack;

    @Label("Waited")
    @Timespan
    public long waited;

    @Label("Weight")
    @Description("How many such waits the event stands for")
    public float weight;
}
