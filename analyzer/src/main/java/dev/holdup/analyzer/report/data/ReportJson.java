package dev.holdup.analyzer.report.data;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.report.FindingText;
import dev.holdup.analyzer.report.Report;
import dev.holdup.analyzer.report.View;
import dev.holdup.analyzer.report.WarningMessage;
import java.io.IOException;
import java.io.Writer;
import java.util.TreeMap;

/** A whole breakdown as JSON. A view other than the default adds its own list. */
public final class ReportJson {
    private static final int SCHEMA = 1;

    private static final Fields<LockRow> LOCK_WITH_DETAILS = ReportFields.LOCK
            .with("sites", lock -> ReportFields.SITE.toObjects(lock.sites()))
            .with("impreciseFields", ReportFields::listImpreciseFields)
            .with("holders", lock -> ReportFields.HOLDER.toObjects(lock.holders()));

    private static final Fields<LockRow> RESOURCE_WITH_DETAILS =
            LOCK_WITH_DETAILS.with("resourceType", row -> row.lock().resourceType());

    private ReportJson() {}

    public static void write(Report report, Writer out) throws IOException {
        Breakdown breakdown = report.breakdown();
        RunStatistics run = breakdown.profile().statistics();
        FindingText findings = new FindingText(breakdown);
        JsonObject root = new JsonObject()
                .add("schema", SCHEMA)
                .add(
                        "inputs",
                        breakdown.profile().inputs().stream()
                                .map(ReportJson::toObject)
                                .toList())
                .add("durationNanos", run.durationNanos())
                .add("operations", run.operations())
                .add("throughput", run.throughput())
                .add("threadCount", run.threadCount())
                .add("threadNanos", run.threadNanos())
                .add("cpus", run.cpuCount())
                .add("rankedBy", breakdown.basis().measure().key())
                .add("sampleClock", breakdown.samples().clock())
                .add("finding", findings.formatSummary())
                .add("findings", ReportFields.FINDING.toObjects(report.limit(breakdown.bottlenecks())))
                .add("focus", findings.formatFocus())
                .add("totals", ReportFields.TOTALS.toObject(breakdown.totals()))
                .add("locks", LOCK_WITH_DETAILS.toObjects(report.limit(report.locks())))
                .add("otherWaits", RESOURCE_WITH_DETAILS.toObjects(report.limit(breakdown.otherWaits())));
        if (report.includeUncontended()) {
            root.add("idleWaits", LOCK_WITH_DETAILS.toObjects(report.limit(breakdown.idleWaits())));
        }
        if (report.view() != View.LOCK) {
            ReportFields.ViewData view = ReportFields.getViewData(report);
            root.add(view.name(), view.rows());
        }
        root.add(
                "warnings",
                breakdown.warnings().stream()
                        .map(warning -> WarningMessage.of(warning, path -> path))
                        .toList());
        Json.write(out, root);
    }

    private static JsonObject toObject(Input input) {
        return new JsonObject()
                .add("path", input.path())
                .add("format", input.format().key())
                .add("events", new TreeMap<>(input.events()))
                .add("settings", new TreeMap<>(input.settings()));
    }
}
