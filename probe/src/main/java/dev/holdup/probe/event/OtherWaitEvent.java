package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A park outside any lock: for a condition, queue, latch or future, or while idle. */
@Name("holdup.OtherWait")
@Label("Other Wait")
@Description("A park outside any lock: for a condition, queue, latch or future, or while idle")
public final class OtherWaitEvent extends WaitEvent {}
