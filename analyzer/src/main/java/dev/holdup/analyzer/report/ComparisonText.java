package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.ComparisonLabels.formatChange;
import static dev.holdup.analyzer.report.ComparisonLabels.formatInterval;
import static dev.holdup.analyzer.report.ComparisonLabels.formatMetric;
import static dev.holdup.analyzer.report.ComparisonLabels.formatQuantity;
import static dev.holdup.analyzer.report.ComparisonLabels.formatSiteKey;
import static dev.holdup.analyzer.report.Formats.formatEnum;
import static dev.holdup.analyzer.report.Formats.formatList;
import static dev.holdup.analyzer.report.Formats.formatPrecisePercent;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.Comparison.Site;
import dev.holdup.analyzer.compare.ComparisonFinding;
import dev.holdup.analyzer.compare.ComparisonFinding.Overall;
import dev.holdup.analyzer.compare.ComparisonFinding.WaitingMoved;
import dev.holdup.analyzer.compare.ComparisonFindings;
import dev.holdup.analyzer.compare.LowerBound;
import dev.holdup.analyzer.model.Lock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The sentences for the findings of a comparison. Only a significant change "rose" or "fell". */
public final class ComparisonText {
    private static final int MAX_LISTED_SITES = 2;

    private final Comparison comparison;

    private ComparisonText(Comparison comparison) {
        this.comparison = comparison;
    }

    /** The first sentence is the overall verdict. */
    public static List<String> formatSentences(Comparison comparison) {
        Stream<String> findings =
                ComparisonFindings.of(comparison).stream().map(new ComparisonText(comparison)::format);
        return Stream.concat(findings, formatFilters(comparison).stream()).toList();
    }

    static Optional<String> formatFilters(Comparison comparison) {
        return Optional.of(comparison.filters())
                .filter(filters -> !filters.isEmpty())
                .map(filters -> "Filters: " + filters + ".");
    }

    public static String formatParagraph(Comparison comparison) {
        return String.join(" ", formatSentences(comparison));
    }

    private String format(ComparisonFinding finding) {
        return switch (finding) {
            case Overall overall ->
                formatOverall(overall)
                        + comparison.headlines().stream()
                                .map(this::describeChange)
                                .collect(joining("; ")) + ".";
            case ComparisonFinding.SitesChanged(var decreased, var increased) ->
                "The " + formatQuantity(comparison.measure())
                        + (decreased.isEmpty() ? "" : " fell at " + formatSites(decreased))
                        + (decreased.isEmpty() || increased.isEmpty() ? "" : ", and")
                        + (increased.isEmpty() ? "" : " rose at " + formatSites(increased)) + ".";
            case WaitingMoved(var balance, var from, var to) ->
                formatMove(balance) + " from " + formatSites(from) + " to " + formatSites(to) + ".";
            case ComparisonFinding.SpinShareChanged(double base, double patched, boolean isRemainder) ->
                (comparison.hasEnoughRuns() ? "The" : "In these runs, the") + (isRemainder ? " remaining" : "")
                        + " waiting changed from "
                        + (patched > base ? "parking to spinning: " : "spinning to parking: ")
                        + formatPrecisePercent(base)
                        + " of it was spinning before, and " + formatPrecisePercent(patched) + " after.";
            case ComparisonFinding.FocusShareChanged(var focus, var site) ->
                formatSiteKey(site.key()) + " " + formatDirection(site.change()) + " from "
                        + formatPrecisePercent(site.change().base()) + " of " + Labels.formatFocus(focus) + " to "
                        + formatPrecisePercent(site.change().patched()) + ".";
            case ComparisonFinding.UnrecordedChange(var change) ->
                "With recording off the change is " + formatChange(change.change()) + ": "
                        + formatEnum(change.verdict()) + ".";
        };
    }

    private String formatOverall(Overall overall) {
        String patched = comparison.patched().name();
        String base = comparison.base().name();
        return switch (overall) {
            case TOO_FEW_RUNS ->
                "No verdict, which needs " + comparison.runsNeeded() + " runs per side. In these runs, ";
            case INCONCLUSIVE -> "Inconclusive for " + patched + " against " + base + ": ";
            case MIXED -> "Mixed for " + patched + " against " + base + ": ";
            case BETTER -> patched + " is better than " + base + ": ";
            case WORSE -> patched + " is worse than " + base + ": ";
            case PARTLY_BETTER -> patched + " is better than " + base + " in part: ";
            case PARTLY_WORSE -> patched + " is worse than " + base + " in part: ";
        };
    }

    private String describeChange(Change change) {
        String metric = formatMetric(change.metric());
        String range = " from " + ComparisonLabels.formatBase(change) + " to " + ComparisonLabels.formatPatched(change);
        if (change.lowerBound() != LowerBound.NONE && !change.isSignificant()) {
            Comparison.Side side = change.lowerBound() == LowerBound.BASE ? comparison.base() : comparison.patched();
            return metric + " is not fully measured in " + side.name();
        } else if (change.runs().sum() == 0) {
            return metric + " was zero on both sides";
        } else if (!comparison.hasEnoughRuns()) {
            return metric + " went" + range + " (" + formatChange(change.change()) + ")";
        } else if (!change.isSignificant()) {
            return metric + " shows no significant change (" + formatInterval(change.interval()) + ")";
        }
        return metric + " " + formatDirection(change)
                + (change.isNew() ? range : " " + formatPrecisePercent(Math.abs(change.change())));
    }

    private String formatMove(WaitingMoved.Balance balance) {
        String quantity = formatQuantity(comparison.measure());
        return switch (balance) {
            case SMALLER -> "Part of the " + quantity + " moved";
            case SIMILAR -> "The " + quantity + " moved";
            case TOTAL_UNCHANGED -> "The " + quantity + " only moved";
            case LARGER -> "The " + quantity + " grew as it moved";
        };
    }

    private static String formatDirection(Change change) {
        return !change.isSignificant() ? "went" : change.change() > 0 ? "rose" : "fell";
    }

    private static String formatSites(List<Site> sites) {
        List<String> names = sites.stream().map(ComparisonText::formatSite).toList();
        return names.size() <= MAX_LISTED_SITES ? String.join(" and ", names) : formatList(names, MAX_LISTED_SITES);
    }

    private static String formatSite(Site site) {
        Lock lock = site.lock();
        String qualifier = lock == null || lock.isContention() ? "" : ", not a lock wait";
        return formatSiteKey(site.key()) + " (" + formatChange(site.change().change()) + qualifier + ")";
    }
}
