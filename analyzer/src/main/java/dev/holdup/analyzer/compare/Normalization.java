package dev.holdup.analyzer.compare;

/** The divisor of each run's values. A comparison uses the first that every run has. */
public enum Normalization {
    /** A faster program acquires its locks more often, so only this gives the cost of one operation. */
    OPERATION,
    SECOND,
    /** The total sample count, for profiles without timestamps. */
    SAMPLE,
    /** No divisor: the runs must have done the same work. */
    RUN
}
