package dev.holdup.flamegraphs.page;

import static dev.holdup.analyzer.report.ComparisonLabels.formatInterval;
import static dev.holdup.analyzer.report.ComparisonLabels.formatMetricValue;
import static dev.holdup.analyzer.report.Formats.formatFileName;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.Metric;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.compare.Verdict;
import dev.holdup.analyzer.report.Cell;
import dev.holdup.analyzer.report.ChangeRow;
import dev.holdup.analyzer.report.ComparisonLabels;
import dev.holdup.analyzer.report.ComparisonText;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.analyzer.report.SweepText;
import dev.holdup.analyzer.report.WarningMessage;
import dev.holdup.flamegraphs.tree.LabelTable;
import dev.holdup.flamegraphs.tree.NodeLabel;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data of a comparison's page. {@code web/src/data.ts} declares the same shape. */
record ComparisonPage(
        String kind,
        String title,
        String headline,
        List<String> finding,
        List<PointPanel> comparisons,
        List<Curve> curves,
        List<NodeLabel> boxes) {

    private static final int MAX_SITES = 100;

    /** Shared among the points of a sweep. Each node is tested, and carries its values as text. */
    private static final int MAX_NODES = 40_000;

    /** One point of a sweep. */
    record PointPanel(
            String conditions,
            String finding,
            Side base,
            Side patched,
            List<Row> totals,
            List<SiteTable> tables,
            @Nullable DifferentialGraph differential,
            List<WarningMessage> warnings) {}

    /** {@code variantIndex} selects a color that is the same throughout the page. */
    record Side(String name, int variantIndex, List<String> runs) {}

    record SiteTable(String title, List<Row> rows, int omitted) {}

    /** A {@link ChangeRow} with formatted values. */
    record Row(
            String label,
            @Nullable String method,
            String note,
            Runs base,
            Runs patched,
            Cell change,
            @Nullable Interval interval,
            Verdict verdict,
            String verdictText) {}

    /** An infinite end is null. */
    record Interval(@Nullable Double low, @Nullable Double high, String text) {}

    record Runs(Cell median, List<Cell> runs) {}

    record Curve(String name, int variantIndex, String axis, String unit, List<Step> steps) {}

    record Step(String at, Runs runs) {}

    static ComparisonPage of(Sweep sweep) {
        LabelTable labels = new LabelTable();
        List<String> variants = Stream.concat(
                        sweep.points().stream()
                                .map(Sweep.Point::comparison)
                                .flatMap(each -> Stream.of(
                                        each.base().name(), each.patched().name())),
                        sweep.curves().stream().map(Sweep.Curve::variant))
                .distinct()
                .toList();
        List<PointPanel> points = sweep.points().stream()
                .map(point -> toPanel(
                        point, variants, labels, MAX_NODES / sweep.points().size()))
                .toList();
        List<String> sentences = SweepText.formatSentences(sweep);
        return new ComparisonPage(
                "comparison",
                String.join(", ", variants.subList(1, variants.size())) + " against " + variants.getFirst(),
                sentences.getFirst(),
                sentences.subList(1, sentences.size()),
                points,
                sweep.curves().stream().map(curve -> toCurve(curve, variants)).toList(),
                labels.all());
    }

    private static PointPanel toPanel(Sweep.Point point, List<String> variants, LabelTable labels, int maxNodes) {
        Comparison comparison = point.comparison();
        return new PointPanel(
                ComparisonLabels.formatConditions(point.conditions()),
                ComparisonText.formatParagraph(comparison),
                toSide(comparison.base(), variants),
                toSide(comparison.patched(), variants),
                ChangeRow.ofHeadlines(comparison).stream()
                        .map(ComparisonPage::toRow)
                        .toList(),
                Stream.concat(Stream.of(ChangeRow.ofSites(comparison)), ChangeRow.ofExtras(comparison).stream())
                        .map(ComparisonPage::toTable)
                        .toList(),
                DifferentialGraph.of(comparison, labels, maxNodes),
                comparison.warnings().stream()
                        .map(warning -> WarningMessage.of(warning, path -> formatRunName(comparison, path)))
                        .toList());
    }

    /** The runs of both sides often have the same file names, so a run is qualified by its side. */
    private static String formatRunName(Comparison comparison, String path) {
        return Stream.of(comparison.base(), comparison.patched())
                        .filter(side -> side.runNames().contains(path))
                        .map(side -> side.name() + "/")
                        .findFirst()
                        .orElse("")
                + formatFileName(path);
    }

    private static Side toSide(Comparison.Side side, List<String> variants) {
        return new Side(
                side.name(),
                variants.indexOf(side.name()),
                side.runNames().stream().map(Formats::formatFileName).toList());
    }

    private static SiteTable toTable(ChangeRow.Section section) {
        List<Row> rows = section.rows().stream()
                .limit(MAX_SITES)
                .map(ComparisonPage::toRow)
                .toList();
        return new SiteTable(section.title(), rows, section.rows().size() - rows.size());
    }

    private static Row toRow(ChangeRow row) {
        Change change = row.change();
        Change.Interval interval = change.interval();
        return new Row(
                row.label(),
                row.method(),
                row.locks(),
                toRuns(
                        change.metric(),
                        Cell.of(change.base(), _ -> ComparisonLabels.formatBase(change)),
                        change.runs().base()),
                toRuns(
                        change.metric(),
                        Cell.of(change.patched(), _ -> ComparisonLabels.formatPatched(change)),
                        change.runs().patched()),
                Cell.of(change.change(), ComparisonLabels::formatChange),
                interval == null
                        ? null
                        : new Interval(
                                Cell.toFinite(interval.low()),
                                Cell.toFinite(interval.high()),
                                formatInterval(interval)),
                row.verdict(),
                row.verdictText());
    }

    private static Runs toRuns(Metric metric, Cell median, List<Double> values) {
        DoubleFunction<String> format = value -> formatMetricValue(metric, value);
        return new Runs(
                median, values.stream().map(value -> Cell.of(value, format)).toList());
    }

    private static Curve toCurve(Sweep.Curve curve, List<String> variants) {
        return new Curve(
                ComparisonLabels.formatCurveName(curve),
                variants.indexOf(curve.variant()),
                curve.axis(),
                ComparisonLabels.formatMetric(curve.metric()),
                curve.steps().stream()
                        .map(step -> new Step(
                                step.axisValue(),
                                toRuns(
                                        curve.metric(),
                                        Cell.of(step.median(), value -> formatMetricValue(curve.metric(), value)),
                                        step.scores())))
                        .toList());
    }
}
