package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.ComparisonLabels.formatMetric;
import static dev.holdup.analyzer.report.ComparisonLabels.formatQuantity;
import static dev.holdup.analyzer.report.ComparisonLabels.formatSiteKey;
import static dev.holdup.analyzer.report.Formats.formatEnum;
import static dev.holdup.analyzer.report.Formats.formatLock;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.Comparison.Site;
import dev.holdup.analyzer.compare.Verdict;
import dev.holdup.analyzer.model.Lock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a comparison's tables, in text, Markdown and the page.
 *
 * @param method the full name of a call site's method
 * @param locks a call site's locks and their holders
 * @param verdict what the row is colored by
 */
public record ChangeRow(
        String label, @Nullable String method, String locks, Change change, Verdict verdict, String verdictText) {

    /** A titled group of rows below the headlines. */
    public record Section(String title, List<ChangeRow> rows) {}

    /** The headline metrics, with the unrecorded throughput after the recorded one. */
    public static List<ChangeRow> ofHeadlines(Comparison comparison) {
        List<ChangeRow> rows = new ArrayList<>();
        for (Change change : comparison.headlines()) {
            rows.add(create(comparison, formatMetric(change.metric()), null, "", change));
            if (change.equals(comparison.throughput()) && comparison.unrecorded() != null) {
                rows.add(create(
                        comparison,
                        formatMetric(change.metric()) + ", recording off",
                        null,
                        "",
                        comparison.unrecorded()));
            }
        }
        return rows;
    }

    /** The call sites, which sum to {@link Comparison#total}. */
    public static Section ofSites(Comparison comparison) {
        return new Section(
                formatQuantity(comparison.measure()) + " by call site", create(comparison, comparison.sites(), true));
    }

    /** The holders, the other waits and the focus shares, if there are any. */
    public static List<Section> ofExtras(Comparison comparison) {
        List<ChangeRow> shares = create(comparison, comparison.shares(), false).stream()
                .map(ChangeRow::toNeutral)
                .toList();
        return Stream.of(
                        new Section("blame by holder", create(comparison, comparison.holders(), false)),
                        new Section("other waits (not contention)", create(comparison, comparison.otherWaits(), true)),
                        new Section("share of the focus", shares))
                .filter(section -> !section.rows.isEmpty())
                .toList();
    }

    /** One method's share grows whenever another's shrinks, so it is neither better nor worse. */
    private ChangeRow toNeutral() {
        String direction = change.change() > 0 ? "higher" : "lower";
        return change.isSignificant()
                ? new ChangeRow(label, method, locks, change, Verdict.INCONCLUSIVE, direction)
                : this;
    }

    private static List<ChangeRow> create(Comparison comparison, List<Site> sites, boolean withHolders) {
        return sites.stream()
                .map(site -> create(
                        comparison,
                        formatSiteKey(site.key()),
                        site.method(),
                        describeLocks(site, withHolders),
                        site.change()))
                .toList();
    }

    private static ChangeRow create(
            Comparison comparison, String label, @Nullable String method, String locks, Change change) {
        String verdictText = comparison.hasEnoughRuns() ? formatEnum(change.verdict()) : Formats.UNMEASURED;
        return new ChangeRow(label, method, locks, change, change.verdict(), verdictText);
    }

    /** Such as {@code Journal.lock (Mutex) held in Journal.rotate, then in Journal.append}. */
    private static String describeLocks(Site site, boolean withHolders) {
        Lock baseLock = site.base().lock();
        Lock patchedLock = site.patched().lock();
        String baseHolder = withHolders ? formatHolder(site.base(), " held in ") : "";
        if (site.method() == null) {
            return "";
        } else if (baseLock != null && baseLock.equals(patchedLock) && !baseHolder.isEmpty()) {
            boolean isSame = site.base().equals(site.patched());
            return formatLock(baseLock) + baseHolder + (isSame ? "" : formatHolder(site.patched(), ", then in "));
        }
        return Stream.of(site.base(), site.patched())
                .flatMap(use -> Stream.ofNullable(use.lock())
                        .map(lock -> formatLock(lock) + (withHolders ? formatHolder(use, " held in ") : "")))
                .distinct()
                .collect(joining(", then "));
    }

    private static String formatHolder(Comparison.LockUse use, String prefix) {
        return use.holder() == null ? "" : prefix + use.holder().name();
    }
}
