package dev.holdup.analyzer.compare;

/** The patched side relative to the base. {@code INCONCLUSIVE} does not mean that they are equal. */
public enum Verdict {
    BETTER,
    WORSE,
    INCONCLUSIVE;

    /** The maximum probability of any false verdict in one comparison. */
    static final double SIGNIFICANCE_LEVEL = 0.05;
}
