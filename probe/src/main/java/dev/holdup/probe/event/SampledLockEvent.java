package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import org.jspecify.annotations.Nullable;

/** The fields that identify a lock which the sampler observed, and which can therefore be a monitor. */
public abstract class SampledLockEvent extends LockEvent {
    @Label("Monitor")
    @Description("The lock is the monitor of the object")
    public boolean monitor;

    @Label("Monitor Class")
    @Description("The name of a monitor's class, which is known by name only")
    public @Nullable String monitorClass;
}
