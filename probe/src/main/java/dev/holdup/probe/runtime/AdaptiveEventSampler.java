package dev.holdup.probe.runtime;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the average rate of one kind of event, without bias.
 *
 * <p>Every event is recorded until a burst allowance is spent. Beyond it, the probability of being recorded halves with
 * every few excess events, so it settles where the rate is met. An event carries the inverse of its probability as its
 * weight, which keeps every sum unbiased. Shared memory is written only as often as an event is recorded.
 */
final class AdaptiveEventSampler {
    /** Small enough to adapt within milliseconds, large enough that neighbouring events have similar weights. */
    private static final int EVENTS_PER_HALVING = 64;

    /** Keeps the probability above zero, and a weight well within a float. */
    private static final int MAX_HALVINGS = 60;

    private final long nanosPerEvent;
    private final long burstNanos;
    private final double halvingsPerNano;

    /** The time at which the steady rate will have paid for the events so far. */
    private final AtomicLong virtualTime;

    /**
     * One thread's position in one sampler's sequence of events.
     *
     * <p>Probabilities are laid end to end, and the event that covers one random point in each unit is recorded. That
     * spreads events more evenly than independent draws, and cannot resonate with the program as a fixed stride could.
     */
    static final class Stratum {
        private final SplittableRandom random;
        private double position;
        private double point;

        Stratum(long seed) {
            random = new SplittableRandom(seed);
            position = random.nextDouble();
            point = random.nextDouble();
        }
    }

    AdaptiveEventSampler(int eventsPerSecond, int burstSize, long now) {
        nanosPerEvent = 1_000_000_000L / eventsPerSecond;
        halvingsPerNano = 1.0 / (nanosPerEvent * EVENTS_PER_HALVING);
        burstNanos = nanosPerEvent * burstSize;
        virtualTime = new AtomicLong(now);
    }

    /**
     * Decides on one event.
     *
     * @param size at least 1; the probability is proportional to it, so that rare large events are not missed
     * @return the event's weight, or 0 if it is not to be recorded
     */
    float sample(double size, long now, Stratum stratum) {
        double probability = size * getUnitProbability(now);
        if (probability >= 1) {
            charge(now);
            return 1;
        }
        double from = stratum.position;
        double to = from + probability;
        int pointCount = from <= stratum.point && stratum.point < to ? 1 : 0;
        if (to >= 1) {
            // Charged here and not at the point: a probability that fell just as an event was kept would bias its
            // weight.
            charge(now);
            to -= 1;
            stratum.point = stratum.random.nextDouble();
            pointCount += stratum.point < to ? 1 : 0;
        }
        stratum.position = to;
        return pointCount == 0 ? 0 : (float) (pointCount / probability);
    }

    /** The probability that an event of size 1 is recorded now. */
    double getUnitProbability(long now) {
        long excessNanos = virtualTime.get() - now - burstNanos;
        if (excessNanos <= 0) {
            return 1;
        }
        double halvings = Math.min(MAX_HALVINGS, excessNanos * halvingsPerNano);
        int wholeHalvings = (int) halvings;
        // Linear between the powers of two. In steps, the probability would oscillate around one of them.
        return (1 - (halvings - wholeHalvings) / 2) / (1L << wholeHalvings);
    }

    private void charge(long now) {
        long previous;
        do {
            previous = virtualTime.get();
        } while (!virtualTime.compareAndSet(previous, Math.max(previous, now) + nanosPerEvent));
    }
}
