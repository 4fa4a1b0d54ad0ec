package dev.holdup.probe.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdaptiveEventSamplerTest {
    private static final int EVENTS_PER_SECOND = 1000;
    private static final int BURST_SIZE = 200;

    private record Estimate(int events, double count, double size) {}

    /** One event in a hundred is a hundred times the size of the rest. */
    private static Estimate offerEvents(int count, long intervalNanos, int eventsPerThread, long seed) {
        AdaptiveEventSampler sampler = new AdaptiveEventSampler(EVENTS_PER_SECOND, BURST_SIZE, 0);
        SplittableRandom random = new SplittableRandom(seed);
        AdaptiveEventSampler.Stratum stratum = null;
        int events = 0;
        double weights = 0;
        double sizes = 0;
        for (int i = 0; i < count; i++) {
            stratum = i % eventsPerThread == 0 ? new AdaptiveEventSampler.Stratum(random.nextLong()) : stratum;
            double size = i % 100 == 0 ? 100 : 1;
            float weight = sampler.sample(size, i * intervalNanos, stratum);
            events += weight > 0 ? 1 : 0;
            weights += weight;
            sizes += weight * size;
        }
        return new Estimate(events, weights, sizes);
    }

    @Test
    void recordsEverythingWithinTheBurstAndBelowTheRate() {
        assertThat(offerEvents(BURST_SIZE, 1, BURST_SIZE, 1))
                .isEqualTo(new Estimate(BURST_SIZE, BURST_SIZE, BURST_SIZE * 1.99));
        assertThat(offerEvents(10_000, 2_000_000, 10_000, 1).events()).isEqualTo(10_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50, Integer.MAX_VALUE})
    void keepsTheRateAndTheSumsAtAHighRateForAnyThreadLifetime(int eventsPerThread) {
        int count = 1_000_000;
        double counted = 0;
        double sized = 0;
        for (int seed = 0; seed < 20; seed++) {
            Estimate estimate = offerEvents(count, 5_000, eventsPerThread, seed);
            assertThat(estimate.events()).isLessThan(7 * EVENTS_PER_SECOND);
            counted += estimate.count() / 20;
            sized += estimate.size() / 20;
        }
        assertThat(counted).isCloseTo(count, withinPercentage(1.5));
        assertThat(sized).isCloseTo(1.99 * count, withinPercentage(1.5));
    }
}
