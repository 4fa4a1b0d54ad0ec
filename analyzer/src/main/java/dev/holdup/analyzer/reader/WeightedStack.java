package dev.holdup.analyzer.reader;

import dev.holdup.analyzer.model.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One distinct stack of an input, with its summed samples on each thread. */
public final class WeightedStack {
    /** The thread name of samples that have none. */
    public static final String UNKNOWN_THREAD = "all threads";

    private final List<Frame> frames;

    /** Most stacks occur on one thread, and {@code Map.of} takes a fraction of the memory of a {@code HashMap}. */
    private Map<String, Weight> weightsByThread = Map.of();

    /** {@code frames} are innermost first. */
    public WeightedStack(List<Frame> frames) {
        this.frames = List.copyOf(frames);
    }

    public List<Frame> frames() {
        return frames;
    }

    public Map<String, Weight> weightsByThread() {
        return weightsByThread;
    }

    /** Returns the weight on {@code thread}, which is initially zero. */
    public Weight getWeight(String thread) {
        Weight weight = weightsByThread.get(thread);
        if (weight == null) {
            weight = new Weight();
            if (weightsByThread.isEmpty()) {
                weightsByThread = Map.of(thread, weight);
            } else {
                weightsByThread = weightsByThread.size() == 1 ? new HashMap<>(weightsByThread) : weightsByThread;
                weightsByThread.put(thread, weight);
            }
        }
        return weight;
    }

    /** A number of samples, and the time that they represent, which is NaN if the input does not give it. */
    public static final class Weight {
        private double count;
        private double nanos;

        public void add(double sampleCount, double sampledNanos) {
            count += sampleCount;
            nanos += sampledNanos;
        }

        public void divideCount(double divisor) {
            count /= divisor;
        }

        /** Sets the time for an input whose counts are durations. */
        public void setNanosPerCount(double unitNanos) {
            nanos = count * unitNanos;
        }

        public double count() {
            return count;
        }

        public double nanos() {
            return nanos;
        }
    }
}
