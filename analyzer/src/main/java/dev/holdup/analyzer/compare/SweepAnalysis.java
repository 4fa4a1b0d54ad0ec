package dev.holdup.analyzer.compare;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.holdup.analyzer.compare.ComparisonWarning.MoreFailures.FailureRate;
import dev.holdup.analyzer.compare.Sweep.Conditions;
import dev.holdup.analyzer.compare.Sweep.Curve;
import dev.holdup.analyzer.compare.Sweep.Step;
import dev.holdup.analyzer.model.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares variants under each set of conditions, and computes each variant's scaling curve. */
public final class SweepAnalysis {
    /** The variant names of {@link #compareRuns}. */
    public static final String BASE = "base";

    public static final String PATCHED = "patched";

    /** A smaller decline from the peak is a plateau. */
    private static final double MIN_COLLAPSE = 0.1;

    private record CurveKey(String variant, Map<String, String> fixedSettings) {}

    private SweepAnalysis() {}

    /** Compares two sides. If benchmark logs show several client counts on a side, each count is a point. */
    public static Sweep compareRuns(
            List<Run> base, List<Run> patched, ComparisonOptions options, List<ComparisonWarning> warnings) {
        boolean byClients =
                Stream.concat(base.stream(), patched.stream()).allMatch(run -> run.workload.clientCount() != null)
                        && (hasSeveralValues(base, run -> run.workload.clientCount())
                                || hasSeveralValues(patched, run -> run.workload.clientCount()));
        List<Variant> variants = new ArrayList<>(toVariants(BASE, base, byClients));
        variants.addAll(toVariants(PATCHED, patched, byClients));
        Sweep sweep = compareVariants(variants, options, warnings);
        if (sweep.points().isEmpty()) {
            throw new InputException(
                    "--base and --patched have no client count in common, so there is nothing to compare.");
        }
        return sweep;
    }

    /** The first variant is the base. Conditions under which the base or a variant has no runs give no point. */
    public static Sweep compareVariants(
            List<Variant> variants, ComparisonOptions options, List<ComparisonWarning> warnings) {
        String baseName = variants.getFirst().name();
        List<Variant> nonEmpty =
                variants.stream().filter(variant -> !variant.runs().isEmpty()).toList();
        List<ComparisonWarning> allWarnings = new ArrayList<>(warnings);
        allWarnings.addAll(findMissingRuns(variants, nonEmpty));
        FailureRate baseFailures = computeFailureRate(baseName, variants, warnings);
        variants.stream()
                .map(variant -> computeFailureRate(variant.name(), variants, warnings))
                .distinct()
                .filter(failures -> failures.fraction() > baseFailures.fraction())
                .forEach(failures -> allWarnings.add(new ComparisonWarning.MoreFailures(failures, baseFailures)));
        List<Sweep.Point> points = new ArrayList<>();
        for (Variant base : nonEmpty) {
            for (Variant other : nonEmpty) {
                if (base.name().equals(baseName)
                        && !other.name().equals(baseName)
                        && base.conditions().equals(other.conditions())) {
                    Comparison comparison = new VariantComparer(base, other, options, allWarnings).compare();
                    points.add(new Sweep.Point(base.conditions(), comparison));
                }
            }
        }
        return new Sweep(List.copyOf(points), computeCurves(nonEmpty, options.scoreMetric()));
    }

    private static List<Variant> toVariants(String name, List<Run> runs, boolean byClients) {
        if (!byClients) {
            return List.of(new Variant(name, Conditions.NONE, runs, List.of()));
        }
        Map<Integer, List<Run>> groups = runs.stream()
                .collect(groupingBy(run -> requireNonNull(run.workload.clientCount()), TreeMap::new, toList()));
        return groups.entrySet().stream()
                .map(group -> new Variant(name, new Conditions(group.getKey(), Map.of()), group.getValue(), List.of()))
                .toList();
    }

    private static Set<ComparisonWarning> findMissingRuns(List<Variant> variants, List<Variant> nonEmpty) {
        Set<ComparisonWarning> missing = new LinkedHashSet<>();
        for (Variant variant : variants) {
            variants.forEach(
                    other -> missing.add(new ComparisonWarning.MissingRuns(variant.name(), other.conditions())));
        }
        nonEmpty.forEach(
                variant -> missing.remove(new ComparisonWarning.MissingRuns(variant.name(), variant.conditions())));
        return missing;
    }

    private static FailureRate computeFailureRate(
            String name, List<Variant> variants, List<ComparisonWarning> warnings) {
        long failedCount = warnings.stream()
                .filter(warning -> warning instanceof ComparisonWarning.Failure failure
                        && failure.variant().equals(name))
                .count();
        long completedCount = variants.stream()
                .filter(variant -> variant.name().equals(name))
                .mapToLong(variant -> (long) variant.runs().size()
                        + variant.unrecordedScores().size())
                .sum();
        return new FailureRate(name, failedCount, failedCount + completedCount);
    }

    private static List<Curve> computeCurves(List<Variant> variants, Metric metric) {
        List<String> sweptKeys = variants.stream()
                .flatMap(variant -> variant.conditions().settings().keySet().stream())
                .filter(key -> hasSeveralValues(
                        variants, variant -> variant.conditions().settings().get(key)))
                .toList();
        boolean byThreads =
                hasSeveralValues(variants, variant -> variant.conditions().threads());
        boolean hasScores =
                variants.stream().flatMap(variant -> variant.runs().stream()).allMatch(run -> run.score() != null);
        if (!hasScores || (!byThreads && sweptKeys.isEmpty())) {
            return List.of();
        }
        String axis = byThreads ? Sweep.THREADS : sweptKeys.getFirst();
        Map<CurveKey, List<Step>> curves = new LinkedHashMap<>();
        for (Variant variant : variants) {
            Map<String, String> fixed = new LinkedHashMap<>(variant.conditions().settings());
            String axisValue = String.valueOf(byThreads ? variant.conditions().threads() : fixed.remove(axis));
            fixed.keySet().retainAll(sweptKeys);
            List<Double> scores = variant.runs().stream()
                    .map(run -> requireNonNull(run.score()))
                    .toList();
            curves.computeIfAbsent(new CurveKey(variant.name(), fixed), _ -> new ArrayList<>())
                    .add(new Step(axisValue, RunValues.computeMedian(scores), scores));
        }
        return curves.entrySet().stream()
                .filter(curve -> curve.getValue().size() > 1)
                .map(curve -> toCurve(curve.getKey(), axis, metric, List.copyOf(curve.getValue())))
                .toList();
    }

    private static Curve toCurve(CurveKey key, String axis, Metric metric, List<Step> steps) {
        Comparator<Step> byScore = comparingDouble(step -> metric.isHigherBetter() ? step.median() : -step.median());
        Step peak = Collections.max(steps, byScore);
        Step worst = Collections.min(steps.subList(steps.indexOf(peak), steps.size()), byScore);
        int pairCount = steps.size() * (steps.size() - 1) / 2;
        Change decline = HolmCorrection.evaluateSingle(pairCount, metric, new RunValues(peak.scores(), worst.scores()));
        Sweep.Collapse collapse =
                Math.abs(decline.change()) >= MIN_COLLAPSE ? new Sweep.Collapse(worst, decline) : null;
        ScalabilityFit fit = axis.equals(Sweep.THREADS) && metric.isHigherBetter() ? ScalabilityFit.of(steps) : null;
        return new Curve(key.variant, key.fixedSettings, axis, metric, steps, peak, collapse, fit);
    }

    private static <T> boolean hasSeveralValues(List<T> items, Function<T, @Nullable Object> property) {
        return items.stream().map(property).distinct().count() > 1;
    }
}
