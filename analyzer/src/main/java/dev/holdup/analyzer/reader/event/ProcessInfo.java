package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import java.util.List;
import java.util.Map;

/**
 * What is known about one recording of one process before its frequent events are read. Thread ids, lock identities and
 * addresses are meaningful only within it.
 *
 * @param index the position among the input's processes
 * @param pid the operating system's process id, or 0 if it is not known in advance
 * @param hasAgent whether Holdup's agent ran in it
 * @param mainClass empty if it was not recorded
 * @param hasWakeups whether the agent recorded {@link Wakeup}s, so that their absence is evidence
 * @param probeLocks by name key
 */
public record ProcessInfo(
        int index,
        long pid,
        Interval recordedInterval,
        boolean hasAgent,
        String mainClass,
        boolean hasWakeups,
        Sampler sampler,
        List<CompletedOperations> operations,
        List<CodeSite> codeSites,
        Map<Integer, ProbeLock> probeLocks,
        List<OpenWait> openWaits) {
    /** The most informative stack samples that the process may have. */
    public enum Sampler {
        NONE,
        /** CPU samples of threads that execute Java code, and so never of a thread inside a park. */
        JAVA_CPU,
        CPU,
        /** Wall samples, which include threads that are off the CPU. */
        WALL;

        public Clock clock() {
            return this == WALL ? Clock.WALL : Clock.CPU;
        }
    }

    /** The operations that the program reported as completed during an interval. */
    public record CompletedOperations(Interval interval, long count) {}

    /** A lock as the program declared it to the probe API. */
    public record ProbeLock(String name, Lock.Kind kind, String lockClass) {}
}
