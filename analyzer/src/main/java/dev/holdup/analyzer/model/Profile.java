package dev.holdup.analyzer.model;

import java.util.List;
import java.util.Map;

/** The aggregated contents of one or more inputs, after filtering. */
public record Profile(
        List<Input> inputs,
        RunStatistics statistics,
        List<WaitAggregate> waits,
        List<WaitAggregate> idleWaits,
        List<Blame> blame,
        List<SampleAggregate> samples,
        List<LockCounters> counters,
        Map<Lock, LockOccupancy> occupancy,
        Map<Lock, Measures> samplingVariance,
        Timeline timeline,
        List<Warning> warnings,
        FilterScope scope,
        ApplicationPackages application) {

    /** Whether the inputs are only benchmark logs, which give a throughput and no lock data. */
    public boolean isBenchmarkLog() {
        return !inputs.isEmpty() && inputs.stream().allMatch(input -> input.content() == Input.Content.BENCHMARK_LOG);
    }

    public boolean hasInputWith(Input.Content content) {
        return inputs.stream().anyMatch(input -> input.content() == content);
    }
}
