package dev.holdup.analyzer.compare;

import static dev.holdup.analyzer.compare.MannWhitneyTest.createNoisyValues;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class HolmCorrectionTest {
    private static final Metric METRIC = new Metric(Quantity.WAIT, Metric.Unit.NANOS, Normalization.SECOND);

    /** Small whole numbers, so that zeros and ties abound. */
    @Property(tries = 400, seed = "5")
    void verdictPAndIntervalAlwaysAgree(
            @ForAll @IntRange(min = 1, max = 16) int baseRuns,
            @ForAll @IntRange(min = 1, max = 16) int patchedRuns,
            @ForAll long seed) {
        Random random = new Random(seed);
        List<RunValues> hypotheses = IntStream.range(0, 1 + random.nextInt(12))
                .mapToObj(i ->
                        new RunValues(createRandomCounts(random, baseRuns), createRandomCounts(random, patchedRuns)))
                .toList();
        HolmCorrection correction = new HolmCorrection(
                hypotheses.subList(0, 1),
                hypotheses.stream()
                        .skip(1)
                        .map(runs -> new HolmCorrection.Row(runs, runs.sum()))
                        .toList());

        for (RunValues runs : hypotheses) {
            Change change = correction.evaluate(METRIC, runs);
            Change.Interval interval = change.interval();
            assertThat(change.verdict() == Verdict.BETTER).isEqualTo(interval != null && interval.high() < 0);
            assertThat(change.verdict() == Verdict.WORSE).isEqualTo(interval != null && interval.low() > 0);
            assertThat(change.verdict() != Verdict.INCONCLUSIVE).isEqualTo(change.p() <= 0.05);
            if (interval != null) {
                assertThat(change.change()).isBetween(interval.low(), interval.high());
                assertThat(correction.runsNeeded()).isNull();
            }
        }
        assertThat(correction.evaluate(METRIC, hypotheses.get(0)).interval() == null)
                .isEqualTo(correction.runsNeeded() != null);
    }

    /** Of 184,756 splits of 20 runs, 2 are as extreme as the first figure, 38 as the second and 278 as the third. */
    @Test
    void equalWeightsGiveHolmsValues() {
        List<RunValues> hypotheses =
                List.of(createOverlappingRuns(0), createOverlappingRuns(5), createOverlappingRuns(10));
        HolmCorrection correction = new HolmCorrection(hypotheses, List.of());

        assertThat(correction.evaluate(METRIC, hypotheses.get(0)).p()).isCloseTo(3 * 2 / 184_756.0, within(1e-12));
        assertThat(correction.evaluate(METRIC, hypotheses.get(1)).p()).isCloseTo(2 * 38 / 184_756.0, within(1e-12));
        assertThat(correction.evaluate(METRIC, hypotheses.get(2)).p()).isCloseTo(278 / 184_756.0, within(1e-12));
    }

    @Test
    void isInconclusiveIfRanksAndMediansDisagree() {
        List<Double> base = new ArrayList<>(Collections.nCopies(49, 100.0));
        base.addAll(Collections.nCopies(51, 10.0));
        List<Double> patched = new ArrayList<>(Collections.nCopies(49, 1.0));
        patched.addAll(Collections.nCopies(51, 11.0));

        Change change = HolmCorrection.evaluateSingle(1, METRIC, new RunValues(base, patched));

        assertThat(change.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(change.interval().low()).isNegative();
        assertThat(change.interval().high()).isPositive();
    }

    @Test
    void atMostFivePercentOfNoiseGraphsHaveAVerdict() {
        Random random = new Random(2);

        long significantCount = IntStream.range(0, 400)
                .mapToObj(graph -> FalseDiscoveryControl.evaluateNodes(IntStream.range(1, 100)
                        .mapToObj(node -> new RunValues(
                                createNoisyValues(random, 10, 1.0 / node), createNoisyValues(random, 10, 1.0 / node)))
                        .toList()))
                .filter(verdicts -> verdicts.stream().anyMatch(verdict -> verdict != Verdict.INCONCLUSIVE))
                .count();

        assertThat(significantCount).isLessThanOrEqualTo(20);
    }

    @Test
    void fiveRunsDetectALargeRemovedSubtree() {
        Random random = new Random(3);
        List<RunValues> nodes = new ArrayList<>(
                Collections.nCopies(20, new RunValues(createNoisyValues(random, 5, 1), Collections.nCopies(5, 0.0))));
        nodes.addAll(Collections.nCopies(
                20, new RunValues(List.of(1.0, 1.2, 0.9, 1.1, 0.8), createNoisyValues(random, 5, 1))));

        List<Verdict> verdicts = FalseDiscoveryControl.evaluateNodes(nodes);

        assertThat(verdicts.subList(0, 20)).containsOnly(Verdict.BETTER);
        assertThat(verdicts.subList(20, 40)).containsOnly(Verdict.INCONCLUSIVE);
    }

    /** Ten runs a side, with one patched run above so many base runs. */
    private static RunValues createOverlappingRuns(int pairs) {
        List<Double> patched = new ArrayList<>(Collections.nCopies(9, 1.0));
        patched.add(9.5 + pairs);
        return new RunValues(
                IntStream.range(10, 20).mapToObj(value -> (double) value).toList(), patched);
    }

    private static List<Double> createRandomCounts(Random random, int runs) {
        int min = random.nextInt(3) * random.nextInt(6);
        int spread = 1 + random.nextInt(8);
        return IntStream.range(0, runs)
                .mapToObj(run -> (double) min + random.nextInt(spread))
                .toList();
    }
}
