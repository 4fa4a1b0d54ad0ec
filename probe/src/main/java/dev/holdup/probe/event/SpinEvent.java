package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A wait for a lock in which the thread never parked. */
@Name("holdup.Spin")
@Label("Spinning Wait")
@Description("A wait for a lock in which the thread never parked")
public final class SpinEvent extends WaitEvent {}
