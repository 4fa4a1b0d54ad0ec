package dev.holdup.analyzer.report.text;

import static dev.holdup.analyzer.report.ComparisonLabels.formatChange;
import static dev.holdup.analyzer.report.ComparisonLabels.formatConditions;
import static dev.holdup.analyzer.report.ComparisonLabels.formatCurveName;
import static dev.holdup.analyzer.report.ComparisonLabels.formatInterval;
import static dev.holdup.analyzer.report.ComparisonLabels.formatMetricValue;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatDecimal;
import static java.util.Comparator.comparing;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.ComparisonWarning;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.compare.Sweep.Curve;
import dev.holdup.analyzer.report.ChangeRow;
import dev.holdup.analyzer.report.ComparisonLabels;
import dev.holdup.analyzer.report.ComparisonText;
import dev.holdup.analyzer.report.ComparisonWarningText;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.analyzer.report.SweepText;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Table;
import dev.holdup.analyzer.report.document.Table.Heading;
import dev.holdup.analyzer.report.document.Tone;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A comparison as a document. The verdict comes last, where it stays visible in a terminal. */
public final class TextComparison {
    private final Comparison comparison;
    private final int maxRows;
    private final Table table;

    private TextComparison(Comparison comparison, int maxRows) {
        this.comparison = comparison;
        this.maxRows = maxRows;
        List<Heading> headings = new ArrayList<>(List.of(
                Heading.left("MEASURE"),
                Heading.right(comparison.base().name().toUpperCase(Locale.ROOT)),
                Heading.right(comparison.patched().name().toUpperCase(Locale.ROOT)),
                Heading.right("CHANGE")));
        if (comparison.hasEnoughRuns()) {
            headings.addAll(List.of(Heading.left("VERDICT"), Heading.right("95% INTERVAL"), Heading.right("P")));
        }
        table = new Table(headings);
    }

    /** Writes at most {@code maxRows} rows per section, and {@code warnings} before the verdict. */
    public static void write(Sweep sweep, int maxRows, List<ComparisonWarning> warnings, Document out)
            throws IOException {
        for (Sweep.Point point : sweep.points()) {
            Comparison comparison = point.comparison();
            String conditions = formatConditions(point.conditions());
            out.writeParagraph((conditions.isEmpty() ? "" : conditions + ": ") + formatRuns(comparison.patched())
                    + " against " + formatRuns(comparison.base()) + ". Values are medians.");
            out.writeTable(new TextComparison(comparison, maxRows).createTable());
            if (!sweep.isSingleComparison()) {
                out.writeParagraph(ComparisonText.formatParagraph(comparison));
            }
        }
        if (!sweep.curves().isEmpty()) {
            out.writeTable(createScalingTable(sweep.curves()));
        }
        for (ComparisonWarning warning : warnings) {
            out.writeParagraph("Warning: " + ComparisonWarningText.format(warning));
        }
        out.writeParagraph(Tone.STRONG, SweepText.formatSentences(sweep));
    }

    private static String formatRuns(Comparison.Side side) {
        return formatCount(side.runNames().size(), "run") + " of " + side.name();
    }

    private Table createTable() {
        for (ChangeRow row : ChangeRow.ofHeadlines(comparison)) {
            addRow("", row);
            if (row.change().equals(comparison.total())) {
                addSection(ChangeRow.ofSites(comparison).rows());
            }
        }
        for (ChangeRow.Section section : ChangeRow.ofExtras(comparison)) {
            table.addRow(Tone.FAINT, List.of(section.title()), "");
            addSection(section.rows());
        }
        return table;
    }

    /** Half of the row limit goes to the largest rows, and the other half first to significant ones. */
    private void addSection(List<ChangeRow> rows) {
        int largestCount = maxRows - maxRows / 2;
        IntStream.range(0, rows.size())
                .boxed()
                .sorted(comparing(index ->
                        index >= largestCount && !rows.get(index).change().isSignificant()))
                .limit(maxRows)
                .sorted()
                .forEach(index -> addRow("  ", rows.get(index)));
        if (rows.size() > maxRows) {
            table.addRow(Tone.FAINT, List.of("  " + (rows.size() - maxRows) + " more: see --top"), "");
        }
    }

    private void addRow(String indent, ChangeRow row) {
        Change change = row.change();
        List<String> cells = new ArrayList<>(List.of(
                indent + row.label(),
                ComparisonLabels.formatBase(change),
                ComparisonLabels.formatPatched(change),
                formatChange(change.change())));
        if (comparison.hasEnoughRuns()) {
            String p = change.p() < 0.001 ? "<0.001" : formatDecimal(change.p(), 3);
            cells.addAll(List.of(row.verdictText(), formatInterval(change.interval()), p));
        }
        Tone tone = switch (row.verdict()) {
            case BETTER -> Tone.GOOD;
            case WORSE -> Tone.BAD;
            case INCONCLUSIVE -> Tone.PLAIN;
        };
        table.addRow(tone, cells, row.locks());
    }

    /** Has a row for each step, and a column for each curve. */
    private static Table createScalingTable(List<Curve> curves) {
        Table table = new Table(Stream.concat(
                        Stream.of(curves.getFirst().axis()), curves.stream().map(curve -> formatCurveName(curve)))
                .map(title -> Heading.right(title.toUpperCase(Locale.ROOT)))
                .toList());
        curves.stream()
                .sorted(Comparator.comparingInt(curve -> -curve.steps().size()))
                .flatMap(curve -> curve.steps().stream().map(Sweep.Step::axisValue))
                .distinct()
                .forEachOrdered(value -> table.addRow(Stream.concat(
                                Stream.of(value), curves.stream().map(curve -> formatScore(curve, value)))
                        .toList()));
        return table;
    }

    private static String formatScore(Curve curve, String axisValue) {
        return curve.steps().stream()
                .filter(step -> step.axisValue().equals(axisValue))
                .map(step ->
                        (step.equals(curve.peak()) ? "peak " : "") + formatMetricValue(curve.metric(), step.median()))
                .findFirst()
                .orElse(Formats.UNMEASURED);
    }
}
