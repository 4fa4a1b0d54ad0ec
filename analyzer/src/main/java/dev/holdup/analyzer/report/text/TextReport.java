package dev.holdup.analyzer.report.text;

import static dev.holdup.analyzer.report.Formats.formatPercent;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.Finding;
import dev.holdup.analyzer.breakdown.Findings;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.report.Column;
import dev.holdup.analyzer.report.Columns;
import dev.holdup.analyzer.report.FindingText;
import dev.holdup.analyzer.report.Labels;
import dev.holdup.analyzer.report.Report;
import dev.holdup.analyzer.report.WarningText;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Tone;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** A report as a document: deadlocks, the findings, and then the selected view. */
public final class TextReport {
    private final Report report;
    private final Breakdown breakdown;
    private final Document out;

    private TextReport(Report report, Document out) {
        this.report = report;
        this.breakdown = report.breakdown();
        this.out = out;
    }

    public static void write(Report report, Document out) throws IOException {
        for (Warning warning : report.breakdown().warnings()) {
            if (warning instanceof RecordingWarning.Deadlock) {
                out.writeParagraph(Tone.BAD, List.of(WarningText.format(warning)));
            }
        }
        FindingText findings = new FindingText(report.breakdown());
        for (String headline : findings.formatOpening()) {
            out.writeParagraph(Tone.STRONG, List.of(headline));
        }
        out.writeParagraph(Tone.PLAIN, findings.formatAll());
        new TextReport(report, out).writeView();
    }

    /** Returns the warnings that {@link #write} does not state. */
    public static List<Warning> getUnstatedWarnings(Breakdown breakdown) {
        boolean statesNoMatch = Findings.summarizeTotals(breakdown) instanceof Finding.NoMatch;
        return breakdown.warnings().stream()
                .filter(warning -> !(warning instanceof RecordingWarning.Deadlock))
                .filter(warning -> !(statesNoMatch && warning instanceof FilterWarning.NoMatch))
                .toList();
    }

    /** Appends the unstated warnings, for a document that will be read without standard error. */
    public static void writeWarnings(Breakdown breakdown, Document out) throws IOException {
        for (Warning warning : getUnstatedWarnings(breakdown)) {
            out.writeParagraph("Warning: " + WarningText.format(warning));
        }
    }

    private void writeView() throws IOException {
        Columns columns = new Columns(breakdown);
        switch (report.view()) {
            case LOCK -> new LockOverview(report, out).write();
            case SITE -> writeRows("site", breakdown.sites(), columns::forSites, Labels::formatSite);
            case HOLDER -> writeHolders(columns);
            case THREAD -> writeRows("thread", breakdown.threads(), columns::forThreads, Labels::formatThread);
            case INSTANCE -> writeRows("instance", report.instances(), columns::forInstances, Labels::formatInstance);
            case CALLERS -> writeCallers();
        }
    }

    private <R> void writeRows(
            String noun, List<R> rows, Function<List<R>, List<Column<R>>> columns, Function<R, String> name)
            throws IOException {
        // If nothing waited at all, the finding has said why.
        if (rows.isEmpty() && !breakdown.locks().isEmpty()) {
            out.writeParagraph("The input does not identify " + noun + "s.");
        }
        new RankedTable<>(report, noun, rows, columns).addAll(name, _ -> "").writeTo(out, noun);
    }

    private void writeHolders(Columns columns) throws IOException {
        List<HolderRow> rows = breakdown.holders();
        if (!breakdown.locks().isEmpty() && rows.stream().allMatch(row -> row.callSite() == null)) {
            out.writeParagraph(Labels.explainMissingHolders(
                    breakdown.locks().getFirst().lock().kind()));
        }
        new RankedTable<>(report, "holder", rows, _ -> columns.forHoldersOfAllLocks())
                .addAll(Labels::formatHolder, Labels::describeHolder)
                .writeTo(out, "holder");
    }

    private void writeCallers() throws IOException {
        List<String> lines = CallerTree.formatLines(breakdown, report.callers());
        if (!lines.isEmpty()) {
            out.writePreformatted(lines);
        } else if (!breakdown.locks().isEmpty()) {
            out.writeParagraph(
                    breakdown.sites().isEmpty()
                            ? "The input has no stacks, so it does not identify callers."
                            : "No lock has at least --min-share " + formatPercent(report.minCallerShare())
                                    + " of the waiting.");
        }
    }
}
