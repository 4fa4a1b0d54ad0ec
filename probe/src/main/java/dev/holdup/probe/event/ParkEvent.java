package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A wait for a lock in which the thread slept until it was woken. */
@Name("holdup.Park")
@Label("Parked Wait")
@Description("A wait for a lock in which the thread slept until it was woken")
public final class ParkEvent extends WaitEvent {}
