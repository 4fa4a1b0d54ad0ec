package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.attribution.stack.ProgramStack;
import dev.holdup.analyzer.model.SampleAggregate.Clock;

/** The samples of a process that have the same stack, thread name, clock and state. */
public final class SampleRow {
    public final ProgramStack stack;
    public final String threadName;
    public final Clock clock;
    public final boolean isSleeping;
    public double count;

    SampleRow(ProgramStack stack, String threadName, Clock clock, boolean isSleeping) {
        this.stack = stack;
        this.threadName = threadName;
        this.clock = clock;
        this.isSleeping = isSleeping;
    }
}
