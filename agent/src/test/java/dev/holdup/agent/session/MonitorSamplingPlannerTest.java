package dev.holdup.agent.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.agent.session.MonitorSamplingPlanner.Plan;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitorSamplingPlannerTest {
    private static final double CYCLE = 0.2;
    private static final int MICROSECOND = 10;
    private static final int EIGHT_MILLISECONDS = 23;

    private final MonitorSamplingPlanner planner = new MonitorSamplingPlanner();
    private Plan plan = Plan.ALL;

    /** Returns how many events are recorded, when they all fall in one bucket and their rate is a function of time. */
    private long run(double seconds, int bucket, DoubleUnaryOperator rate) {
        long recorded = 0;
        for (double time = 0; time < seconds; time += CYCLE) {
            long[] counts = new long[Long.SIZE];
            counts[bucket] =
                    Math.round(rate.applyAsDouble(time) * CYCLE * (1L << bucket < plan.threshold() ? plan.share() : 1));
            recorded += counts[bucket];
            plan = planner.planNext(plan, counts, CYCLE);
        }
        return recorded;
    }

    @Test
    void recordsEveryEventOfASteadyTrickleAndOfABurst() {
        assertThat(run(600, MICROSECOND, time -> 900)).isCloseTo(540_000, within(200L));
        run(0.9, MICROSECOND, time -> 45_000);
        assertThat(plan).isEqualTo(Plan.ALL);
    }

    @ParameterizedTest
    @ValueSource(ints = {MICROSECOND, EIGHT_MILLISECONDS})
    void settlesAtAThousandASecondWhateverTheirLength(int bucket) {
        run(60, bucket, time -> 200_000);
        assertThat(run(60, bucket, time -> 200_000)).isBetween(50_000L, 70_000L);
        assertThat(plan.threshold()).isBetween(1L << bucket, Math.max(1L << 20, 2L << bucket));
    }

    @Test
    void staysBoundedWhenStormsComeAndGo() {
        DoubleUnaryOperator storms = time -> time % 4 < 1 ? 200_000 : 0;
        run(60, MICROSECOND, storms);
        assertThat(run(600, MICROSECOND, storms)).isLessThan(1_000_000);
    }

    @Test
    void recordsEverythingAgainAfterAStorm() {
        run(60, MICROSECOND, time -> 200_000);
        run(60, MICROSECOND, time -> 10);
        assertThat(plan).isEqualTo(Plan.ALL);
    }
}
