package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** An attempt that found a lock taken and gave up at once. */
@Name("holdup.FailedTry")
@Label("Failed Try")
@Description("An attempt that found a lock taken and gave up at once")
public final class FailedTryEvent extends WaitEvent {}
