package dev.holdup.probe.event;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A wait that consisted only of failed compare-and-sets. */
@Name("holdup.CasRetry")
@Label("CAS Retry")
@Description("A wait that consisted only of failed compare-and-sets")
public final class CasRetryEvent extends WaitEvent {}
