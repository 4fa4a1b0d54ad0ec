package dev.holdup.analyzer.attribution.statistics;

import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.ProcessInfo.CompletedOperations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Places an input's processes on one timeline. Concurrent processes overlap on it, and the gaps between the others are
 * removed, so that concatenated recordings last as long as their parts.
 */
public record ProcessLayout(List<ProcessScope> processes, long durationNanos) {
    /** Selects each process's window by {@code filter}, and lays the windows out. */
    public static ProcessLayout of(List<ProcessInfo> processes, Filter filter) {
        Interval input = Interval.EMPTY;
        for (ProcessInfo process : processes) {
            input = input.span(getMeasuredInterval(process).intersect(process.recordedInterval()));
        }
        Interval selected = new Interval(
                resolve(filter.from(), input, Long.MIN_VALUE), resolve(filter.to(), input, Long.MAX_VALUE));
        return of(processes.stream()
                .map(process -> new ProcessScope(process, selected.intersect(getMeasuredInterval(process)), 0))
                .toList());
    }

    /** Lays out processes that already have their windows, and replaces their timeline origins. */
    public static ProcessLayout of(List<ProcessScope> processes) {
        Map<Integer, ProcessScope> placed = new TreeMap<>();
        long duration = 0;
        for (List<ProcessScope> copy : splitIntoCopies(processes)) {
            copy.sort(Comparator.comparingLong(
                    process -> process.getShownInterval().start()));
            long end = Long.MIN_VALUE;
            for (ProcessScope process : copy) {
                Interval shown = process.getShownInterval();
                long origin = 0;
                if (shown.length() > 0) {
                    end = Math.max(end, shown.start());
                    origin = end - duration;
                    duration += Math.max(0, shown.end() - end);
                    end = Math.max(end, shown.end());
                }
                placed.put(process.info().index(), new ProcessScope(process.info(), process.window(), origin));
            }
        }
        return new ProcessLayout(List.copyOf(placed.values()), duration);
    }

    /** A process with exactly the same interval as an earlier one starts another copy of the same recording. */
    private static List<List<ProcessScope>> splitIntoCopies(List<ProcessScope> processes) {
        List<List<ProcessScope>> copies = new ArrayList<>();
        Set<Interval> intervals = new HashSet<>();
        for (ProcessScope process : processes) {
            if (copies.isEmpty() || intervals.contains(process.info().recordedInterval())) {
                copies.add(new ArrayList<>());
                intervals.clear();
            }
            intervals.add(process.info().recordedInterval());
            copies.getLast().add(process);
        }
        return copies;
    }

    /** Returns the span of the reported operations, which excludes the warm-up, or all time if there are none. */
    private static Interval getMeasuredInterval(ProcessInfo process) {
        return process.operations().stream()
                .map(CompletedOperations::interval)
                .reduce(Interval::span)
                .orElse(Interval.ALL);
    }

    private static long resolve(@Nullable TimeBound bound, Interval input, long defaultTime) {
        return switch (bound) {
            case null -> defaultTime;
            case TimeBound.AfterStart(Duration offset) -> input.start() + toClampedNanos(offset);
            case TimeBound.BeforeEnd(Duration offset) -> input.end() - toClampedNanos(offset);
            case TimeBound.At(Instant instant) -> toClampedNanos(Duration.between(Instant.EPOCH, instant));
        };
    }

    /** The result can be added to any time in a recording without overflow. */
    private static long toClampedNanos(Duration duration) {
        return Math.clamp(TimeUnit.NANOSECONDS.convert(duration), 0, 1L << 62);
    }
}
