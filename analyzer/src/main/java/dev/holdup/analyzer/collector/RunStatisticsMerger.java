package dev.holdup.analyzer.collector;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.RunStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Merges the statistics of inputs as consecutive runs. A benchmark's log describes the profiles that accompany it. */
final class RunStatisticsMerger {
    private final List<RunStatistics> profiles = new ArrayList<>();
    private final List<RunStatistics> logs = new ArrayList<>();

    void add(Input.Content content, RunStatistics statistics) {
        (content == Input.Content.BENCHMARK_LOG ? logs : profiles).add(statistics);
    }

    RunStatistics merge() {
        RunStatistics profile =
                profiles.stream().reduce(RunStatisticsMerger::concatenate).orElse(RunStatistics.UNKNOWN);
        RunStatistics log =
                logs.stream().reduce(RunStatisticsMerger::concatenate).orElse(null);
        if (log == null) {
            return profile;
        }
        Long durationNanos = profile.durationNanos();
        Double throughput = log.throughput();
        Double operations = log.operations();
        if (durationNanos != null) {
            operations = throughput == null ? null : Double.valueOf(throughput * durationNanos / 1e9);
        }
        return new RunStatistics(
                durationNanos == null ? log.durationNanos() : durationNanos,
                operations,
                throughput,
                profile.threadCount() == null ? log.threadCount() : profile.threadCount(),
                profile.threadNanos(),
                profile.cpuCount());
    }

    private static RunStatistics concatenate(RunStatistics first, RunStatistics second) {
        Double operations = combine(first.operations(), second.operations(), Double::sum);
        Double seconds = combine(getMeasuredSeconds(first), getMeasuredSeconds(second), Double::sum);
        return new RunStatistics(
                combine(first.durationNanos(), second.durationNanos(), Long::sum),
                operations,
                combine(operations, seconds, (count, time) -> count / time),
                combine(first.threadCount(), second.threadCount(), Math::max),
                combine(first.threadNanos(), second.threadNanos(), Long::sum),
                combine(first.cpuCount(), second.cpuCount(), Math::max));
    }

    /** Returns the time that a run's operations took, which may be less than its duration. */
    private static @Nullable Double getMeasuredSeconds(RunStatistics run) {
        Double seconds = combine(run.operations(), run.throughput(), (count, throughput) -> count / throughput);
        return seconds != null && Double.isFinite(seconds) && seconds > 0 ? seconds : null;
    }

    /** A value that one run lacks is unknown for the whole. */
    private static <T> @Nullable T combine(@Nullable T first, @Nullable T second, BinaryOperator<T> operator) {
        return first == null || second == null ? null : operator.apply(first, second);
    }
}
