package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Timespan;

/**
 * One wait, which ended at the event's time. Its subclass tells the heaviest form that the wait took. Its duration is
 * a field because only a finished wait shows whether it deserves an event.
 */
public abstract class WaitEvent extends LockEvent {
    /** A lock of any kind but those below: see its class, or its holdup.Lock event. */
    public static final byte LOCK = 0;
    /** A loop with a spin hint, in the innermost frame. */
    public static final byte SPIN_LOOP = 2;
    /** A loop around a compare-and-set, in the innermost frame. */
    public static final byte CAS_LOOP = 3;
    /** A failed compare-and-set or spin hint outside a loop: contention only if a caller is a retry site. */
    public static final byte FIRST_STEP = 4;
    /** The time from one such step to the next: more of the same wait. */
    public static final byte NEXT_STEP = 5;

    @Label("Source")
    @Description("0 lock, 1 monitor, 2 spin loop, 3 CAS loop, 4 and 5 first and later step of a caller's loop")
    public byte source;

    @Label("On Release")
    @Description("The thread waited to release the lock, not to acquire it")
    public boolean onRelease;

    @Label("Weight")
    @Description("How many such waits the event stands for: one over the chance that it was recorded")
    public float weight;

    @Label("Waited")
    @Description("From the first failed attempt to success or giving up")
    @Timespan
    public long waited;

    @Label("Parked")
    @Description("The part of the wait spent asleep until woken. The rest was spinning.")
    @Timespan
    public long parked;

    @Label("Spins")
    public long spins;

    @Label("Spin Delays")
    @Description("Timed back-off sleeps, which count as spinning")
    public int spinDelays;

    @Label("Parks")
    public int parks;

    @Label("CAS Failures")
    public long casFailures;

    @Label("Failed Tries")
    @Description("How many holdup.FailedTry events just before this wait are part of it")
    public int failedTries;
}
