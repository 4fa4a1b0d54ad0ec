package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * A wait that is still going on. A long one is reported again as its age doubles, and each as the recording ends. If
 * the same thread has no later event for its end, it lasted to the end of the recording.
 *
 * <p>Stacks are text, since JFR takes only the committing thread's: one {@code class.method:line} on each line,
 * innermost first.
 */
@Name("holdup.OpenWait")
@Label("Open Wait")
@Description("A wait for a lock that had not ended at the event's time")
@StackTrace(false)
public final class OpenWaitEvent extends SampledLockEvent {
    @Label("Other")
    @Description("A park outside any lock, as in holdup.OtherWait")
    public boolean other;

    @Label("Waiter")
    public @Nullable Thread waiter;

    @Label("Waited")
    @Timespan
    public long waited;

    @Label("Waiter Stack")
    @Description("Absent if another open wait at this time has the same stack")
    public @Nullable String waiterStack;

    @Label("Waiter Stack Id")
    @Description("The id of a holdup.Stack event, if the waiter's stack is absent")
    public int waiterStackId;

    @Label("Holder")
    @Description("Absent if the lock does not know its owner")
    public @Nullable Thread holder;

    @Label("Holder Stack")
    public @Nullable String holderStack;
}
