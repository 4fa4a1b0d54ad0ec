package dev.holdup.probe.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class TickSchedulerTest {
    private static final long MILLISECOND = 1_000_000;

    private final TickScheduler scheduler = new TickScheduler();

    private void runFor(long millis, boolean isContended, long tickNanos, long stackChars) {
        for (long elapsed = 0; elapsed < millis * MILLISECOND; ) {
            long interval = scheduler.getIntervalNanos();
            scheduler.addTick(interval, isContended, tickNanos, stackChars);
            elapsed += interval;
        }
    }

    @Test
    void ticksOftenOnlyInTheFirstSecondsOfContention() {
        runFor(60_000, false, 0, 0);
        assertThat(scheduler.getIntervalNanos()).isEqualTo(10 * MILLISECOND);
        runFor(1_000, true, 0, 0);
        assertThat(scheduler.getIntervalNanos()).isEqualTo(2 * MILLISECOND);
        runFor(30_000, true, 0, 0);
        assertThat(scheduler.getIntervalNanos()).isEqualTo(20 * MILLISECOND);
    }

    @Test
    void boundsTheShareOfTimeInTicks() {
        runFor(60_000, true, MILLISECOND, 0);

        assertThat((double) MILLISECOND / scheduler.getIntervalNanos()).isCloseTo(0.01, withinPercentage(1));
    }

    @Test
    void boundsTheRateOfNewStacks() {
        runFor(60_000, true, 0, 2_000);

        assertThat(2_000 * 1e9 / scheduler.getIntervalNanos()).isCloseTo(10_000, withinPercentage(1));
    }
}
