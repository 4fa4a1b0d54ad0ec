package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** How a recording was made. Each chunk has one. */
@Name("holdup.Recording")
@Label("Holdup Recording")
@Description("The format version, the sampling settings and the machine")
@Category("Holdup")
@StackTrace(false)
@Period("beginChunk")
public final class RecordingEvent extends Event {
    @Label("Schema")
    public int schema = 1;

    @Label("Process")
    public long pid;

    @Label("JDK")
    public @Nullable String jdk;

    @Label("Collector")
    public @Nullable String collector;

    @Label("CPUs")
    public int cpus;

    @Label("Sampler")
    @Description("What took the stack samples, such as async-profiler on perf events or on a timer, or JFR")
    public @Nullable String sampler;

    @Label("CPU Interval")
    @Timespan
    public long cpuInterval;

    @Label("Wall Interval")
    @Timespan
    public long wallInterval;

    @Label("Event Budget")
    @Description("Wait events a second, on average, above which waits are sampled")
    public int eventBudget;

    @Label("Wakeup Budget")
    @Description("Wakeup events a second, on average, above which wakeups are sampled")
    public int wakeupBudget;

    @Label("Main Class")
    @Description("The class that started the program, without its arguments")
    public @Nullable String mainClass;
}
