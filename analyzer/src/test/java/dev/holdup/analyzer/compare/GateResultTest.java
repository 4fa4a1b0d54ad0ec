package dev.holdup.analyzer.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.compare.Sweep.Conditions;
import dev.holdup.analyzer.report.ComparisonText;
import dev.holdup.analyzer.report.SweepText;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateResultTest extends ComparisonFixture {
    @ParameterizedTest
    @CsvSource({"1.5,0.1,FAILED", "1.5,0.6,PASSED", "1.02,0.01,PASSED", "0.5,0.1,PASSED"})
    void gateFailsOnlyOnASignificantAndLargeRegression(double factor, double tolerance, GateResult.Status expected) {
        Sweep sweep = createSweep(
                (run, noise) -> run.addWaits("A.read", 1e6 * noise),
                (run, noise) -> run.addWaits("A.read", factor * 1e6 * noise));

        assertThat(GateResult.evaluate(sweep, Quantity.WAIT, tolerance).status())
                .isEqualTo(expected);
    }

    @Test
    void theGateDoesNotPassASweepInWhichThePatchHasNoRunAtOnePoint() {
        List<Run> variantRuns =
                createRuns(new RunFactory(createOptions()), (run, noise) -> run.addWaits("A.read", 1e6 * noise));
        Conditions few = new Conditions(1, Map.of());
        List<Variant> variants = List.of(
                new Variant("old", few, variantRuns, List.of()),
                new Variant("old", new Conditions(64, Map.of()), variantRuns, List.of()),
                new Variant("new", few, variantRuns, List.of()));

        assertThat(GateResult.evaluate(SweepAnalysis.compareVariants(variants, createOptions(), List.of()), null, 0.1))
                .returns(GateResult.Status.UNDECIDED, GateResult::status)
                .returns("There is no run of new at 64 threads to compare.", SweepText::formatGateResult);
    }

    @Test
    void replacingAnUntimedRetryLoopWithBlockingPassesTheGate() {
        Sweep sweep = createSweep(
                (run, noise) -> run.addFailedTries("A.install", 50),
                (run, noise) -> run.addWaits("A.install", 1e6 * noise));
        Comparison result = sweep.points().getFirst().comparison();

        assertThat(GateResult.evaluate(sweep, null, 0.1).status()).isEqualTo(GateResult.Status.PASSED);
        assertThat(List.of(result.waiting(), findSiteChange(result, "A.install")))
                .allSatisfy(change -> {
                    assertThat(change.base()).isNaN();
                    assertThat(change.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
                    assertThat(change.interval().low()).isEqualTo(-1);
                });
        assertThat(ComparisonText.formatParagraph(result)).contains("waiting per second is not fully measured in base");
    }

    @ParameterizedTest
    @CsvSource({"0,5,FAILED", "1,2,FAILED", "2,2,PASSED", "3,0,PASSED"})
    void gateFailsIfThePatchFailsMoreOftenThanTheBase(
            int baseFailures, int patchedFailures, GateResult.Status expected) {
        List<Run> completed =
                createRuns(new RunFactory(createOptions()), (run, noise) -> run.addWaits("A.read", 1e6 * noise));
        List<ComparisonWarning> failures = IntStream.range(0, baseFailures + patchedFailures)
                .<ComparisonWarning>mapToObj(i -> new ComparisonWarning.RunFailed(
                        i < baseFailures ? "base" : "patched", "out", "run " + i, "status 1"))
                .toList();

        Sweep sweep = SweepAnalysis.compareRuns(completed, completed, createOptions(), failures);

        assertThat(GateResult.evaluate(sweep, null, 0.1).status()).isEqualTo(expected);
    }

    @Test
    void longerTailMakesTheVerdictMixedAndFailsTheDefaultGate() {
        Sweep sweep = createSweep(
                (run, noise) -> run.setOperations(1000 * noise).addEqualWaits("A.lock", 80_000, 5e4 * noise),
                (run, noise) -> run.setOperations(9000 * noise).addEqualWaits("A.lock", 30, 1e8 * noise));
        Comparison result = sweep.points().getFirst().comparison();

        assertThat(result.waiting().verdict()).isEqualTo(Verdict.BETTER);
        assertThat(result.tail().change()).isCloseTo(1999, within(80.0));
        assertThat(ComparisonText.formatParagraph(result)).startsWith("Mixed").contains("tail wait rose");
        assertThat(GateResult.evaluate(sweep, null, 0.1).status()).isEqualTo(GateResult.Status.FAILED);
        assertThat(GateResult.evaluate(sweep, Quantity.WAIT, 0.1).status()).isEqualTo(GateResult.Status.PASSED);
    }
}
