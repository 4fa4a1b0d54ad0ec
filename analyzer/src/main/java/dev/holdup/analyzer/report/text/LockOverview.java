package dev.holdup.analyzer.report.text;

import static dev.holdup.analyzer.report.Formats.formatCallSite;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatPercent;
import static dev.holdup.analyzer.report.Formats.formatValue;
import static java.util.Comparator.comparingDouble;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.RankingBasis;
import dev.holdup.analyzer.breakdown.Shares;
import dev.holdup.analyzer.breakdown.SiteRow;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.report.Columns;
import dev.holdup.analyzer.report.Labels;
import dev.holdup.analyzer.report.Report;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Tone;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The default view: each lock with its waiters and holders, then exact counters, then other waits. */
final class LockOverview {
    /** The maximum number of sites and of holders per lock, and the number of locks that always show them. */
    private static final int MAX_DETAILS = 3;

    /** A lock with a smaller share of the waiting gets no details, and a site with less of its lock's gets no line. */
    private static final double MIN_DETAIL_SHARE = 0.01;

    private static final double MIN_SPIN_DELAY_SHARE = 0.05;

    private final Report report;
    private final Breakdown breakdown;
    private final Document out;

    /** A waiting or holding call site of a lock. */
    private record Detail(String name, double value, boolean isImprecise, String note) {}

    LockOverview(Report report, Document out) {
        this.report = report;
        this.breakdown = report.breakdown();
        this.out = out;
    }

    void write() throws IOException {
        boolean isResourceWorst = !breakdown.bottlenecks().isEmpty()
                && !breakdown.bottlenecks().getFirst().row().lock().isContention();
        if (isResourceWorst) {
            writeOtherWaits(Labels.OTHER_WAITS, breakdown.otherWaits());
        }
        writeLockTables();
        if (!isResourceWorst) {
            writeOtherWaits(Labels.OTHER_WAITS, breakdown.otherWaits());
        }
        long hiddenCount = Stream.concat(breakdown.locks().stream(), breakdown.otherWaits().stream())
                .filter(row -> !isShown(row))
                .count();
        if (hiddenCount > 0) {
            out.writeParagraph(
                    Tone.FAINT,
                    List.of("Under 1% of the first finding: " + formatCount(hiddenCount, "row")
                            + ", which --all lists."));
        }
        if (report.includeUncontended()) {
            writeOtherWaits("Idle wait", breakdown.idleWaits());
        }
    }

    private boolean isShown(LockRow row) {
        return report.includeUncontended() || !breakdown.isNegligible(row);
    }

    private void writeLockTables() throws IOException {
        Columns columns = new Columns(breakdown);
        if (breakdown.basis() == RankingBasis.COUNTERS) {
            writeLocks(new RankedTable<>(report, "lock", report.locks(), columns::forWaits), "lock");
            writeOmittedSpinningLock();
        } else {
            List<LockRow> withSites = breakdown.locks().stream()
                    .filter(lock -> !lock.sites().isEmpty() && isShown(lock))
                    .toList();
            writeLocks(new RankedTable<>(report, "lock", withSites, columns::forWaits), "lock");
            List<LockRow> withCounters =
                    report.locks().stream().filter(LockRow::hasCounters).toList();
            new RankedTable<>(report, "exact counters", withCounters, _ -> Columns.forCounters())
                    .addAll(Labels::formatLockRow, _ -> "")
                    .writeTo(out, "counted lock");
        }
        int uncontendedCount = breakdown.allLocks().size() - report.locks().size();
        if (uncontendedCount > 0) {
            out.writeParagraph(
                    Tone.FAINT,
                    List.of("Never contended: " + formatCount(uncontendedCount, "lock") + ", which --all lists."));
        }
    }

    private void writeOtherWaits(String title, List<LockRow> rows) throws IOException {
        List<LockRow> otherWaits = rows.stream()
                .filter(row ->
                        row.summary().has(Measure.WAIT_NANOS) && (row.lock().isIdle() || isShown(row)))
                .toList();
        writeLocks(
                new RankedTable<>(report, title, otherWaits, _ -> Columns.forOtherWaits(RankingBasis.TIME)),
                title.toLowerCase(Locale.ROOT));
    }

    private void writeLocks(RankedTable<LockRow> table, String noun) throws IOException {
        for (LockRow lock : table.rows()) {
            int rank = table.addRow(
                    lock.sites().isEmpty() ? Tone.PLAIN : Tone.STRONG, lock, Labels.formatLockRow(lock), "");
            if (rank <= MAX_DETAILS || breakdown.getShare(lock) >= MIN_DETAIL_SHARE) {
                Measure measure = lock.lock().isContention() ? breakdown.basis().measure() : Measure.WAIT_NANOS;
                addDetails(table, "waiting", measure, listWaiters(lock, measure));
                addDetails(table, "holding", Measure.WAIT_NANOS, listHolders(lock));
                String occupancy = Labels.describeOccupancy(lock);
                if (!occupancy.isEmpty()) {
                    table.addDetail(Tone.PLAIN, "lock", "", occupancy);
                }
            }
        }
        table.writeTo(out, noun);
    }

    /** A lock that only spins ranks last by parks, however much CPU time it uses. */
    private void writeOmittedSpinningLock() throws IOException {
        Optional<LockRow> worst = report.locks().stream()
                .skip(report.maxRows())
                .max(comparingDouble(lock -> lock.summary().getOrZero(Measure.SPIN_DELAYS)));
        if (worst.isPresent()) {
            double delays = worst.get().summary().getOrZero(Measure.SPIN_DELAYS);
            double share = Shares.of(delays, breakdown.totals().get(Measure.SPIN_DELAYS));
            if (share >= MIN_SPIN_DELAY_SHARE) {
                out.writeParagraph("Among them, " + worst.get().lock().name() + " has "
                        + formatCount(delays, "spin delay") + ", " + formatPercent(share) + " of all.");
            }
        }
    }

    private List<Detail> listWaiters(LockRow lock, Measure measure) {
        if (lock.sites().size() == 1 && isRedundant(lock.sites().getFirst())) {
            return List.of();
        }
        return lock.sites().stream()
                .map(site ->
                        new Detail(Labels.formatSite(site), site.summary().get(measure), false, describeCaller(site)))
                .toList();
    }

    private String describeCaller(SiteRow site) {
        Frame appFrame = breakdown.findDistinctAppFrame(site);
        return appFrame == null ? "" : "called from " + formatCallSite(appFrame);
    }

    /** A lock that is known only from samples is already named after its call site. */
    private static boolean isRedundant(SiteRow row) {
        Frame site = row.callSite();
        return site == null
                || (row.lock().name().equals(site.method())
                        && site.line() <= Frame.NO_LINE
                        && row.phase() == Phase.ACQUIRE);
    }

    private static List<Detail> listHolders(LockRow lock) {
        if (lock.holders().stream()
                .allMatch(row ->
                        row.callSite() == null && Labels.describeHolder(row).isEmpty())) {
            return List.of();
        }
        return lock.holders().stream()
                .map(row -> toDetail(row, lock.isImprecise(row)))
                .toList();
    }

    private static Detail toDetail(HolderRow row, boolean isImprecise) {
        String observations = row.callSite() == null || row.observations() == 0
                ? ""
                : " (" + formatCount(row.observations(), "observation") + ")";
        return new Detail(
                Labels.formatHolder(row),
                row.blameNanos(),
                isImprecise,
                (Labels.describeHolder(row) + observations).strip());
    }

    private static void addDetails(RankedTable<LockRow> table, String role, Measure measure, List<Detail> details) {
        double threshold = MIN_DETAIL_SHARE * sumValues(details);
        int shown = 0;
        while (shown < Math.min(MAX_DETAILS, details.size()) && (shown == 0 || details.get(shown).value >= threshold)) {
            Detail detail = details.get(shown++);
            table.addDetail(
                    Tone.PLAIN,
                    role + "  " + detail.name,
                    (detail.isImprecise ? "~" : "") + formatValue(measure, detail.value),
                    detail.note);
        }
        double remainder = sumValues(details.subList(shown, details.size()));
        if (remainder > 0 && remainder >= threshold) {
            table.addDetail(
                    Tone.FAINT,
                    role + "  " + formatCount(details.size() - shown, "more site"),
                    formatValue(measure, remainder),
                    "");
        }
    }

    private static double sumValues(List<Detail> details) {
        return details.stream()
                .mapToDouble(Detail::value)
                .filter(value -> !Double.isNaN(value))
                .sum();
    }
}
