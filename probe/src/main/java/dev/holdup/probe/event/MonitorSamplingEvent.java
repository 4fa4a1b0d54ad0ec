package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/**
 * An interval in which the JDK's monitor events were sampled. Outside such intervals all are recorded. Inside,
 * those of at least {@code threshold} are; a shorter one counts only if it ends in an interval that has a weight.
 */
@Name("holdup.MonitorSampling")
@Label("Monitor Sampling")
@Description("How jdk.JavaMonitorEnter and jdk.JavaMonitorWait events that end during this event were sampled")
@Category("Holdup")
@StackTrace(false)
public final class MonitorSamplingEvent extends Event {
    @Label("Threshold")
    @Description("Events at least this long are always recorded, and stand for themselves")
    @Timespan
    public long threshold;

    @Label("Weight")
    @Description("How many events each shorter one stands for; 0 while they are not recorded")
    public float weight;
}
