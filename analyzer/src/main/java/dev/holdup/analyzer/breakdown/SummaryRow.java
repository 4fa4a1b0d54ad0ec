package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Measure;

/** A row that summarizes waits. Tables and JSON fields of measures apply to any such row. */
public sealed interface SummaryRow permits LockRow, SiteRow, ThreadRow, InstanceRow {
    WaitSummary summary();

    /** Whether the row knows that its estimate of {@code measure} has a wide confidence interval. */
    default boolean isImprecise(Measure measure) {
        return false;
    }
}
