package dev.holdup.analyzer.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole comparisons of 50 sites. Throughput varies by 15% from run to run, the waiting by 15% as a whole, and each site
 * by 15% more. The ten smallest sites are absent from half of the runs. {@code -Dtrials=4000} gives more precise rates.
 */
class SimulationTest {
    private static final int TRIALS = Integer.getInteger("trials", 400);
    private static final int SITES = 50;
    private static final String TOP = "com.acme.Service.site1";
    private static final ComparisonOptions OPTIONS = new ComparisonOptions(Quantity.WAIT, false, false);

    private final Random random = new Random(5);
    private final RunFactory factory = new RunFactory(OPTIONS);

    /** The n-th site has 1 / n^skew of the first one's waiting. */
    @ParameterizedTest
    @CsvSource({"10,1", "10,0", "5,2"})
    void falsePositiveRateIsAtMostFivePercent(int runs, double skew) {
        List<Run> pool = createRuns(skew, 1);

        double rate = measureRate(
                "any verdict",
                runs,
                skew,
                pool,
                pool,
                comparison -> Stream.concat(
                                comparison.headlines().stream(),
                                comparison.sites().stream().map(Comparison.Site::change))
                        .anyMatch(change -> change.verdict() != Verdict.INCONCLUSIVE));

        assertThat(rate).isLessThanOrEqualTo(0.05);
    }

    @ParameterizedTest
    @CsvSource({"10,1", "10,0"})
    void detectsHalvedTopSiteWith90PercentPower(int runs, double skew) {
        List<Run> base = createRuns(skew, 1);
        List<Run> patched = createRuns(skew, 0.5);

        double found = measureRate(
                "found",
                runs,
                skew,
                base,
                patched,
                comparison -> comparison.sites().stream()
                        .anyMatch(site ->
                                site.method().equals(TOP) && site.change().verdict() == Verdict.BETTER));
        double others = measureRate(
                "other site",
                runs,
                skew,
                base,
                patched,
                comparison -> comparison.sites().stream()
                        .anyMatch(site ->
                                !site.method().equals(TOP) && site.change().verdict() != Verdict.INCONCLUSIVE));

        assertThat(found).isGreaterThanOrEqualTo(0.9);
        assertThat(others).isLessThanOrEqualTo(0.05);
    }

    private double measureRate(
            String event, int runs, double skew, List<Run> base, List<Run> patched, Predicate<Comparison> condition) {
        int count = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            Collections.shuffle(base, random);
            Collections.shuffle(patched, random);
            Sweep sweep = SweepAnalysis.compareRuns(
                    base.subList(0, runs), patched.subList(runs, 2 * runs), OPTIONS, List.of());
            count += condition.test(sweep.points().get(0).comparison()) ? 1 : 0;
        }
        System.out.printf("%d runs, skew %.0f, %s: %d of %d%n", runs, skew, event, count, TRIALS);
        return (double) count / TRIALS;
    }

    private List<Run> createRuns(double skew, double topFactor) {
        return new ArrayList<>(IntStream.range(0, TRIALS)
                .mapToObj(i -> createRun(skew, topFactor))
                .toList());
    }

    private Run createRun(double skew, double topFactor) {
        double operations = 1e6 * nextNoiseFactor();
        double waiting = 100 * operations * nextNoiseFactor();
        TestRunBuilder run = new TestRunBuilder().setOperations(operations);
        for (int site = 1; site <= SITES; site++) {
            if (site <= SITES - 10 || random.nextBoolean()) {
                run.addWaits(
                        "Service.site" + site,
                        waiting / Math.pow(site, skew) * nextNoiseFactor() * (site == 1 ? topFactor : 1));
            }
        }
        return factory.createRun("run", run.build());
    }

    private double nextNoiseFactor() {
        return Math.exp(0.15 * random.nextGaussian());
    }
}
