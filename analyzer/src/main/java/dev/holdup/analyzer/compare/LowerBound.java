package dev.holdup.analyzer.compare;

/**
 * The side whose values are only lower bounds, because it has waits that were counted but not measured. A failed
 * {@code tryLock} has no duration, for example, although the thread may sleep and retry.
 */
public enum LowerBound {
    NONE,
    BASE,
    PATCHED;

    /** Fewer unmeasured waits than this fraction of all waits are negligible. */
    private static final double MIN_UNMEASURED_SHARE = 0.01;

    /** Unmeasured waits that both sides have at a similar rate do not affect the difference. */
    private static final double MIN_RATIO = 2;

    static LowerBound of(RunValues unmeasuredCounts, RunValues waitCounts) {
        double base = unmeasuredCounts.baseMedian();
        double patched = unmeasuredCounts.patchedMedian();
        double negligible = MIN_UNMEASURED_SHARE * Math.max(waitCounts.baseMedian(), waitCounts.patchedMedian());
        if (base > Math.max(negligible, MIN_RATIO * patched)) {
            return BASE;
        }
        return patched > Math.max(negligible, MIN_RATIO * base) ? PATCHED : NONE;
    }

    /** Withholds a {@code verdict} that the unmeasured waits could reverse. Less is better. */
    public Verdict restrict(Verdict verdict) {
        boolean isReversible =
                (this == BASE && verdict == Verdict.WORSE) || (this == PATCHED && verdict == Verdict.BETTER);
        return isReversible ? Verdict.INCONCLUSIVE : verdict;
    }
}
