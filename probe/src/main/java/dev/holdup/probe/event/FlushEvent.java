package dev.holdup.probe.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;

/** Never committed. JFR calls its hook as a chunk ends, which is the last chance to write what is outstanding. */
@Name("holdup.Flush")
@Label("Flush")
@Description("Makes Holdup write its counters and open waits as each chunk ends")
@Category("Holdup")
@StackTrace(false)
@Period("endChunk")
public final class FlushEvent extends Event {}
