package dev.holdup.analyzer.compare;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import dev.holdup.analyzer.breakdown.Focus;
import dev.holdup.analyzer.compare.Comparison.Site;
import dev.holdup.analyzer.compare.ComparisonFinding.Overall;
import dev.holdup.analyzer.compare.ComparisonFinding.WaitingMoved;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Derives the findings of a comparison. */
public final class ComparisonFindings {
    /** A site whose change is less than this fraction of the largest change is omitted. */
    private static final double MIN_RELATIVE_CHANGE = 0.02;

    /** An increase and a decrease are similar if the smaller is at least this fraction of the larger. */
    private static final double SIMILAR_RATIO = 0.75;

    private static final double MIN_SPIN_SHARE_CHANGE = 0.5;

    /** If less than this fraction of the waiting remains, its spin share is irrelevant. */
    private static final double MIN_REMAINING_WAITING = 0.02;

    private ComparisonFindings() {}

    /** Returns the findings, starting with the {@link Overall} verdict. */
    public static List<ComparisonFinding> of(Comparison comparison) {
        List<ComparisonFinding> findings = new ArrayList<>(List.of(combineVerdicts(comparison)));
        findSiteChanges(comparison).ifPresent(findings::add);
        findSpinShareChange(comparison).ifPresent(findings::add);
        Focus focus = comparison.focus();
        if (focus != null) {
            // Prefer methods that wait.
            comparison.shares().stream()
                    .max(comparing((Site site) -> site.lock() != null)
                            .thenComparingDouble(ComparisonFindings::getAbsoluteChange))
                    .ifPresent(site -> findings.add(new ComparisonFinding.FocusShareChanged(focus, site)));
        }
        if (comparison.unrecorded() != null) {
            findings.add(new ComparisonFinding.UnrecordedChange(comparison.unrecorded()));
        }
        return findings;
    }

    private static Overall combineVerdicts(Comparison comparison) {
        List<Verdict> verdicts =
                comparison.headlines().stream().map(Change::verdict).toList();
        boolean isBetter = verdicts.contains(Verdict.BETTER);
        if (!comparison.hasEnoughRuns()) {
            return Overall.TOO_FEW_RUNS;
        } else if (isBetter == verdicts.contains(Verdict.WORSE)) {
            return isBetter ? Overall.MIXED : Overall.INCONCLUSIVE;
        } else if (comparison.throughput() != null && !comparison.throughput().isSignificant()) {
            return isBetter ? Overall.PARTLY_BETTER : Overall.PARTLY_WORSE;
        }
        return isBetter ? Overall.BETTER : Overall.WORSE;
    }

    private static Optional<ComparisonFinding> findSiteChanges(Comparison comparison) {
        List<Site> significant = Stream.concat(
                        comparison.sites().stream(),
                        comparison.otherWaits().stream().filter(site -> isIndependentOfThroughput(comparison, site)))
                .filter(site -> site.change().isSignificant())
                .sorted(comparingDouble(ComparisonFindings::getAbsoluteChange).reversed())
                .toList();
        if (significant.isEmpty()) {
            return Optional.empty();
        }
        List<Site> decreased = selectLargest(significant, Verdict.BETTER);
        List<Site> increased = selectLargest(significant, Verdict.WORSE);
        if (decreased.isEmpty() || increased.isEmpty() || comparison.measure() == Quantity.P99) {
            return Optional.of(new ComparisonFinding.SitesChanged(decreased, increased));
        }
        double ratio = sumAbsoluteChanges(increased) / sumAbsoluteChanges(decreased);
        WaitingMoved.Balance balance = WaitingMoved.Balance.SIMILAR;
        if (ratio < SIMILAR_RATIO) {
            balance = WaitingMoved.Balance.SMALLER;
        } else if (ratio > 1 / SIMILAR_RATIO) {
            balance = WaitingMoved.Balance.LARGER;
        } else if (comparison.total() != null && !comparison.total().isSignificant()) {
            balance = WaitingMoved.Balance.TOTAL_UNCHANGED;
        }
        return Optional.of(new WaitingMoved(balance, decreased, increased));
    }

    private static List<Site> selectLargest(List<Site> largestFirst, Verdict verdict) {
        double threshold = MIN_RELATIVE_CHANGE * getAbsoluteChange(largestFirst.getFirst());
        return largestFirst.stream()
                .filter(site -> site.change().verdict() == verdict && getAbsoluteChange(site) >= threshold)
                .toList();
    }

    /** A thread that waits for the whole run waits less per operation in a faster program, which is no finding. */
    private static boolean isIndependentOfThroughput(Comparison comparison, Site otherWait) {
        Change score = comparison.throughput();
        boolean isPerOperation = comparison.normalization() == Normalization.OPERATION;
        double speedup = isPerOperation && score != null && score.metric().isHigherBetter() ? 1 + score.change() : 1;
        double ratio = (1 + otherWait.change().change()) * speedup;
        return ratio < 0.5 || ratio > 2;
    }

    private static Optional<ComparisonFinding> findSpinShareChange(Comparison comparison) {
        Change waiting = comparison.waiting();
        if (waiting == null || waiting.base() == 0 || !(waiting.patched() > MIN_REMAINING_WAITING * waiting.base())) {
            return Optional.empty();
        }
        RunValues shares = new RunValues(getSpinShares(comparison.base()), getSpinShares(comparison.patched()));
        boolean areDisjoint = Collections.min(shares.patched()) > Collections.max(shares.base())
                || Collections.max(shares.patched()) < Collections.min(shares.base());
        return areDisjoint && Math.abs(shares.patchedMedian() - shares.baseMedian()) >= MIN_SPIN_SHARE_CHANGE
                ? Optional.of(new ComparisonFinding.SpinShareChanged(
                        shares.baseMedian(), shares.patchedMedian(), waiting.patched() < waiting.base() / 2))
                : Optional.empty();
    }

    /** A wait that is not split into spinning and parking, as on a monitor, counts as parked. */
    private static List<Double> getSpinShares(Comparison.Side side) {
        return side.spinShares().stream()
                .map(share -> share.isNaN() ? 0 : share)
                .toList();
    }

    private static double sumAbsoluteChanges(List<Site> sites) {
        return sites.stream().mapToDouble(ComparisonFindings::getAbsoluteChange).sum();
    }

    private static double getAbsoluteChange(Site site) {
        return Math.abs(site.change().patched() - site.change().base());
    }
}
