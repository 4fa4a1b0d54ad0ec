package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.breakdown.Focus;
import dev.holdup.analyzer.compare.Comparison.Site;
import java.util.List;

/** A conclusion drawn from a comparison, as data. Lists of sites are in descending order of absolute change. */
public sealed interface ComparisonFinding {
    /** The combined verdict of the headline metrics. */
    enum Overall implements ComparisonFinding {
        TOO_FEW_RUNS,
        INCONCLUSIVE,
        MIXED,
        BETTER,
        WORSE,
        /** The waiting improved, without a significant change in throughput. */
        PARTLY_BETTER,
        PARTLY_WORSE
    }

    /** Sites with significant changes. One of the lists may be empty. */
    record SitesChanged(List<Site> decreased, List<Site> increased) implements ComparisonFinding {}

    /** Waiting decreased at some sites and increased at others. */
    record WaitingMoved(Balance balance, List<Site> from, List<Site> to) implements ComparisonFinding {
        /** The increase relative to the decrease. */
        public enum Balance {
            SMALLER,
            SIMILAR,
            /** Similar, and the total did not change significantly. */
            TOTAL_UNCHANGED,
            LARGER
        }
    }

    /** Waiting changed between parking and spinning. {@code isRemainder} means that less than half of it is left. */
    record SpinShareChanged(double base, double patched, boolean isRemainder) implements ComparisonFinding {}

    /** The method whose share of the focus changed most. */
    record FocusShareChanged(Focus focus, Site site) implements ComparisonFinding {}

    record UnrecordedChange(Change change) implements ComparisonFinding {}
}
