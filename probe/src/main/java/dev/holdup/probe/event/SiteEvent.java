package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** What the agent read in the bytecode at some lines of a method. Each chunk repeats all of them. */
@Name("holdup.Site")
@Label("Site")
@Description("What the code at these lines does with a lock")
@Category("Holdup")
@StackTrace(false)
public final class SiteEvent extends Event {
    /** The lines hold a monitor: a synchronized block, or all of a synchronized method. */
    public static final String MONITOR = "monitor";
    /** The lines hold a java.util.concurrent lock, which the first of them acquires. */
    public static final String HOLD = "hold";

    /** The line calls into a lock, queue or atomic that comes from the named field. */
    public static final String CALL = "call";
    /** The line uses a lock that was passed in, so its caller may know the name. */
    public static final String PASSED = "passed";
    /** The lines are a loop that spins. */
    public static final String SPIN = "spin";
    /** The lines are a loop that retries a compare-and-set, its own or that of a method that it calls. */
    public static final String RETRY = "retry";
    /** The lines are a loop that parks for a time, after its method has claimed a slot or while it offers an object. */
    public static final String POLL = "poll";
    /** The lines are a spin loop in a method that makes no atomic update, and so acquires nothing. */
    public static final String WATCH = "watch";
    /** The method wraps a program's own synchronizer, and so belongs to the lock's implementation. */
    public static final String WRAPPER = "wrapper";

    @Label("Role")
    @Description("monitor, hold, call, passed, spin, retry, poll, watch or wrapper")
    public @Nullable String role;

    @Label("Method")
    @Description("Such as com.acme.Journal.append")
    public @Nullable String method;

    @Label("First Line")
    @Description("0 for the whole method")
    public int firstLine;

    @Label("Last Line")
    public int lastLine;

    @Label("Name")
    @Description("The field that the lock comes from, such as Journal.lock. Absent if the code shows none.")
    public @Nullable String name;
}
