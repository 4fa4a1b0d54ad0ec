package dev.holdup.analyzer.attribution.statistics;

import dev.holdup.analyzer.attribution.interval.IntervalList;
import dev.holdup.analyzer.attribution.interval.IntervalOverlapIndex;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.ProcessInfo.CompletedOperations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums the operations and threads of an input's processes. */
public final class RunStatisticsBuilder {
    private final List<ProcessScope> processesWithOperations = new ArrayList<>();
    private final Map<Interval, Integer> threadCounts = new LinkedHashMap<>();
    private double operationCount;
    private double threadNanos;

    public void addProcess(ProcessScope process, ThreadStatistics threads, long wallIntervalNanos) {
        threadCounts.merge(process.getShownInterval(), threads.getActiveCount(), Math::max);
        threadNanos += threads.getActiveNanos(process.getShownInterval(), wallIntervalNanos);
        for (CompletedOperations operations : process.info().operations()) {
            Interval interval = operations.interval();
            operationCount +=
                    (double) operations.count() * process.window().getOverlapFraction(interval.start(), interval.end());
        }
        if (!process.info().operations().isEmpty()) {
            processesWithOperations.add(process);
        }
    }

    public RunStatistics build(long durationNanos, @Nullable Integer cpuCount) {
        long measuredNanos = ProcessLayout.of(processesWithOperations).durationNanos();
        int threadCount = getPeakThreadCount();
        return new RunStatistics(
                durationNanos,
                measuredNanos > 0 ? operationCount : null,
                measuredNanos > 0 ? operationCount * 1e9 / measuredNanos : null,
                threadCount > 0 ? threadCount : null,
                threadNanos > 0 ? (long) threadNanos : null,
                cpuCount);
    }

    /** The threads of concurrent processes add up. Those of consecutive processes do not. */
    private int getPeakThreadCount() {
        IntervalList<Interval> processes = new IntervalList<>();
        threadCounts.forEach((interval, count) ->
                processes.add(interval.start(), Math.max(interval.start() + 1, interval.end()), count, interval));
        IntervalOverlapIndex index = new IntervalOverlapIndex(processes);
        return (int) threadCounts.keySet().stream()
                .mapToDouble(interval -> index.getWeightAt(interval.start()))
                .max()
                .orElse(0);
    }
}
