package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import org.jspecify.annotations.Nullable;

/** The fields that say which lock an event is about. */
@Category("Holdup")
public abstract class LockEvent extends Event {
    @Label("Lock Class")
    @Description("The class of the lock, monitor or blocker. Absent for a loop that the agent found.")
    public @Nullable Class<?> lockClass;

    @Label("Lock")
    @Description("The identity hash of the instance, which collections do not change, or 0")
    public int lock;

    @Label("Name Key")
    @Description("Leads to the name in a holdup.Lock event. 0 for a lock that the agent found.")
    public int nameKey;
}
