package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/**
 * A hold during which other threads waited, committed by the holder as it releases.
 *
 * <p>The sampler adds each sample to the lock's cumulative wait time. A hold covers the range from {@code debtBefore} to
 * {@code debtBefore + blame} of it. Shared holds whose ranges overlap were concurrent, and divide the overlap.
 */
@Name("holdup.Hold")
@Label("Contended Hold")
@Description("A hold of a lock during which other threads waited. It ended at the event's time.")
public final class HoldEvent extends HolderEvent {
    @Label("Shared")
    public boolean shared;

    @Label("Weight")
    @Description("How many such holds the event stands for")
    public float weight;

    @Label("Seen Held")
    @Description("For how long before its end the thread is known to have held the lock")
    @Timespan
    public long seenHeld;

    @Label("Debt Before")
    @Description("Where the blame starts on a scale of all waiting for this lock; overlapping shared holds divide it")
    @Timespan
    public long debtBefore;
}
