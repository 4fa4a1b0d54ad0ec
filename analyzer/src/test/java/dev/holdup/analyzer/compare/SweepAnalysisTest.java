package dev.holdup.analyzer.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.compare.Sweep.Conditions;
import dev.holdup.analyzer.report.SweepText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SweepAnalysisTest extends ComparisonFixture {
    @Test
    void sweepReportsPeaksAndSignificantCollapses() {
        RunFactory factory = new RunFactory(createOptions());
        List<Variant> variants = new ArrayList<>();
        Map<String, List<Integer>> rates = Map.of("old", List.of(100, 300, 150), "new", List.of(100, 400, 390));
        for (String name : List.of("old", "new")) {
            for (int step = 0; step < 3; step++) {
                int rate = rates.get(name).get(step);
                List<Run> variantRuns = createRuns(factory, (run, noise) -> run.setOperations(rate * noise));
                variants.add(new Variant(name, new Conditions(1 << (2 * step), Map.of()), variantRuns, List.of()));
            }
        }

        assertThat(String.join(
                        " ",
                        SweepText.formatSentences(SweepAnalysis.compareVariants(variants, createOptions(), List.of()))))
                .isEqualTo("Against old, the throughput of new is inconclusive at 1 thread (0%); better at 4 threads"
                        + " (+33%) and 16 threads (+160%). old peaks at 4 threads with 300 ops/s, then collapses: -50%"
                        + " at 16 threads (-54% to -46%). new peaks at 4 threads with 400 ops/s.");
    }

    @Test
    void longSweepCountsItsVerdictsAndStatesThatLowerIsBetter() {
        ComparisonOptions options = new ComparisonOptions(Quantity.WAIT, true, false);
        List<Run> recorded = createRuns(new RunFactory(options), (run, _) -> run);
        List<Variant> variants = new ArrayList<>();
        for (int threads = 1; threads <= 14; threads++) {
            double latency = threads > 5 ? 5 : 10;
            Conditions conditions = new Conditions(threads, Map.of());
            variants.add(new Variant(
                    "old",
                    conditions,
                    recorded.stream().map(run -> run.withLatency(10)).toList(),
                    List.of()));
            variants.add(new Variant(
                    "new",
                    conditions,
                    recorded.stream().map(run -> run.withLatency(latency)).toList(),
                    List.of()));
        }

        assertThat(SweepText.formatSentences(SweepAnalysis.compareVariants(variants, options, List.of())))
                .startsWith(
                        "Against old, the metric (lower is better) of new is inconclusive at 5 of 14 points; better at 9 of 14 points.");
    }

    @Test
    void sweepStatesThePeakOfTheScalabilityLaw() {
        RunFactory factory = new RunFactory(createOptions());
        List<Variant> variants = new ArrayList<>();
        for (int threads : List.of(1, 4, 16, 64)) {
            double rate = 1000.0 * threads / (1 + 0.1 * (threads - 1) + 0.009 * threads * (threads - 1));
            List<Run> variantRuns = createRuns(factory, (run, _) -> run.setOperations(rate));
            variants.add(new Variant("old", new Conditions(threads, Map.of()), variantRuns, List.of()));
        }

        assertThat(SweepText.formatSentences(SweepAnalysis.compareVariants(variants, createOptions(), List.of()))
                        .getLast())
                .startsWith(
                        "The Universal Scalability Law gives old a serial fraction of 10% and a peak at 10 threads");
    }
}
