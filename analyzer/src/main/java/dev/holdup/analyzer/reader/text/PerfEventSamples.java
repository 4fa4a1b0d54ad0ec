package dev.holdup.analyzer.reader.text;

import com.carrotsearch.hppc.LongArrayList;
import dev.holdup.analyzer.reader.WeightedStack;
import dev.holdup.analyzer.reader.WeightedStack.Weight;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Sums the samples of one perf event. perf varies the period to keep a sampling frequency, so each sample is weighted by
 * its period. The weights are then scaled so that they add up to the number of samples.
 */
final class PerfEventSamples {
    static final String OFF_CPU_EVENT = "offcpu-time";

    private static final Set<String> EVENTS_IN_NANOSECONDS = Set.of("cpu-clock", "task-clock", OFF_CPU_EVENT);

    private boolean isPeriodInNanos;
    private long sampleCount;
    private double periodSum;

    /** Substitutes for a missing period. */
    private long previousPeriod = 1;

    private final List<Weight> bufferedWeights = new ArrayList<>();
    private final LongArrayList bufferedTimes = new LongArrayList();
    private final LongArrayList bufferedPeriods = new LongArrayList();

    /** Sets the perf event, which determines whether a period is a duration. */
    void setEvent(String event) {
        isPeriodInNanos = EVENTS_IN_NANOSECONDS.contains(event);
    }

    void add(Weight weight, long period) {
        previousPeriod = period > 0 ? period : previousPeriod;
        weight.add((double) previousPeriod, isPeriodInNanos && period > 0 ? (double) period : Double.NaN);
        periodSum += (double) previousPeriod;
        sampleCount++;
    }

    /** Defers a sample to {@link #finish}, because the time range may be relative to the end of the input. */
    void buffer(Weight weight, long period, long timeNanos) {
        bufferedWeights.add(weight);
        bufferedTimes.add(timeNanos);
        bufferedPeriods.add(period);
    }

    /** Adds the buffered samples in {@code [fromNanos, toNanos)}, and scales the weights of {@code stacks}. */
    void finish(List<WeightedStack> stacks, long fromNanos, long toNanos) {
        for (int i = 0; i < bufferedWeights.size(); i++) {
            if (bufferedTimes.get(i) >= fromNanos && bufferedTimes.get(i) < toNanos) {
                add(bufferedWeights.get(i), bufferedPeriods.get(i));
            }
        }
        if (sampleCount > 0) {
            double meanPeriod = periodSum / (double) sampleCount;
            stacks.forEach(stack -> stack.weightsByThread().values().forEach(weight -> weight.divideCount(meanPeriod)));
        }
    }
}
