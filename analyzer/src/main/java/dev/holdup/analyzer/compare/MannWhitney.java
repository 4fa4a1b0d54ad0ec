package dev.holdup.analyzer.compare;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.inference.MannWhitneyUTest;
import org.apache.commons.statistics.inference.PValueMethod;
import org.jspecify.annotations.Nullable;

/**
 * The two-sided Mann-Whitney test for fixed run counts, and the matching confidence interval of the ratio.
 *
 * <p>Both consider every pair of a base run and a patched run. The statistic U counts the discordant pairs; the interval
 * is the range of the pairs' ratios without the critical U at each end, so the two cannot disagree. A tie counts as
 * discordant in both directions, which keeps the test valid for sites that are often zero, where the usual normal
 * approximation is not.
 */
final class MannWhitney {
    /** Above this the exact distribution is slow to compute, and the normal approximation is slightly conservative. */
    private static final int MAX_EXACT_PAIRS = 900;

    private final int baseCount;
    private final int patchedCount;
    private final double[] cachedP;

    MannWhitney(int baseCount, int patchedCount) {
        this.baseCount = baseCount;
        this.patchedCount = patchedCount;
        this.cachedP = new double[baseCount * patchedCount / 2 + 1];
    }

    /** The p-value when the two sides do not overlap. */
    double getMinP() {
        return computeP(0);
    }

    double computeP(RunValues values) {
        double[] base = toSortedArray(values.base());
        double[] patched = toSortedArray(values.patched());
        return computeP(countPairs() - Math.max(countPairsBelow(patched, base), countPairsBelow(base, patched)));
    }

    /** Whether the patched run is the lower in most pairs. */
    boolean isDecrease(RunValues values) {
        return 2 * countPairsBelow(toSortedArray(values.patched()), toSortedArray(values.base())) > countPairs();
    }

    /** The changes that the test does not reject after p is multiplied by {@code correction}; null if it rejects none. */
    Change.@Nullable Interval computeInterval(RunValues values, double correction) {
        int criticalU = -1;
        for (int step = Integer.highestOneBit(cachedP.length); step > 0; step /= 2) {
            if (computeP(criticalU + step) * correction <= Verdict.SIGNIFICANCE_LEVEL) {
                criticalU += step;
            }
        }
        if (criticalU < 0) {
            return null;
        }
        double[] changes = new double[countPairs()];
        int next = 0;
        for (double base : values.base()) {
            for (double patched : values.patched()) {
                changes[next++] = computeChange(base, patched);
            }
        }
        Arrays.sort(changes);
        return new Change.Interval(changes[criticalU], changes[changes.length - 1 - criticalU]);
    }

    static double computeChange(double base, double patched) {
        return base == patched ? 0 : (patched - base) / base;
    }

    private int countPairs() {
        return baseCount * patchedCount;
    }

    private static double[] toSortedArray(List<Double> values) {
        double[] sorted = new double[values.size()];
        Arrays.setAll(sorted, values::get);
        Arrays.sort(sorted);
        return sorted;
    }

    /** Both arrays are sorted. This is linear rather than quadratic, because a flame graph tests every node. */
    private static int countPairsBelow(double[] first, double[] second) {
        int pairs = 0;
        int below = 0;
        for (double other : second) {
            while (below < first.length && first[below] < other) {
                below++;
            }
            pairs += below;
        }
        return pairs;
    }

    /** The library exposes the distribution only through its test, so this tests synthetic runs with the given U. */
    private double computeP(int u) {
        if (2 * u >= countPairs()) {
            return 1;
        }
        if (cachedP[u] == 0) {
            double[] base = IntStream.range(0, baseCount).asDoubleStream().toArray();
            double[] patched = new double[patchedCount];
            for (int run = 0; run < patchedCount; run++) {
                int lowerCount = Math.max(0, Math.min(baseCount, u - run * baseCount));
                patched[run] = lowerCount - (run + 1.0) / (patchedCount + 1);
            }
            double p = MannWhitneyUTest.withDefaults()
                    .with(countPairs() <= MAX_EXACT_PAIRS ? PValueMethod.EXACT : PValueMethod.ASYMPTOTIC)
                    .test(base, patched)
                    .getPValue();
            cachedP[u] = Math.max(p, Double.MIN_NORMAL);
        }
        return cachedP[u];
    }
}
