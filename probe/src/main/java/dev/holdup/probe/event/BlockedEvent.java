package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** Ties the JDK's monitor event that spans this moment, and so its address, to a lasting identity. */
@Name("holdup.Blocked")
@Label("Blocked Thread")
@Description("A thread was seen blocked on this monitor")
@Category("Holdup")
@StackTrace(false)
public final class BlockedEvent extends Event {
    @Label("Waiter")
    public @Nullable Thread waiter;

    @Label("Lock")
    @Description("The identity hash of the monitor's object")
    public int lock;
}
