package dev.holdup.analyzer.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.compare.Sweep.Step;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScalabilityFitTest {
    private static final List<Integer> THREADS = List.of(1, 2, 4, 8, 16, 32, 64);

    private static final double PEAK = Math.sqrt(0.95 / 0.004);

    private final Random random = new Random(1);

    @Test
    void recoversTheParametersOfExactData() {
        ScalabilityFit fit = ScalabilityFit.of(createSteps(THREADS, ScalabilityFitTest::computeThroughput, 5, 0));

        assertThat(fit.contention()).isCloseTo(0.05, within(1e-5));
        assertThat(fit.coherency()).isCloseTo(0.004, within(1e-6));
        assertThat(fit.peakThreads()).isCloseTo(PEAK, within(0.01));
    }

    @Test
    void intervalContainsTheTruePeakInNineOfTenSweeps() {
        List<ScalabilityFit> fits = IntStream.range(0, 50)
                .mapToObj(_ -> ScalabilityFit.of(createSteps(THREADS, ScalabilityFitTest::computeThroughput, 10, 0.05)))
                .toList();

        assertThat(fits)
                .filteredOn(fit -> fit.peakLow() <= PEAK && PEAK <= fit.peakHigh())
                .hasSizeGreaterThanOrEqualTo(45);
        assertThat(fits).allMatch(fit -> fit.peakHigh() - fit.peakLow() < PEAK / 3);
    }

    @Test
    void amdahlCurveHasNoBoundedPeak() {
        ScalabilityFit fit = ScalabilityFit.of(createSteps(THREADS, n -> n / (1 + 0.2 * (n - 1)), 10, 0.05));

        assertThat(fit.contention()).isCloseTo(0.2, within(0.03));
        assertThat(fit.peakHigh()).isInfinite();
    }

    @Test
    void givesNoFitForACliffOrForTooLittleData() {
        assertThat(ScalabilityFit.of(createSteps(THREADS, n -> n <= 8 ? n : 0.5, 10, 0.05)))
                .isNull();
        assertThat(ScalabilityFit.of(createSteps(THREADS.subList(0, 3), ScalabilityFitTest::computeThroughput, 10, 0)))
                .isNull();
        assertThat(ScalabilityFit.of(createSteps(THREADS, ScalabilityFitTest::computeThroughput, 4, 0)))
                .isNull();
    }

    /** σ = 0.05 and κ = 0.004, so the peak is at the square root of 0.95 / 0.004. */
    private static double computeThroughput(double n) {
        return 1000 * n / (1 + 0.05 * (n - 1) + 0.004 * n * (n - 1));
    }

    private List<Step> createSteps(
            List<Integer> threadCounts, DoubleUnaryOperator throughput, int runCount, double noise) {
        return threadCounts.stream()
                .map(threads -> {
                    List<Double> scores = Stream.generate(
                                    () -> throughput.applyAsDouble(threads) * Math.exp(noise * random.nextGaussian()))
                            .limit(runCount)
                            .toList();
                    return new Step(threads.toString(), RunValues.computeMedian(scores), scores);
                })
                .toList();
    }
}
