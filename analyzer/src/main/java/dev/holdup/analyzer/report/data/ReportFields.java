package dev.holdup.analyzer.report.data;

import dev.holdup.analyzer.breakdown.Bottleneck;
import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.CallerRow;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.breakdown.InstanceRow;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.SiteRow;
import dev.holdup.analyzer.breakdown.ThreadRow;
import dev.holdup.analyzer.breakdown.WaitSummary;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.report.BottleneckText;
import dev.holdup.analyzer.report.Labels;
import dev.holdup.analyzer.report.Report;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON and CSV fields of each kind of row. docs/json.md describes them. */
final class ReportFields {
    static final Fields<WaitSummary> TOTALS = createMeasureFields(summary -> summary);

    static final Fields<LockRow> LOCK = createLockFields("name", LockRow::lock)
            .with("instances", LockRow::instanceCount)
            .with(createMeasureFields(LockRow::summary))
            .withRounded("handoffNanos", LockRow::handoffNanos)
            .with("utilization", LockRow::utilization);

    static final Fields<SiteRow> SITE = createFrameFields(SiteRow::callSite)
            .with("phase", SiteRow::phase)
            .with(createMeasureFields(SiteRow::summary));

    static final Fields<HolderRow> HOLDER = createFrameFields(HolderRow::callSite)
            .withRounded("blameNanos", HolderRow::blameNanos)
            .withRounded(Measure.HOLD_NANOS.key(), HolderRow::holdNanos)
            .withRounded("observations", HolderRow::observations)
            .withRounded("runningNanos", row -> row.getBlameNanos(HolderState.RUNNING))
            .withRounded(
                    "offCpuNanos",
                    row -> row.getBlameNanos(HolderState.OFF_CPU) + row.getBlameNanos(HolderState.TERMINATED))
            .withRounded("gcPauseNanos", row -> row.getBlameNanos(HolderState.GC_PAUSE))
            .withRounded("waitingNanos", row -> row.getBlameNanos(HolderState.WAITING))
            .with("waitingFor", row -> getName(row.waitingFor()))
            .with("mostlyIn", row -> getMethod(row.mostlyIn()))
            .withRounded(
                    "runnableNanos",
                    row -> row.getBlameNanos(HolderState.RUNNABLE) + row.getBlameNanos(HolderState.UNMOUNTED))
            .withRounded("transitiveBlameNanos", HolderRow::transitiveBlameNanos)
            .with("appFrame", row -> getMethod(row.appFrame()));

    static final Fields<Bottleneck> FINDING = Fields.<Bottleneck>empty()
            .with("name", finding -> finding.row().lock().name())
            .with("kind", finding -> finding.row().lock().kind())
            .with("resourceType", finding -> finding.row().lock().resourceType())
            .withRounded(Measure.WAIT_NANOS.key(), Bottleneck::waitNanos)
            .with("waiterMethod", finding -> getMethod(finding.waiter()))
            .with("waiterAppFrame", finding -> getMethod(finding.waiterAppFrame()))
            .with("holderMethod", finding -> getRootMethod(finding, HolderRow::callSite))
            .with("holderAppFrame", finding -> getRootMethod(finding, HolderRow::appFrame))
            .with("message", BottleneckText::format);

    private static final Fields<ThreadRow> THREAD = Fields.<ThreadRow>empty()
            .with("thread", row -> row.thread().isEmpty() ? null : row.thread())
            .with("lock", row -> getName(row.worstLock()))
            .withRounded("blameNanos", ThreadRow::blameNanos)
            .with(createMeasureFields(ThreadRow::summary));

    private static final Fields<InstanceRow> INSTANCE = createLockFields("lock", InstanceRow::lock)
            .with("instance", InstanceRow::number)
            .with(createMeasureFields(InstanceRow::summary));

    /** The rows of a view, and the {@code name} of their list in JSON. */
    record ViewData(String name, List<String> fieldNames, Iterable<JsonObject> rows) {
        static <R> ViewData of(String name, Fields<R> fields, List<R> rows) {
            return new ViewData(name, fields.names(), fields.toObjects(rows));
        }
    }

    private ReportFields() {}

    static ViewData getViewData(Report report) {
        Breakdown breakdown = report.breakdown();
        return switch (report.view()) {
            case LOCK ->
                ViewData.of(
                        "locks",
                        LOCK,
                        Stream.concat(
                                        report.limit(report.locks()).stream(),
                                        report.limit(breakdown.otherWaits()).stream())
                                .toList());
            case SITE ->
                ViewData.of(
                        "sites", createLockFields("lock", SiteRow::lock).with(SITE), report.limit(breakdown.sites()));
            case HOLDER ->
                ViewData.of(
                        "holders",
                        createLockFields("lock", HolderRow::lock).with(HOLDER),
                        report.limit(breakdown.holders()));
            case THREAD -> ViewData.of("threads", THREAD, report.limit(breakdown.threads()));
            case INSTANCE -> ViewData.of("instances", INSTANCE, report.limit(report.instances()));
            case CALLERS -> ViewData.of("callers", createCallerFields(breakdown), report.callers());
        };
    }

    static List<String> listImpreciseFields(LockRow row) {
        return Stream.concat(
                        Stream.of(Measure.values()).filter(row::isImprecise).map(Measure::key),
                        Stream.of("handoffNanos").filter(_ -> row.isHandoffImprecise()))
                .toList();
    }

    static @Nullable String getName(@Nullable Lock lock) {
        return lock == null ? null : lock.name();
    }

    private static @Nullable String getRootMethod(Bottleneck finding, Function<HolderRow, @Nullable Frame> frame) {
        HolderRow root = finding.rootHolder();
        return root == null ? null : getMethod(frame.apply(root));
    }

    private static @Nullable String getMethod(@Nullable Frame frame) {
        return frame == null ? null : frame.method();
    }

    private static Fields<CallerRow> createCallerFields(Breakdown breakdown) {
        Measure measure = breakdown.basis().measure();
        return Fields.<CallerRow>empty()
                .with("depth", CallerRow::depth)
                .with("label", Labels::formatCaller)
                .with(createFrameFields(CallerRow::frame))
                .with(measure.key(), row -> round(measure, row.weight()))
                .with("share", row -> breakdown.getShare(row));
    }

    private static <R> Fields<R> createMeasureFields(Function<R, WaitSummary> summary) {
        Fields<R> fields = Fields.empty();
        for (Measure measure : Measure.values()) {
            fields = fields.with(
                    measure.key(), row -> round(measure, summary.apply(row).get(measure)));
        }
        return fields;
    }

    private static <R> Fields<R> createLockFields(String nameKey, Function<R, Lock> lock) {
        return Fields.<R>empty()
                .with(nameKey, row -> lock.apply(row).name())
                .with("type", row -> lock.apply(row).type())
                .with("kind", row -> lock.apply(row).kind());
    }

    private static <R> Fields<R> createFrameFields(Function<R, @Nullable Frame> frameOfRow) {
        return Fields.<R>empty()
                .with("method", row -> getMethod(frameOfRow.apply(row)))
                .with("line", row -> {
                    Frame frame = frameOfRow.apply(row);
                    return frame == null || frame.line() <= Frame.NO_LINE ? null : frame.line();
                });
    }

    /** Collapsed stacks may have fractional sample counts. Any other fraction is noise from weighting. */
    private static double round(Measure measure, double value) {
        boolean keepsFraction = measure.unit() == Measure.Unit.SAMPLES && value != Math.rint(value);
        return keepsFraction ? Math.rint(value * 1e6) / 1e6 : Math.rint(value);
    }
}
