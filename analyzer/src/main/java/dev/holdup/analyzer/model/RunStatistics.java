package dev.holdup.analyzer.model;

import org.jspecify.annotations.Nullable;

/**
 * The size of the profiled run. A component is null if the inputs do not measure it.
 *
 * @param operations the operations completed within {@code durationNanos}
 * @param throughput operations per second
 * @param threadCount the application threads that ran or waited, or the clients of a benchmark
 * @param threadNanos the summed lifetime of those threads
 */
public record RunStatistics(
        @Nullable Long durationNanos,
        @Nullable Double operations,
        @Nullable Double throughput,
        @Nullable Integer threadCount,
        @Nullable Long threadNanos,
        @Nullable Integer cpuCount) {

    public static final RunStatistics UNKNOWN = new RunStatistics(null, null, null, null, null, null);
}
