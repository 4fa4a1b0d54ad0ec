package dev.holdup.analyzer.compare;

/** What a {@link Change} measures, such as waiting in nanoseconds per operation. */
public record Metric(Quantity quantity, Unit unit, Normalization per) {
    /** {@code NUMBER} is a latency that the program printed, in a unit that only the user knows. */
    public enum Unit {
        NANOS,
        /** The duration of a single wait; see {@link TailWait}. */
        TAIL_NANOS,
        SAMPLES,
        PARKS,
        SPIN_DELAYS,
        CAS_FAILURES,
        OPERATIONS,
        NUMBER
    }

    boolean isHigherBetter() {
        return unit == Unit.OPERATIONS;
    }
}
