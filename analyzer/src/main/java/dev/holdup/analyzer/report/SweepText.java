package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.ComparisonLabels.formatAt;
import static dev.holdup.analyzer.report.ComparisonLabels.formatChange;
import static dev.holdup.analyzer.report.ComparisonLabels.formatConditions;
import static dev.holdup.analyzer.report.ComparisonLabels.formatCurveName;
import static dev.holdup.analyzer.report.ComparisonLabels.formatMetric;
import static dev.holdup.analyzer.report.ComparisonLabels.formatMetricValue;
import static dev.holdup.analyzer.report.ComparisonLabels.formatQuantity;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatEnum;
import static dev.holdup.analyzer.report.Formats.formatPrecisePercent;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.GateResult;
import dev.holdup.analyzer.compare.ScalabilityFit;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.compare.Sweep.Curve;
import dev.holdup.analyzer.compare.Sweep.Point;
import dev.holdup.analyzer.compare.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sentences for a whole sweep and for its gate. */
public final class SweepText {
    /** The verdicts of a longer sweep are counted rather than listed. */
    private static final int MAX_LISTED_POINTS = 4;

    private SweepText() {}

    /** The verdicts of each variant, then the peak of each curve. */
    public static List<String> formatSentences(Sweep sweep) {
        if (sweep.isSingleComparison()) {
            return ComparisonText.formatSentences(sweep.points().getFirst().comparison());
        }
        Map<String, List<Point>> byVariant = sweep.points().stream()
                .collect(groupingBy(point -> point.comparison().patched().name(), LinkedHashMap::new, toList()));
        List<String> sentences = new ArrayList<>();
        byVariant.values().forEach(points -> sentences.add(formatVerdicts(points)));
        for (Curve curve : sweep.curves()) {
            sentences.add(describeCurve(curve));
            if (curve.fit() != null) {
                sentences.add(describeFit(curve, curve.fit()));
            }
        }
        sweep.points().stream()
                .limit(1)
                .forEach(point ->
                        ComparisonText.formatFilters(point.comparison()).ifPresent(sentences::add));
        return sentences;
    }

    public static String formatGateResult(GateResult result) {
        return switch (result) {
            case GateResult.Passed(var metric, double tolerance) ->
                "No significant regression of " + formatPrecisePercent(tolerance) + " or more in "
                        + formatMetric(metric) + ".";
            case GateResult.Regressed(var point, var change, double tolerance) ->
                "The " + formatMetric(change.metric()) + " of "
                        + point.comparison().patched().name() + " is worse"
                        + formatAt(point.conditions()) + " (" + formatChange(change.change()) + "), beyond the "
                        + formatPrecisePercent(tolerance) + " allowed.";
            case GateResult.TooFewRuns(var point) ->
                "Too few runs for a verdict" + formatAt(point.conditions()) + ": each side needs "
                        + point.comparison().runsNeeded() + ".";
            case GateResult.Unmeasured(var quantity) -> "The runs do not all measure " + formatQuantity(quantity) + ".";
            case GateResult.MoreFailures(var failures) -> ComparisonWarningText.format(failures);
            case GateResult.Incomplete(var missing) -> ComparisonWarningText.format(missing);
        };
    }

    /** Such as "Against base, the throughput of patched is better at 4 threads (+33%); inconclusive at 1 thread (0%)." */
    private static String formatVerdicts(List<Point> points) {
        Map<String, List<String>> byVerdict = new LinkedHashMap<>();
        for (Point point : points) {
            Change headline = point.comparison().headlines().getFirst();
            String verdict = point.comparison().hasEnoughRuns()
                    ? formatEnum(headline.verdict())
                    : "undecided, with too few runs,";
            byVerdict
                    .computeIfAbsent(verdict, _ -> new ArrayList<>())
                    .add((formatConditions(point.conditions()) + " (" + formatChange(headline.change()) + ")").strip());
        }
        Comparison first = points.getFirst().comparison();
        String separator = points.getFirst().conditions().equals(Sweep.Conditions.NONE) ? " " : " at ";
        return "Against " + first.base().name() + ", the "
                + formatMetric(first.headlines().getFirst().metric()) + " of "
                + first.patched().name() + " is "
                + byVerdict.entrySet().stream()
                        .map(group -> group.getKey()
                                + (points.size() > MAX_LISTED_POINTS
                                        ? " at " + group.getValue().size() + " of " + points.size() + " points"
                                        : separator + String.join(" and ", group.getValue())))
                        .collect(joining("; "))
                + ".";
    }

    private static String describeCurve(Curve curve) {
        String peak = formatCurveName(curve) + " peaks at " + formatStep(curve, curve.peak()) + " with "
                + formatMetricValue(curve.metric(), curve.peak().median());
        Sweep.Collapse collapse = curve.collapse();
        if (collapse == null) {
            return peak + ".";
        }
        String decline = formatChange(collapse.change().change()) + " at " + formatStep(curve, collapse.step())
                + (collapse.change().interval() == null
                        ? ""
                        : " ("
                                + ComparisonLabels.formatInterval(
                                        collapse.change().interval()) + ")");
        return collapse.change().verdict() == Verdict.WORSE
                ? peak + ", then collapses: " + decline + "."
                : peak + ", and may collapse beyond it: " + decline + ", which is not significant.";
    }

    private static String describeFit(Curve curve, ScalabilityFit fit) {
        int maxThreads = curve.steps().stream()
                .mapToInt(step -> Integer.parseInt(step.axisValue()))
                .max()
                .orElseThrow();
        String peak = Double.isFinite(fit.peakHigh()) && fit.peakThreads() <= maxThreads
                ? "a peak at " + formatCount(fit.peakThreads(), "thread") + " (95% interval "
                        + formatCount(Math.floor(fit.peakLow())) + " to " + formatCount(Math.ceil(fit.peakHigh())) + ")"
                : "no significant peak up to " + formatCount(maxThreads, "thread");
        return "The Universal Scalability Law gives " + formatCurveName(curve) + " a serial fraction of "
                + formatPrecisePercent(fit.contention()) + " and " + peak + ".";
    }

    private static String formatStep(Curve curve, Sweep.Step step) {
        return curve.axis().equals(Sweep.THREADS)
                ? formatCount(Integer.parseInt(step.axisValue()), "thread")
                : curve.axis() + "=" + step.axisValue();
    }
}
