package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.WaitSeries;

/**
 * The weighted sums of the part of a {@link WaitSeries} that is inside a window.
 *
 * @param interval from the first start to the last end of the waits that touch the window
 * @param lastEndOfAll the last end of any wait, inside the window or not
 */
public record WaitTotals(double count, double nanos, Interval interval, long lastEndOfAll) {
    public static WaitTotals of(WaitSeries waits, Interval window) {
        double count = 0;
        double nanos = 0;
        long firstStart = Long.MAX_VALUE;
        long lastEnd = Long.MIN_VALUE;
        long lastEndOfAll = Long.MIN_VALUE;
        for (int i = 0; i < waits.size(); i++) {
            long start = waits.getStart(i);
            long end = waits.getEnd(i);
            lastEndOfAll = Math.max(lastEndOfAll, end);
            if (window.touches(start, end)) {
                count += waits.getCountWeight(i, window);
                nanos += waits.getTimeWeight(i, window) * (end - start);
                firstStart = Math.min(firstStart, start);
                lastEnd = Math.max(lastEnd, end);
            }
        }
        return new WaitTotals(count, nanos, new Interval(firstStart, lastEnd), lastEndOfAll);
    }

    /** Returns the weight by which roles are ranked. It includes the count, because a failed try takes no time. */
    public static double getScore(double count, double nanos) {
        return count + nanos;
    }

    public double getScore() {
        return getScore(count, nanos);
    }
}
