package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.breakdown.Focus;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Stack;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of testing two sets of runs against each other.
 *
 * @param filters the filters as command-line options; empty if there are none
 * @param measure the quantity of {@code total}, {@code sites} and {@code stacks}; never {@link Quantity#THROUGHPUT}
 * @param runsNeeded the runs needed per side for a verdict, or null if there are enough
 * @param throughput the throughput or the program's own metric; null if any run lacks it
 * @param unrecorded the same, from runs with recording off
 * @param waiting null if the inputs contain no profile
 * @param total the total of {@code measure}; equal to {@code waiting} by default
 * @param tail the {@link TailWait}; null unless the comparison is of wait time
 * @param sites largest first, by the sum over both sides
 * @param holders the blame of each holding call site; empty unless the comparison is of wait time
 * @param otherWaits waits for conditions, queues and futures, which {@code total} excludes
 * @param shares each method's share of the samples under {@code focus}
 * @param stacks empty unless {@link ComparisonOptions#withStacks}
 */
public record Comparison(
        Side base,
        Side patched,
        String filters,
        Normalization normalization,
        Quantity measure,
        @Nullable Integer runsNeeded,
        @Nullable Change throughput,
        @Nullable Change unrecorded,
        @Nullable Change waiting,
        @Nullable Change total,
        @Nullable Change tail,
        List<Site> sites,
        List<Site> holders,
        List<Site> otherWaits,
        @Nullable Focus focus,
        List<Site> shares,
        List<StackRuns> stacks,
        List<ComparisonWarning> warnings) {

    /** The distinct metrics that decide the overall verdict. Never empty. */
    public List<Change> headlines() {
        return Stream.of(throughput, total, waiting, tail)
                .flatMap(Stream::ofNullable)
                .distinct()
                .toList();
    }

    public boolean hasEnoughRuns() {
        return runsNeeded == null;
    }

    /**
     * A variant and its runs.
     *
     * @param spinShares the fraction of each run's waiting that was spinning, or NaN
     * @param parkShares the fraction that was parked, or NaN
     */
    public record Side(String name, List<String> runNames, List<Double> spinShares, List<Double> parkShares) {
        /** The median over the runs that measure it, or NaN. */
        public double spinShare() {
            return RunValues.computeMedian(
                    spinShares.stream().filter(Double::isFinite).toList());
        }

        /** The median over the runs that measure it, or NaN. */
        public double parkShare() {
            return RunValues.computeMedian(
                    parkShares.stream().filter(Double::isFinite).toList());
        }
    }

    /** The lock that a site was most involved with on one side, and that lock's main holder. Either may be unknown. */
    public record LockUse(@Nullable Lock lock, @Nullable SiteKey holder) {}

    /** The change at one site. */
    public record Site(SiteKey key, LockUse base, LockUse patched, Change change) {
        /** The full method name, or null if the row is a whole lock. */
        public @Nullable String method() {
            return key.fullName();
        }

        /** The base's lock, or the patched side's for a new site. */
        public @Nullable Lock lock() {
            return base.lock != null ? base.lock : patched.lock;
        }
    }

    /**
     * One stack's part of {@code total} in each run; for {@link Quantity#P99}, its part of {@code waiting}.
     *
     * @param stack without line numbers or lambda numbers, so that it matches across builds
     */
    public record StackRuns(Stack stack, RunValues runs) {}
}
