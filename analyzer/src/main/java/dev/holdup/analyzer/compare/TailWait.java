package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Measure;
import java.util.List;

/**
 * The tail latency of lock waits, in a form that is comparable between runs.
 *
 * <p>A 99th percentile rises when a patch removes only short waits, and a count ignores a few very long ones. So this
 * sums each run's waits from the longest down, until they reach a wait time per second that is the same for all runs: a
 * tenth of the highest total. The tail wait is the duration at that point. Removing waits can never raise it.
 */
final class TailWait {
    static final Metric METRIC = new Metric(Quantity.WAIT, Metric.Unit.TAIL_NANOS, Normalization.RUN);

    private static final double TAIL_FRACTION = 0.1;

    private final Normalization per;
    private final double tailRate;

    TailWait(List<Run> runs) {
        per = runs.stream().allMatch(run -> run.getDivisor(Normalization.SECOND) > 0)
                ? Normalization.SECOND
                : Normalization.RUN;
        tailRate = TAIL_FRACTION
                * runs.stream().mapToDouble(this::getWaitRate).max().orElse(0);
    }

    /** Whether some run has waits, and every run that has wait time also has the durations of single waits. */
    static boolean isMeasured(List<Run> runs) {
        return runs.stream().anyMatch(run -> run.lockData.totals().has(Measure.P99_NANOS))
                && runs.stream()
                        .map(run -> run.lockData.totals())
                        .allMatch(totals -> totals.has(Measure.P99_NANOS) || totals.getOrZero(Measure.WAIT_NANOS) == 0);
    }

    double computeNanos(Run run) {
        double remainingNanos = tailRate * run.getDivisor(per);
        for (DurationHistogram.Bucket bucket :
                run.lockData.totals().durations().buckets().reversed()) {
            remainingNanos -= bucket.weight() * bucket.nanos();
            if (remainingNanos <= 0) {
                return (double) bucket.nanos();
            }
        }
        return 0;
    }

    private double getWaitRate(Run run) {
        return run.lockData.totals().getOrZero(Measure.WAIT_NANOS) / run.getDivisor(per);
    }
}
