package dev.holdup.analyzer.reader.event;

import static dev.holdup.analyzer.model.Measure.CAS_FAILURES;
import static dev.holdup.analyzer.model.Measure.PARKS;
import static dev.holdup.analyzer.model.Measure.PARK_NANOS;
import static dev.holdup.analyzer.model.Measure.SPINS;
import static dev.holdup.analyzer.model.Measure.SPIN_DELAYS;
import static dev.holdup.analyzer.model.Measure.SPIN_NANOS;

import dev.holdup.analyzer.model.Measure;
import java.util.List;

/** How a wait was observed, and what that observation measures besides the count and the duration. */
public enum WaitKind {
    /** A wait for a {@code java.util.concurrent} lock or a probe-API lock, timed by the agent. */
    LOCK(SPIN_NANOS, PARK_NANOS, SPINS, SPIN_DELAYS, PARKS, CAS_FAILURES),
    SPIN_LOOP(LOCK),
    CAS_LOOP(LOCK),
    /** The first failed compare-and-set in a method whose caller may retry it. */
    FIRST_CAS_FAILURE(LOCK),
    /** A later failure of that compare-and-set. It extends the same wait. */
    REPEATED_CAS_FAILURE(LOCK),
    /** A monitor wait that the agent saw: that of an unmounted virtual thread, or an open wait. */
    AGENT_MONITOR_ENTER(PARK_NANOS),
    /** A park outside any lock, timed by the agent. */
    OTHER_PARK(PARK_NANOS, PARKS),
    MONITOR_ENTER(PARK_NANOS),
    MONITOR_WAIT(PARK_NANOS),
    /** One park, as the JDK or async-profiler reports it. It may or may not be inside a lock. */
    PARK(PARK_NANOS, PARKS),
    NATIVE_LOCK();

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<Measure> measures;

    WaitKind(Measure... measures) {
        this.measures = List.of(measures);
    }

    WaitKind(WaitKind sameMeasures) {
        this.measures = sameMeasures.measures;
    }

    public List<Measure> measures() {
        return measures;
    }

    /** Whether the JVM or async-profiler reports it. They identify a lock by address, and also see Holdup's own waits. */
    public boolean isExternal() {
        return this == MONITOR_ENTER || this == MONITOR_WAIT || this == PARK || this == NATIVE_LOCK;
    }

    /** Whether an event covers only part of a wait, so that its duration is not the wait's. */
    public boolean isPartial() {
        return this == FIRST_CAS_FAILURE || this == REPEATED_CAS_FAILURE;
    }
}
