package dev.holdup.analyzer.reader;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.Warning;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The content of a file that has sums instead of single waits. A log may contain several datasets. */
public record AggregatedInput(List<Dataset> datasets, List<Warning> warnings) {
    /** The data of one format. */
    public sealed interface Dataset {}

    /** What the weight of a stack measures. */
    public enum WeightType {
        CPU_SAMPLES,
        /** Time for which a thread was descheduled, whether or not for a lock. */
        OFF_CPU_TIME,
        /** Lock waits, in an unknown unit. The innermost frame of each stack is the class of the lock. */
        LOCK_WAITS
    }

    /** Weighted stacks. {@code durationNanos} and {@code cpuCount} are null if the input omits them. */
    public record StackSamples(
            Input input,
            Map<WeightType, List<WeightedStack>> stacksByType,
            @Nullable Long durationNanos,
            @Nullable Integer cpuCount)
            implements Dataset {}

    /** The counters that the locks of one {@code lockType} maintain themselves. */
    public record CounterTable(Input input, String lockType, List<CounterRow> rows) implements Dataset {}

    /** The result of one run of a load generator. */
    public record BenchmarkResult(Input input, RunStatistics statistics) implements Dataset {}

    /**
     * The counters of one lock instance. At least one of {@code label} and {@code number} is present.
     *
     * @param label the input's own label for the instance or its group
     * @param number the index or address of the instance
     */
    public record CounterRow(
            @Nullable String label, @Nullable Long number, Measures measures) {}
}
