package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.SampleAggregate.Clock;
import java.util.Map;

/** Receives the processes of an input one after another, on one thread. */
public interface EventSink {
    void startProcess(ProcessInfo process);

    /** Receives the current process's batches, newest first. */
    void addBatch(EventBatch batch);

    /**
     * Ends the current process.
     *
     * @param sampleIntervals the nanoseconds that one sample represents, for each clock whose interval is known
     */
    void endProcess(Map<Clock, Double> sampleIntervals);
}
