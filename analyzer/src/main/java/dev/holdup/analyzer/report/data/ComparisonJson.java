package dev.holdup.analyzer.report.data;

import static dev.holdup.analyzer.report.Formats.formatEnum;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.Comparison.Side;
import dev.holdup.analyzer.compare.Comparison.Site;
import dev.holdup.analyzer.compare.LowerBound;
import dev.holdup.analyzer.compare.ScalabilityFit;
import dev.holdup.analyzer.compare.SiteKey;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.report.ComparisonLabels;
import dev.holdup.analyzer.report.ComparisonText;
import dev.holdup.analyzer.report.WarningMessage;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A comparison as one JSON object, and a sweep as a list of them. docs/comparing.md describes the fields. */
public final class ComparisonJson {
    private static final int SCHEMA = 1;

    private ComparisonJson() {}

    public static void write(Sweep sweep, Writer out) throws IOException {
        List<JsonObject> points = sweep.points().stream()
                .map(point -> toObject(point, sweep.curves()))
                .toList();
        Json.write(out, sweep.isSingleComparison() ? points.getFirst() : points);
    }

    private static JsonObject toObject(Sweep.Point point, List<Sweep.Curve> curves) {
        Comparison comparison = point.comparison();
        return new JsonObject()
                .add("schema", SCHEMA)
                .add("finding", ComparisonText.formatParagraph(comparison))
                .add("threads", point.conditions().threads())
                .add("settings", point.conditions().settings())
                .add("filters", comparison.filters())
                .add("variants", toPair(comparison, Side::name))
                .add("basis", comparison.normalization())
                .add("measure", comparison.measure())
                .add("runs", toPair(comparison, side -> side.runNames().size()))
                .add("runsNeeded", comparison.runsNeeded())
                .add("throughput", toNullableObject(comparison.throughput()))
                .add("unrecorded", toNullableObject(comparison.unrecorded()))
                .add("wait", toNullableObject(comparison.waiting()))
                .add("total", toNullableObject(comparison.total()))
                .add("tail", toNullableObject(comparison.tail()))
                .add("spinShare", toPair(comparison, Side::spinShare))
                .add("parkShare", toPair(comparison, Side::parkShare))
                .add("sites", toObjects(comparison.sites()))
                .add("holders", toObjects(comparison.holders()))
                .add("otherWaits", toObjects(comparison.otherWaits()))
                .add("shares", toObjects(comparison.shares()))
                .add("scaling", curves.stream().map(ComparisonJson::toObject).toList())
                .add(
                        "warnings",
                        comparison.warnings().stream()
                                .map(warning -> WarningMessage.of(warning, path -> path))
                                .toList());
    }

    private static JsonObject toObject(Sweep.Curve curve) {
        JsonObject medians = new JsonObject();
        curve.steps().forEach(step -> medians.add(step.axisValue(), step.median()));
        Sweep.Collapse collapse = curve.collapse();
        ScalabilityFit fit = curve.fit();
        return new JsonObject()
                .add("variant", ComparisonLabels.formatCurveName(curve))
                .add("axis", curve.axis())
                .add("medians", medians)
                .add("peak", curve.peak().axisValue())
                .add(
                        "collapse",
                        collapse == null
                                ? null
                                : new JsonObject()
                                        .add("at", collapse.step().axisValue())
                                        .addAll(toObject(collapse.change())))
                .add("fit", fit == null ? null : toObject(fit));
    }

    private static JsonObject toObject(ScalabilityFit fit) {
        return new JsonObject()
                .add("contention", fit.contention())
                .add("coherency", fit.coherency())
                .add("peakThreads", fit.peakThreads())
                .add("low", fit.peakLow())
                .add("high", fit.peakHigh());
    }

    static JsonObject toObject(Change change) {
        Change.Interval interval = change.interval();
        return new JsonObject()
                .add("base", change.base())
                .add("patched", change.patched())
                .add("change", change.change())
                .add("low", interval == null ? null : interval.low())
                .add("high", interval == null ? null : interval.high())
                .add("p", change.p())
                .add("verdict", change.verdict())
                .add("new", change.isNew())
                .add("lowerBound", change.lowerBound() == LowerBound.NONE ? null : change.lowerBound())
                .add(
                        "unit",
                        formatEnum(change.metric().unit()) + "/"
                                + formatEnum(change.metric().per()))
                .add("values", change.runs());
    }

    static List<JsonObject> toObjects(List<Site> sites) {
        return sites.stream()
                .map(site -> new JsonObject()
                        .add("method", site.method())
                        .add("lock", ReportFields.getName(site.lock()))
                        .add("patchedLock", ReportFields.getName(site.patched().lock()))
                        .add("baseHolder", getMethod(site.base().holder()))
                        .add("patchedHolder", getMethod(site.patched().holder()))
                        .addAll(toObject(site.change())))
                .toList();
    }

    private static @Nullable String getMethod(@Nullable SiteKey key) {
        return key == null ? null : key.fullName();
    }

    private static @Nullable JsonObject toNullableObject(@Nullable Change change) {
        return change == null ? null : toObject(change);
    }

    private static JsonObject toPair(Comparison comparison, Function<Side, Object> value) {
        return new JsonObject()
                .add("base", value.apply(comparison.base()))
                .add("patched", value.apply(comparison.patched()));
    }
}
