package dev.holdup.analyzer.report;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.breakdown.InstanceRow;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.RankingBasis;
import dev.holdup.analyzer.breakdown.Shares;
import dev.holdup.analyzer.breakdown.SiteRow;
import dev.holdup.analyzer.breakdown.SummaryRow;
import dev.holdup.analyzer.breakdown.ThreadRow;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The columns of every table of a breakdown. The first column of each list is the one that ranks the rows. */
public final class Columns {
    private final Breakdown breakdown;

    public Columns(Breakdown breakdown) {
        this.breakdown = breakdown;
    }

    /** The columns for locks, and for any other {@code rows} of lock waits. */
    public <R extends SummaryRow> List<Column<R>> forWaits(List<R> rows) {
        List<Column<R>> columns =
                new ArrayList<>(List.of(Column.of(breakdown.basis().measure()), createShareColumn()));
        Column<R> spin = Column.ofNumber(
                "Spin",
                "The share of the waiting spent spinning",
                row -> row.summary().spinShare(),
                Formats::formatPercent);
        Column<R> park = Column.ofNumber(
                "Park",
                "The share of the waiting spent parked",
                row -> row.summary().parkShare(),
                Formats::formatPercent);
        columns.addAll(
                switch (breakdown.basis()) {
                    case TIME ->
                        List.<Column<R>>of(
                                Column.of(Measure.WAITS),
                                Column.of(Measure.P99_NANOS),
                                spin,
                                park,
                                Column.of(Measure.CAS_FAILURES),
                                Column.of(Measure.MAX_NANOS));
                    case SAMPLES -> List.<Column<R>>of(createShareOfSamplesColumn(), spin, park);
                    case COUNTERS ->
                        Columns.<R>forCounters().subList(1, forCounters().size());
                });
        if (breakdown.basis() == RankingBasis.TIME && rows.stream().anyMatch(Columns::hasOnlySamples)) {
            columns.add(Column.of(Measure.WAIT_SAMPLES));
        }
        return columns;
    }

    public static <R extends SummaryRow> List<Column<R>> forCounters() {
        return List.of(
                Column.of(Measure.PARKS),
                Column.of(Measure.SHARED_ACQUIRES),
                Column.of(Measure.EXCLUSIVE_ACQUIRES),
                Column.of(Measure.SPIN_DELAYS),
                createPerAcquireColumn("BLK/ACQ", "Parks per acquisition", Measure.PARKS),
                createPerAcquireColumn("DELAY/ACQ", "Spin delays per acquisition", Measure.SPIN_DELAYS));
    }

    public static List<Column<LockRow>> forOtherWaits(RankingBasis basis) {
        return List.of(
                Column.of(basis.measure()),
                Column.of(Measure.WAITS),
                Column.of(Measure.P99_NANOS),
                Column.of(Measure.MAX_NANOS));
    }

    /** The columns for the call sites of one {@code lock}. */
    public List<Column<SiteRow>> forSitesOf(LockRow lock) {
        Column<SiteRow> total = Column.of(RankingBasis.of(List.of(lock)).measure());
        return lock.lock().isContention()
                ? List.of(total, createShareColumn(), Column.of(Measure.WAITS))
                : List.of(total, Column.of(Measure.WAITS));
    }

    public List<Column<SiteRow>> forSites(List<SiteRow> rows) {
        return append(forWaits(rows), List.of(Column.ofText("Lock", Labels::formatLockOfSite)));
    }

    public List<Column<HolderRow>> forHolders() {
        return List.of(
                createBlameColumn(HolderRow::blameNanos),
                createShareColumn(row ->
                        breakdown.basis() == RankingBasis.TIME && row.lock().isContention()
                                ? breakdown.getShare(row.blameNanos())
                                : Double.NaN),
                Column.ofNumber(
                        Measure.HOLD_NANOS.label(),
                        Measure.HOLD_NANOS.description(),
                        HolderRow::holdNanos,
                        Formats::formatDuration),
                Column.ofNumber(
                        "Observations",
                        "The number of holds or samples behind the estimate",
                        row -> row.callSite() == null ? Double.NaN : row.observations(),
                        Formats::formatCount));
    }

    public List<Column<HolderRow>> forHoldersOfAllLocks() {
        return append(
                forHolders(), List.of(Column.ofText("Lock", row -> row.lock().name())));
    }

    public List<Column<ThreadRow>> forThreads(List<ThreadRow> rows) {
        Column<ThreadRow> lock = Column.ofText(
                "Waited most for",
                row -> row.worstLock() == null ? null : row.worstLock().name());
        return append(forWaits(rows), List.of(createBlameColumn(ThreadRow::blameNanos), lock));
    }

    public List<Column<InstanceRow>> forInstances(List<InstanceRow> rows) {
        return breakdown.basis() == RankingBasis.COUNTERS
                ? forWaits(rows)
                : append(
                        forWaits(rows),
                        List.of(Column.of(Measure.SHARED_ACQUIRES), Column.of(Measure.EXCLUSIVE_ACQUIRES)));
    }

    /** The columns for the JFR event types of an input. */
    public static List<Column<Map.Entry<String, Input.EventTotal>>> forEvents() {
        return List.of(Column.ofNumber(
                "Count",
                "The number of recorded events, unweighted",
                event -> (double) event.getValue().count(),
                Formats::formatCount));
    }

    private <R extends SummaryRow> Column<R> createShareColumn() {
        return createShareColumn(breakdown::getShare);
    }

    private static <R> Column<R> createShareColumn(ToDoubleFunction<R> share) {
        return Column.ofNumber("Share", "The share of the waiting for all locks", share, Formats::formatPercent);
    }

    private <R extends SummaryRow> Column<R> createShareOfSamplesColumn() {
        return Column.ofNumber(
                "Of all",
                "The share of all samples, including working ones",
                row -> Shares.of(row.summary().get(Measure.WAIT_SAMPLES), breakdown.referenceSampleCount()),
                Formats::formatPercent);
    }

    private static <R> Column<R> createBlameColumn(ToDoubleFunction<R> nanos) {
        return Column.ofNumber("Blame", "The wait time caused by holding the lock", nanos, Formats::formatDuration);
    }

    private static <R extends SummaryRow> Column<R> createPerAcquireColumn(
            String title, String description, Measure measure) {
        return Column.ofNumber(title, description, row -> row.summary().getPerAcquire(measure), Formats::formatRatio);
    }

    private static boolean hasOnlySamples(SummaryRow row) {
        return !row.summary().has(Measure.WAIT_NANOS) && row.summary().get(Measure.WAIT_SAMPLES) > 0;
    }

    private static <R> List<Column<R>> append(List<Column<R>> columns, List<Column<R>> more) {
        return Stream.concat(columns.stream(), more.stream()).toList();
    }
}
