package dev.holdup.analyzer.model;

/**
 * The summed waits of one thread for one lock instance, from one stack.
 *
 * @param instance identifies an instance of {@code lock}, or is {@link #UNKNOWN_INSTANCE}
 */
public record WaitAggregate(
        Lock lock,
        long instance,
        Stack stack,
        String thread,
        Phase phase,
        Measures measures,
        DurationHistogram durations) {

    /** The input does not identify the instance, or the lock exceeded the limit on distinct instances. */
    public static final long UNKNOWN_INSTANCE = 0;

    /** The id of the instance that the input numbers 0. */
    public static final long INSTANCE_ZERO = Long.MIN_VALUE;

    /** Converts an instance {@code number} from an input, which may be 0, to an id. */
    public static long toInstanceId(long number) {
        return number == 0 ? INSTANCE_ZERO : number;
    }
}
