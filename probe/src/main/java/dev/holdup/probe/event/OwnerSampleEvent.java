package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The stack of a lock's exclusive owner, taken by the sampler while other threads waited. */
@Name("holdup.OwnerSample")
@Label("Owner Sample")
@Description("The stack and state of a thread that held a contended lock at the event's time")
@StackTrace(false)
public final class OwnerSampleEvent extends HolderEvent {
    @Label("Holder")
    public @Nullable Thread holder;

    @Label("Stack")
    @Description("The id of a holdup.Stack event")
    public int stack;

    @Label("Holder Depth")
    @Description("The index, from the innermost, of the frame that acquired the lock, or -1 if it is unknown")
    public int holderDepth;
}
