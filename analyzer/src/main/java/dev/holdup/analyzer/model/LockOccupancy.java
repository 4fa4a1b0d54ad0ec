package dev.holdup.analyzer.model;

/**
 * What the agent's sampler observed of a lock, summed over its instances.
 *
 * @param sampleCount the number of times that it saw threads waiting
 * @param heldNanos the time for which it saw the lock held, with or without waiters
 * @param freeNanos the time for which it saw the lock free. Both times are 0 for a monitor, where they are unmeasured.
 */
public record LockOccupancy(double sampleCount, double heldNanos, double freeNanos) {
    public LockOccupancy plus(LockOccupancy other) {
        return new LockOccupancy(
                sampleCount + other.sampleCount, heldNanos + other.heldNanos, freeNanos + other.freeNanos);
    }

    /** Returns the fraction of the observed time for which the lock was held, or NaN. */
    public double utilization() {
        return heldNanos / (heldNanos + freeNanos);
    }
}
