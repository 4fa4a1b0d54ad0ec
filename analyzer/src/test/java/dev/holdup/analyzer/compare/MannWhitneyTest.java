package dev.holdup.analyzer.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MannWhitneyTest {
    /** Hollander and Wolfe's permeability data, for which R's wilcox.test gives a one-sided p of 0.1272. */
    @Test
    void matchesAPublishedExample() {
        RunValues values = new RunValues(
                List.of(0.80, 0.83, 1.89, 1.04, 1.45, 1.38, 1.91, 1.64, 0.73, 1.46),
                List.of(1.15, 0.88, 0.90, 0.74, 1.21));

        assertThat(new MannWhitney(10, 5).computeP(values)).isCloseTo(2 * 0.1272, within(1e-4));
    }

    @ParameterizedTest
    @CsvSource({"1,1", "3,3", "4,5", "5,5", "2,9", "8,7"})
    void matchesExhaustivePermutationTest(int baseRuns, int patchedRuns) {
        int runs = baseRuns + patchedRuns;
        List<RunValues> splits = IntStream.range(0, 1 << runs)
                .filter(mask -> Integer.bitCount(mask) == baseRuns)
                .mapToObj(mask -> split(runs, mask))
                .toList();
        double[] distances = splits.stream()
                .mapToDouble(split ->
                        Math.abs(split.base().stream().mapToDouble(rank -> rank).sum() - baseRuns * (runs + 1) / 2.0))
                .toArray();
        MannWhitney test = new MannWhitney(baseRuns, patchedRuns);

        for (int i = 0; i < splits.size(); i++) {
            int asExtreme = 0;
            for (double other : distances) {
                asExtreme += other >= distances[i] ? 1 : 0;
            }
            assertThat(test.computeP(splits.get(i))).isCloseTo((double) asExtreme / splits.size(), within(1e-12));
        }
    }

    /** The critical values of U at 5%, two-sided, from the usual table. */
    @ParameterizedTest
    @CsvSource({"4,0", "5,2", "6,5", "10,23", "20,127"})
    void intervalMatchesPublishedCriticalValues(int runs, int critical) {
        Random random = new Random(runs);
        RunValues values = new RunValues(createNoisyValues(random, runs, 1), createNoisyValues(random, runs, 1));
        List<Double> changes = values.base().stream()
                .flatMap(base -> values.patched().stream().map(patched -> patched / base - 1))
                .sorted()
                .toList();

        Change.Interval interval = new MannWhitney(runs, runs).computeInterval(values, 1);

        assertThat(interval.low()).isCloseTo(changes.get(critical), within(1e-12));
        assertThat(interval.high()).isCloseTo(changes.get(changes.size() - 1 - critical), within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"10", "40"})
    void intervalHas95PercentCoverage(int runs) {
        Random random = new Random(1);
        MannWhitney test = new MannWhitney(runs, runs);

        long coveredCount = IntStream.range(0, 2000)
                .mapToObj(i -> test.computeInterval(
                        new RunValues(createNoisyValues(random, runs, 1), createNoisyValues(random, runs, 0.7)), 1))
                .filter(interval -> interval.low() <= -0.3 && -0.3 <= interval.high())
                .count();

        assertThat(coveredCount / 2000.0).isBetween(0.94, 0.97);
    }

    @Test
    void threeRunsPerSideGiveNoInterval() {
        RunValues values = new RunValues(List.of(10.0, 11.0, 12.0), List.of(1.0, 2.0, 3.0));

        assertThat(new MannWhitney(3, 3).computeInterval(values, 1)).isNull();
    }

    private static RunValues split(int runs, int mask) {
        RunValues values = new RunValues(new ArrayList<>(), new ArrayList<>());
        for (int run = 0; run < runs; run++) {
            ((mask >> run & 1) == 1 ? values.base() : values.patched()).add(run + 1.0);
        }
        return values;
    }

    static List<Double> createNoisyValues(Random random, int runs, double median) {
        return IntStream.range(0, runs)
                .mapToObj(run -> median * Math.exp(0.15 * random.nextGaussian()))
                .toList();
    }
}
