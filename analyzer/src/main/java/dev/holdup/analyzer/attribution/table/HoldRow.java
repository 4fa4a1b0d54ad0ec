package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.HoldSeries;
import java.util.LinkedHashMap;
import java.util.Map;

/** The holds of a process that have the same lock instance, stack and thread name. */
public final class HoldRow {
    public final LockInstance instance;

    /** The call site, at the line of the acquisition, and its callers. */
    public final Stack stack;

    public final String threadName;

    /** The lock's method in which the holds were reported, or empty. */
    public final String releaseMethod;

    /** The proportions of what the holder was doing. */
    public final Map<HoldSeries.Observation, Double> blameByObservation = new LinkedHashMap<>();

    public double blameNanos;
    public double heldNanos;

    /** 0 if the row has only wait time whose holder was not observed. */
    public long eventCount;

    public long lastEnd = Long.MIN_VALUE;

    HoldRow(LockInstance instance, Stack stack, String threadName, String releaseMethod) {
        this.releaseMethod = releaseMethod;
        this.instance = instance;
        this.stack = stack;
        this.threadName = threadName;
    }
}
