package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.SampleAggregate;
import org.jspecify.annotations.Nullable;

/** A conclusion drawn from a breakdown, as data. A share is from 0 to 1, or NaN if unknown. */
public sealed interface Finding {
    /** The inputs are only benchmark logs. */
    record NoLockData() implements Finding {}

    /** The filters removed all data. */
    record NoMatch() implements Finding {}

    record NoContention() implements Finding {}

    /** Locks were contended, but no wait time was measured. */
    record UntimedContention() implements Finding {}

    record WaitTime(double nanos, double shareOfThreadTime) implements Finding {}

    record WaitSamples(double waitingCount, double totalCount, SampleAggregate.Clock clock) implements Finding {}

    record CounterTotals(int contendedLockCount, int lockCount, WaitSummary totals) implements Finding {}

    record Deadlocked() implements Finding {}

    record WorstBottleneck(Bottleneck bottleneck) implements Finding {}

    /** Threads waited, but too little to matter. */
    record Negligible() implements Finding {}

    /** Without times: the worst lock, with the holder or else the waiting call site that accounts for most of its waiting. */
    record WorstLock(
            Lock lock,
            double share,
            @Nullable Frame holder,
            @Nullable Frame waiter) implements Finding {}

    /** The samples that match {@code --focus}. */
    record FocusSamples(Focus focus, double count, double totalCount, SampleAggregate.Clock clock) implements Finding {}

    /** The share of the focus that is in {@code method}, and the shares of that which are spinning and parked. */
    record FocusSite(Focus focus, Frame method, double shareOfFocus, double spinShare, double parkShare)
            implements Finding {}
}
