package dev.holdup.analyzer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationHistogramTest {
    @ParameterizedTest
    @CsvSource({"1, 10", "7, 60", "300, 3", "300, 60", "20000, 12", "20000, 60"})
    void givesTheTruePercentilesHoweverTheWaitsWereSummed(int count, int octaves) {
        SplittableRandom random = new SplittableRandom(count + octaves);
        long[] waits = LongStream.generate(() -> (long) Math.pow(2, octaves * random.nextDouble()))
                .limit(count)
                .toArray();
        DurationHistogram.Builder[] parts = {
            new DurationHistogram.Builder(), new DurationHistogram.Builder(), new DurationHistogram.Builder()
        };
        for (int i = 0; i < count; i++) {
            parts[i % 3].add(waits[i], 1);
        }

        DurationHistogram all = parts[0].add(parts[1]).add(parts[2].build()).build();

        long[] sorted = LongStream.of(waits).sorted().toArray();
        assertThat(all.buckets().stream()
                        .mapToDouble(DurationHistogram.Bucket::weight)
                        .sum())
                .isEqualTo(count);
        assertThat(all.max()).hasValue(sorted[count - 1]);
        for (double share : new double[] {0.01, 0.25, 0.5, 0.99}) {
            assertThat(all.getPercentile(share).orElseThrow())
                    .isCloseTo(sorted[(int) Math.ceil(share * count) - 1], withinPercentage(1.6));
        }
    }
}
