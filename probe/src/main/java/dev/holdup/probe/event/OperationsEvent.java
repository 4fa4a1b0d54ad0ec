package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Work that a program completed during the event. Together these events span the part of a run that is measured. */
@Name("holdup.Operations")
@Label("Operations")
@Description("Operations that the program completed during the event")
@Category("Holdup")
@StackTrace(false)
public final class OperationsEvent extends Event {
    @Label("Count")
    public long count;
}
