package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The name of a lock that uses the probe API, and its exact counts since its last such event. */
@Name("holdup.Lock")
@Label("Lock Counters")
@Description("A named lock, and what it counted since its previous event")
@StackTrace(false)
public final class CountersEvent extends LockEvent {
    @Label("Name")
    public @Nullable String name;

    @Label("Kind")
    @Description("lock, semaphore, spin or cas")
    public @Nullable String kind;

    @Label("Shared Acquires")
    public long sharedAcquires;

    @Label("Exclusive Acquires")
    public long exclusiveAcquires;

    @Label("Parks")
    public long parks;

    @Label("Spin Delays")
    public long spinDelays;
}
