package dev.holdup.analyzer.compare;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tests many hypotheses with a family-wise error rate of at most 5%.
 *
 * <p>An even split of the 5% would need 7 runs per side for 50 sites, and spend most of it on negligible sites. So this
 * is Holm's step-down procedure with weights: each headline metric weighs 1, and the rows together 2, mostly by size.
 * Size is pooled over both sides, so it does not favor a row for having changed. Following Tarone, a hypothesis is not
 * corrected for rows whose weight is too small ever to reach its weighted p-value.
 */
final class HolmCorrection {
    /** Weights derived from the data are exact only if nothing changed, so p is multiplied by this safety factor. */
    static final double ADAPTIVE_WEIGHT_MARGIN = 1.25;

    /** Leaves each of three headline metrics a fifth of the level, which five runs per side can reach. */
    private static final double ROWS_WEIGHT = 2;

    /** The fraction of the weight that rows share equally, so that ten runs per side suffice for a small row. */
    private static final double UNIFORM_FRACTION = 0.2;

    private final MannWhitney test;
    private final Map<RunValues, Double> weights = new LinkedHashMap<>();
    private final Map<RunValues, Double> corrections = new HashMap<>();
    private final @Nullable Integer runsNeeded;

    /** A hypothesis below the headlines. Only the ratios between sizes matter. */
    record Row(RunValues runs, double size) {}

    /** {@code headlines} is not empty. Hypotheses with equal values in every run count as one, and pool their weights. */
    HolmCorrection(List<RunValues> headlines, List<Row> rows) {
        test = new MannWhitney(
                headlines.get(0).base().size(), headlines.get(0).patched().size());
        headlines.forEach(runs -> weights.put(runs, 1.0));
        double margin = rows.isEmpty() ? 1 : ADAPTIVE_WEIGHT_MARGIN;
        double headlineCorrection = margin * (weights.size() + (rows.isEmpty() ? 0 : ROWS_WEIGHT));
        double totalSize = rows.stream().mapToDouble(Row::size).sum();
        for (Row row : rows) {
            double share = totalSize > 0 ? row.size() / totalSize : 0;
            weights.merge(
                    row.runs(),
                    ROWS_WEIGHT * ((1 - UNIFORM_FRACTION) * share + UNIFORM_FRACTION / rows.size()),
                    Double::sum);
        }
        if (test.getMinP() * headlineCorrection <= Verdict.SIGNIFICANCE_LEVEL) {
            runsNeeded = null;
            stepDown(margin);
        } else {
            runsNeeded = computeRunsNeeded(headlineCorrection);
            weights.keySet().forEach(runs -> corrections.put(runs, headlineCorrection));
        }
    }

    /** The runs needed per side, or null if there are enough. With too few, every verdict is inconclusive. */
    @Nullable
    Integer runsNeeded() {
        return runsNeeded;
    }

    /** Tests one of the hypotheses that were passed to the constructor. */
    Change evaluate(Metric metric, RunValues runs) {
        return evaluate(test, requireNonNull(corrections.get(runs)), metric, runs);
    }

    /** Tests one hypothesis that was selected as the most extreme of {@code candidateCount} (Bonferroni). */
    static Change evaluateSingle(int candidateCount, Metric metric, RunValues runs) {
        return evaluate(new MannWhitney(runs.base().size(), runs.patched().size()), candidateCount, metric, runs);
    }

    private static Change evaluate(MannWhitney test, double correction, Metric metric, RunValues runs) {
        double base = runs.baseMedian();
        double patched = runs.patchedMedian();
        double change = MannWhitney.computeChange(base, patched);
        double p = Math.min(1, computeUncorrectedP(test, runs) * correction);
        Change.Interval interval = test.computeInterval(runs, correction);
        if (interval != null) {
            interval = new Change.Interval(Math.min(change, interval.low()), Math.max(change, interval.high()));
        }
        Verdict direction = (change > 0) == metric.isHigherBetter() ? Verdict.BETTER : Verdict.WORSE;
        Verdict verdict = p <= Verdict.SIGNIFICANCE_LEVEL ? direction : Verdict.INCONCLUSIVE;
        return new Change(metric, runs, base, patched, change, interval, p, verdict, LowerBound.NONE);
    }

    /** With bimodal runs the ranks and the medians can differ in direction. That is not significant. */
    private static double computeUncorrectedP(MannWhitney test, RunValues runs) {
        double p = test.computeP(runs);
        if (p > Verdict.SIGNIFICANCE_LEVEL) {
            return p;
        }
        double difference = runs.patchedMedian() - runs.baseMedian();
        return (test.isDecrease(runs) ? difference < 0 : difference > 0) ? p : 1;
    }

    private void stepDown(double margin) {
        record Hypothesis(RunValues runs, double weight, double p) {
            double weightedP() {
                return p / weight;
            }
        }
        List<Hypothesis> hypotheses = new ArrayList<>();
        weights.forEach(
                (runs, weight) -> hypotheses.add(new Hypothesis(runs, weight, computeUncorrectedP(test, runs))));
        hypotheses.sort(Comparator.comparingDouble(Hypothesis::weightedP));
        List<Double> descendingWeights =
                weights.values().stream().sorted(Comparator.reverseOrder()).toList();

        int candidateCount = 0;
        double candidateWeight = 0;
        double corrected = 0;
        for (Hypothesis hypothesis : hypotheses) {
            while (candidateCount < descendingWeights.size()
                    && test.getMinP() / descendingWeights.get(candidateCount) <= hypothesis.weightedP()) {
                candidateWeight += descendingWeights.get(candidateCount++);
            }
            corrected = Math.max(corrected, margin * hypothesis.weightedP() * candidateWeight);
            corrections.put(hypothesis.runs(), Math.max(1, corrected / hypothesis.p()));
            candidateWeight -= hypothesis.weight();
        }
    }

    private static int computeRunsNeeded(double correction) {
        int runs = 2;
        while (new MannWhitney(runs, runs).getMinP() * correction > Verdict.SIGNIFICANCE_LEVEL) {
            runs++;
        }
        return runs;
    }
}
