package dev.holdup.analyzer.model;

/**
 * A quantity of a report row. This is the only list of measures: JSON, CSV, the page and the exports iterate over it,
 * in this order.
 */
public enum Measure {
    WAITS("waits", Unit.COUNT, "Waits", "Contended acquisitions"),
    WAIT_NANOS("waitNanos", Unit.NANOSECONDS, "Wait", "Wait time, summed over threads"),
    SPIN_NANOS("spinNanos", Unit.NANOSECONDS, "Spin", "Wait time spent spinning"),
    PARK_NANOS("parkNanos", Unit.NANOSECONDS, "Park", "Wait time spent parked"),
    HOLD_NANOS("holdNanos", Unit.NANOSECONDS, "Held", "Time for which the lock was held while other threads waited"),
    P50_NANOS("p50Nanos", Unit.NANOSECONDS, "P50", "The median wait"),
    P99_NANOS("p99Nanos", Unit.NANOSECONDS, "P99", "The 99th percentile of single waits"),
    MAX_NANOS("maxNanos", Unit.NANOSECONDS, "Max", "The longest wait"),
    SPINS("spins", Unit.COUNT, "Spins", "Iterations of a spin loop"),
    SPIN_DELAYS("spinDelays", Unit.COUNT, "SPINDELAY", "Timed back-off sleeps of a spinlock"),
    PARKS("parks", Unit.COUNT, "BLK", "Times that a thread blocked until it was woken"),
    CAS_FAILURES("casFailures", Unit.COUNT, "CAS fails", "Failed compare-and-sets that were retried"),
    SHARED_ACQUIRES("sharedAcquires", Unit.COUNT, "SHACQ", "Shared acquisitions, contended or not"),
    EXCLUSIVE_ACQUIRES("exclusiveAcquires", Unit.COUNT, "EXACQ", "Exclusive acquisitions, contended or not"),
    SAMPLES("samples", Unit.SAMPLES, "All samples", "Samples with the call site's method anywhere on the stack"),
    WAIT_SAMPLES("waitSamples", Unit.SAMPLES, "Samples", "Samples of waiting threads"),
    SPIN_SAMPLES("spinSamples", Unit.SAMPLES, "Spin samples", "Samples of spinning threads");

    /** What a value counts. */
    public enum Unit {
        NANOSECONDS,
        COUNT,
        SAMPLES
    }

    private final String key;
    private final Unit unit;
    private final String label;
    private final String description;

    Measure(String key, Unit unit, String label, String description) {
        this.key = key;
        this.unit = unit;
        this.label = label;
        this.description = description;
    }

    /** The field name in JSON and CSV. */
    public String key() {
        return key;
    }

    public Unit unit() {
        return unit;
    }

    /** The column heading. Lock counters have PostgreSQL's names. */
    public String label() {
        return label;
    }

    /** The column tooltip. */
    public String description() {
        return description;
    }
}
