package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Estimates the part of a recording to which a printed throughput applies. Multiplying it by the whole duration would
 * also count start-up, set-up and a harness's own JVM as operations.
 */
final class ActivePeriod {
    /** The fraction of the wait time that is ignored at each end, since start-up and shutdown also have waits. */
    private static final double TRIMMED_FRACTION = 0.05;

    /** A shorter period of waiting is a burst, which says nothing about when the program worked. */
    private static final double MIN_NANOS = 0.5e9;

    /** Above this fraction of the recording, the correction is smaller than its own error. */
    private static final double MAX_CORRECTED_SHARE = 0.75;

    private ActivePeriod() {}

    /** Returns the fraction of the profile's duration in which threads waited for locks, or 1 if that is unknown. */
    static double computeShare(Profile profile) {
        Timeline timeline = profile.timeline();
        double[] steps = new double
                [timeline.waitNanos().values().stream()
                        .mapToInt(List::size)
                        .max()
                        .orElse(0)];
        timeline.waitNanos().forEach((lock, nanos) -> {
            for (int step = 0; lock.isContention() && step < nanos.size(); step++) {
                steps[step] += nanos.get(step);
            }
        });
        Arrays.parallelPrefix(steps, Double::sum);
        double total = steps.length == 0 ? 0 : steps[steps.length - 1];
        long stepCount = Arrays.stream(steps)
                .filter(cumulative ->
                        cumulative > TRIMMED_FRACTION * total && cumulative <= (1 - TRIMMED_FRACTION) * total)
                .count();
        double nanos = (double) (stepCount * timeline.stepNanos()) / (1 - 2 * TRIMMED_FRACTION);
        Long durationNanos = profile.statistics().durationNanos();
        return durationNanos == null || nanos < MIN_NANOS ? 1 : Math.min(1, nanos / durationNanos);
    }

    /**
     * Returns the factor for the estimated operation counts of {@code runs}. It is one mean for all runs, weighted by
     * wait time, so it changes no ratio and no verdict, and a variant that hardly waits does not distort it.
     */
    static double computeCorrection(List<Run> runs) {
        if (!runs.stream().allMatch(run -> run.workload.isPeriodUnknown())) {
            return 1;
        }
        ToDoubleFunction<Run> weight = run -> run.lockData.totals().getOrZero(Measure.WAIT_NANOS);
        double share = runs.stream()
                        .mapToDouble(run -> weight.applyAsDouble(run) * run.lockData.activeShare())
                        .sum()
                / runs.stream().mapToDouble(weight).sum();
        return share < MAX_CORRECTED_SHARE ? share : 1;
    }
}
