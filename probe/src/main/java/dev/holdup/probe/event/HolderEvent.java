package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Wait time that is attributed to one holder of a lock. */
public abstract class HolderEvent extends SampledLockEvent {
    public static final String RUNNING = "running";
    public static final String RUNNABLE = "runnable";
    public static final String SLEEPING = "sleeping";
    public static final String WAITING = "waiting";
    public static final String TERMINATED = "terminated";
    public static final String UNMOUNTED = "unmounted";

    @Label("Held")
    @Description("An unbiased estimate of the time held while others waited")
    @Timespan
    public long held;

    @Label("Blame")
    @Description("An unbiased estimate of the wait time during the hold")
    @Timespan
    public long blame;

    @Label("State")
    @Description("running, runnable, sleeping, waiting, terminated or unmounted. Absent if it was not observed.")
    public @Nullable String state;

    @Label("Blocker")
    @Description("The identity hash of the lock that the holder itself waited for, or 0")
    public int blocker;
}
