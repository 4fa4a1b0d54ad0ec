package dev.holdup.analyzer.reader.text;

import static dev.holdup.analyzer.reader.text.PerfEventSamples.OFF_CPU_EVENT;
import static dev.holdup.analyzer.reader.text.PerfHeader.ABSENT;

import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.reader.AggregatedInput.StackSamples;
import dev.holdup.analyzer.reader.AggregatedInput.WeightType;
import dev.holdup.analyzer.reader.WeightedStack;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Selects the samples of one perf input: its off-CPU samples and those of its first other event, in the time range. */
final class PerfSampleAggregator {
    private final String fileName;
    private final Filter filter;
    private final List<Warning> warnings;
    private final PerfEventSamples cpuSamples = new PerfEventSamples();
    private final PerfEventSamples offCpuSamples = new PerfEventSamples();
    private final DistinctStacks offCpuStacks = new DistinctStacks();
    private final Map<String, Long> skippedCountsByEvent = new TreeMap<>();

    private String cpuEvent = "";
    private boolean hasCallers;
    private boolean hasUntimedSamples;
    private long firstTimeNanos = Long.MAX_VALUE;
    private long lastTimeNanos = ABSENT;

    PerfSampleAggregator(String fileName, Filter filter, List<Warning> warnings) {
        this.fileName = fileName;
        this.filter = filter;
        this.warnings = warnings;
        offCpuSamples.setEvent(OFF_CPU_EVENT);
    }

    void add(PerfHeader header, WeightedStack stack) {
        String event = header.event();
        if (event.equals(cpuEvent) || event.isEmpty()) {
            addTo(cpuSamples, header, stack);
        } else if (event.equals(OFF_CPU_EVENT)) {
            addTo(offCpuSamples, header, offCpuStacks.getOrAdd(stack.frames()));
        } else if (cpuEvent.isEmpty()) {
            cpuEvent = event;
            cpuSamples.setEvent(event);
            addTo(cpuSamples, header, stack);
        } else {
            skippedCountsByEvent.merge(event, 1L, Long::sum);
        }
    }

    private void addTo(PerfEventSamples samples, PerfHeader header, WeightedStack stack) {
        hasCallers |= stack.frames().size() > 1;
        boolean isTimed = header.timeNanos() != ABSENT;
        hasUntimedSamples |= !isTimed;
        if (isTimed) {
            firstTimeNanos = Math.min(firstTimeNanos, header.timeNanos());
            lastTimeNanos = Math.max(lastTimeNanos, header.timeNanos());
        }
        if (isTimed && filter.hasTimeRange()) {
            samples.buffer(stack.getWeight(header.thread()), header.period(), header.timeNanos());
        } else {
            samples.add(stack.getWeight(header.thread()), header.period());
        }
    }

    /** {@code stacks} are all those that were passed to {@link #add}. */
    StackSamples finish(List<WeightedStack> stacks, @Nullable Integer cpuCount) {
        boolean isTimed = lastTimeNanos != ABSENT;
        long from = isTimed ? Math.max(firstTimeNanos, resolveBound(filter.from(), firstTimeNanos)) : 0;
        long to = isTimed ? Math.min(lastTimeNanos, resolveBound(filter.to(), lastTimeNanos)) : 0;
        // The range is half-open, so that adjacent ranges share no sample, except at the end of the input.
        long exclusiveEnd = to == lastTimeNanos ? Long.MAX_VALUE : to;
        cpuSamples.finish(stacks, from, exclusiveEnd);
        offCpuSamples.finish(offCpuStacks.toList(), from, exclusiveEnd);
        if (hasUntimedSamples && filter.hasTimeRange()) {
            warnings.add(new FilterWarning.NoTimestamps(fileName));
        }
        if (!skippedCountsByEvent.isEmpty()) {
            warnings.add(new InputWarning.OtherEvents(fileName, cpuEvent, skippedCountsByEvent));
        }
        if (stacks.isEmpty()) {
            warnings.add(new InputWarning.NoSamples(fileName));
        } else if (!hasCallers) {
            warnings.add(new InputWarning.NoCallStacks(fileName));
        }
        String event = cpuEvent.isEmpty() && !offCpuStacks.toList().isEmpty() ? OFF_CPU_EVENT : cpuEvent;
        return new StackSamples(
                new Input(fileName, Input.Format.PERF, Map.of(), event.isEmpty() ? Map.of() : Map.of("event", event)),
                Map.of(WeightType.CPU_SAMPLES, stacks, WeightType.OFF_CPU_TIME, offCpuStacks.toList()),
                to > from ? Long.valueOf(to - from) : null,
                cpuCount);
    }

    private long resolveBound(@Nullable TimeBound bound, long defaultNanos) {
        return switch (bound) {
            case null -> defaultNanos;
            case TimeBound.AfterStart(var offset) -> firstTimeNanos + offset.toNanos();
            case TimeBound.BeforeEnd(var offset) -> lastTimeNanos - offset.toNanos();
            case TimeBound.At _ ->
                throw new InputException(fileName + " has perf timestamps, which are not wall-clock times."
                        + " Give --from and --to as offsets, such as 30s or -5s.");
        };
    }
}
