package dev.holdup.analyzer.collector;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.List;

/**
 * Receives every single wait that passes the stack and thread filters, one process after another.
 *
 * <p>A lock's name depends on all of its waits, so it is known only when the process ends. Until then a collector sums
 * by the ids in {@link WaitSource}.
 */
public interface WaitCollector {
    /** Starts an input whose processes together cover {@code durationNanos} of the timeline. */
    default void startInput(long durationNanos) {}

    void startProcess(ProcessScope process);

    /** Receives waits of one thread. Some may be partly or entirely outside the process's window. */
    void addWaits(WaitSource source, WaitSeries waits);

    /** Ends the process. {@code locksByInstanceId} resolves {@link WaitSource#instanceId}. */
    void endProcess(List<Lock> locksByInstanceId);

    /**
     * A process, and the part of it that is analyzed.
     *
     * @param window the measured part of the process, narrowed by {@code --from} and {@code --to}
     * @param timelineOrigin the process's time that corresponds to the start of the input's timeline
     */
    record ProcessScope(ProcessInfo info, Interval window, long timelineOrigin) {
        /** Returns the part of the window that was recorded. */
        public Interval getShownInterval() {
            return window.intersect(info.recordedInterval());
        }
    }

    /**
     * The attributes that attribution derived for a series of waits. Both ids are consecutive from 0 in a process.
     *
     * @param id shared by all waits with the same stack, thread name, lock instance, kind and phase
     * @param identity the instance's identity hash, or {@link WaitAggregate#UNKNOWN_INSTANCE}
     */
    record WaitSource(
            int id, int instanceId, int identity, Stack stack, String threadName, WaitKind kind, Phase phase) {}
}
