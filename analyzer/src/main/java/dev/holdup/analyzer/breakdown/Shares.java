package dev.holdup.analyzer.breakdown;

/** Computes fractions of estimated totals. */
public final class Shares {
    private Shares() {}

    /** Returns {@code part / total}, capped at 1 because both may be estimates; NaN unless {@code total > 0}. */
    public static double of(double part, double total) {
        return total > 0 ? Math.min(1, part / total) : Double.NaN;
    }
}
