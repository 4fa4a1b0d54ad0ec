package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** Another thread's stack. It is text because JFR takes only the stack of the thread that commits. */
@Name("holdup.Stack")
@Label("Stack")
@Description("A stack that other events refer to by id")
@Category("Holdup")
@StackTrace(false)
public final class StackEvent extends Event {
    @Label("Id")
    public int id;

    @Label("Frames")
    @Description("One class.method:line on each line, innermost first")
    public @Nullable String frames;
}
