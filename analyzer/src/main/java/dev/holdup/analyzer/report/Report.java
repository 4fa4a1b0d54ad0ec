package dev.holdup.analyzer.report;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.CallerRow;
import dev.holdup.analyzer.breakdown.InstanceRow;
import dev.holdup.analyzer.breakdown.LockRow;
import java.util.List;

/**
 * The requested part of a breakdown.
 *
 * @param maxRows the row limit of each list
 * @param includeUncontended whether to list locks that were never contended
 * @param minCallerShare the smallest share of the waiting that a node of the caller tree may have
 */
public record Report(Breakdown breakdown, View view, int maxRows, boolean includeUncontended, double minCallerShare) {

    /** The default view. */
    public static Report ofLocks(Breakdown breakdown, int maxRows) {
        return new Report(breakdown, View.LOCK, maxRows, false, 0);
    }

    public List<LockRow> locks() {
        return includeUncontended ? breakdown.allLocks() : breakdown.locks();
    }

    public List<InstanceRow> instances() {
        return breakdown.instances().stream()
                .filter(row -> includeUncontended || row.summary().isContended())
                .toList();
    }

    public List<CallerRow> callers() {
        return breakdown.getCallers(maxRows, minCallerShare);
    }

    public <R> List<R> limit(List<R> rows) {
        return rows.subList(0, Math.min(maxRows, rows.size()));
    }
}
