package dev.holdup.analyzer.attribution.interval;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalOverlapIndexTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 5, 256, 257, 900})
    void agreesWithALinearSearchBeforeAndAfterSelection(int intervalCount) {
        Random random = new Random(1);
        IntervalList<Integer> intervals = new IntervalList<>();
        for (int i = 0; i < intervalCount; i++) {
            int start = random.nextInt(200);
            intervals.add(start, start + random.nextInt(9), 1 + random.nextInt(3), i);
        }
        IntervalOverlapIndex all = new IntervalOverlapIndex(intervals);
        IntervalOverlapIndex early = new IntervalOverlapIndex(intervals.selectStartedBy(100));

        for (long time = -1; time < 210; time++) {
            assertThat(all.getWeightAt(time)).isEqualTo(sumWeights(intervals, time, Long.MAX_VALUE));
            assertThat(early.getWeightAt(time)).isEqualTo(sumWeights(intervals, time, 100));
        }
    }

    private static double sumWeights(IntervalList<?> intervals, long time, long maxStart) {
        return IntStream.range(0, intervals.size())
                .filter(i -> intervals.getStart(i) <= Math.min(time, maxStart) && time < intervals.getEnd(i))
                .mapToDouble(intervals::getWeight)
                .sum();
    }
}
