package dev.holdup.analyzer.model;

import org.jspecify.annotations.Nullable;

/**
 * The profiler samples of one thread with one stack.
 *
 * @param lock the lock that the thread waited for, or null if it was working
 * @param nanos the time that the samples represent, or NaN if the sampling interval is unknown
 */
public record SampleAggregate(
        Clock clock,
        Stack stack,
        String thread,
        Activity activity,
        @Nullable Lock lock,
        double count,
        double nanos,
        Phase phase) {

    /** Samples that are not known to be in a release. */
    public SampleAggregate(
            Clock clock,
            Stack stack,
            String thread,
            Activity activity,
            @Nullable Lock lock,
            double count,
            double nanos) {
        this(clock, stack, thread, activity, lock, count, nanos, Phase.ACQUIRE);
    }

    /** The CPU clock samples running threads only; the wall clock samples all threads. */
    public enum Clock {
        CPU,
        WALL
    }

    /** {@code WORKING} covers everything except waiting for a lock. */
    public enum Activity {
        WORKING,
        SPINNING,
        PARKED
    }
}
