package dev.holdup.analyzer.compare;

import org.jspecify.annotations.Nullable;

/**
 * The difference in one metric between the sides. It is significant exactly when {@code p} is at most 0.05, which is
 * exactly when the interval excludes zero.
 *
 * @param base the median of the base runs
 * @param patched the median of the patched runs
 * @param change {@code patched / base - 1}; infinite if only the base is zero
 * @param interval null if there are too few runs to bound the change
 * @param p corrected for all other hypotheses of the comparison
 * @param lowerBound the side with unmeasured waits. If its median is zero, that and {@code change} are NaN.
 */
public record Change(
        Metric metric,
        RunValues runs,
        double base,
        double patched,
        double change,
        @Nullable Interval interval,
        double p,
        Verdict verdict,
        LowerBound lowerBound) {

    /** Contains the true change with at least 95% confidence. Either end may be positive infinity. */
    public record Interval(double low, double high) {}

    /** Whether the base median is zero and the patched median is not. */
    public boolean isNew() {
        return Double.isInfinite(change);
    }

    /** Opens the interval in the direction in which the unmeasured waits of {@code side} would move it. */
    Change withLowerBound(LowerBound side) {
        if (side == LowerBound.NONE) {
            return this;
        }
        double knownBase = side == LowerBound.BASE && base == 0 ? Double.NaN : base;
        double knownPatched = side == LowerBound.PATCHED && patched == 0 ? Double.NaN : patched;
        Interval opened = null;
        if (interval != null) {
            opened = side == LowerBound.BASE
                    ? new Interval(-1, interval.high)
                    : new Interval(interval.low, Double.POSITIVE_INFINITY);
        }
        Verdict restricted = side.restrict(verdict);
        return new Change(
                metric,
                runs,
                knownBase,
                knownPatched,
                MannWhitney.computeChange(knownBase, knownPatched),
                opened,
                restricted == verdict ? p : 1,
                restricted,
                side);
    }

    public boolean isSignificant() {
        return verdict != Verdict.INCONCLUSIVE;
    }
}
