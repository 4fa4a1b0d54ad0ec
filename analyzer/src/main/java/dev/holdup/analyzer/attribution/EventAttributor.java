package dev.holdup.analyzer.attribution;

import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.attribution.statistics.ProcessLayout;
import dev.holdup.analyzer.attribution.statistics.RunStatisticsBuilder;
import dev.holdup.analyzer.collector.WaitCollector;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.reader.event.EventBatch;
import dev.holdup.analyzer.reader.event.EventSink;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Attributes the events of one timed input, a process at a time, and keeps what describes the input as a whole. */
public final class EventAttributor implements EventSink {
    private final AttributionContext context;
    private final List<WaitCollector> collectors;
    private final StackResolver stacks;
    private final List<ProcessScope> processes;
    private final long durationNanos;
    private final RunStatisticsBuilder statistics = new RunStatisticsBuilder();
    private final AttributionWarnings warnings = new AttributionWarnings();
    private @Nullable ProcessAttributor current;

    public EventAttributor(List<ProcessInfo> processes, AttributionContext context, List<WaitCollector> collectors) {
        this.context = context;
        this.collectors = collectors;
        this.stacks = new StackResolver(context.stackTable(), context.classifier());
        ProcessLayout layout = ProcessLayout.of(processes, context.matcher().filter());
        this.processes = layout.processes();
        this.durationNanos = layout.durationNanos();
        collectors.forEach(collector -> collector.startInput(durationNanos));
    }

    @Override
    public void startProcess(ProcessInfo process) {
        current = new ProcessAttributor(processes.get(process.index()), context, stacks, collectors, warnings);
    }

    @Override
    public void addBatch(EventBatch batch) {
        Objects.requireNonNull(current).addBatch(batch);
    }

    @Override
    public void endProcess(Map<Clock, Double> sampleIntervals) {
        Objects.requireNonNull(current).finish(sampleIntervals, statistics);
        current = null;
    }

    /** Adds the input and its warnings to the profile, after the last process. */
    public void finish(Input input, @Nullable Integer cpuCount) {
        warnings.toList(input.path()).forEach(context.profile()::addWarning);
        context.profile().addInput(input, statistics.build(durationNanos, cpuCount));
    }
}
