package dev.holdup.analyzer.compare;

import static dev.holdup.analyzer.compare.TestRunBuilder.MONITOR;
import static dev.holdup.analyzer.compare.TestRunBuilder.MUTEX;
import static dev.holdup.analyzer.compare.TestRunBuilder.POOL;
import static dev.holdup.analyzer.compare.TestRunBuilder.SPINLOCK;
import static dev.holdup.analyzer.report.Formats.formatSignedPercent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.compare.Comparison.Site;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.report.ChangeRow;
import dev.holdup.analyzer.report.ComparisonLabels;
import dev.holdup.analyzer.report.ComparisonText;
import dev.holdup.analyzer.report.ComparisonWarningText;
import dev.holdup.analyzer.report.SweepText;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest extends ComparisonFixture {
    @Test
    void normalizesByOperations() {
        Comparison result = compare(
                (run, noise) -> run.setOperations(1000 * noise).addWaits("A.read", 1e6),
                (run, noise) -> run.setOperations(2000 * noise).addWaits("A.read", 1e6));

        assertThat(result.normalization()).isEqualTo(Normalization.OPERATION);
        assertThat(result.waiting().base()).isEqualTo(1000);
        assertThat(ComparisonText.formatParagraph(result))
                .startsWith("patched is better than base: throughput rose 100%; waiting per operation fell 50%;");
    }

    @Test
    void normalizesBySecondsIfOneSideHasNoOperations() {
        Comparison result = compare(
                (run, noise) -> run.setOperations(1000).addWaits("A.read", 1e6 * noise),
                (run, noise) -> run.addWaits("A.read", 1e6 * noise));

        assertThat(result.normalization()).isEqualTo(Normalization.SECOND);
        assertThat(result.throughput()).isNull();
        assertThat(ComparisonText.formatParagraph(result)).startsWith("Inconclusive");
        assertThat(result.warnings()).extracting(ComparisonWarning::code).containsExactly("operations-unknown");
    }

    @Test
    void aSiteMatchesThoughItsLineLambdaAndLockChanged() {
        Comparison result = compare(
                (run, noise) -> run.addWaits(MUTEX, "A.lambda$read$0", 10, 1e6 * noise),
                (run, noise) -> run.addWaits(SPINLOCK, "A.lambda$read$3", 25, 1e6 * noise));

        assertThat(result.sites()).singleElement().satisfies(site -> {
            assertThat(site.method()).isEqualTo("com.acme.A.lambda$read");
            assertThat(site.patched().lock()).isEqualTo(SPINLOCK);
            assertThat(site.change().change()).isZero();
        });
        assertThat(ComparisonText.formatParagraph(result)).contains("changed from parking to spinning");
    }

    @ParameterizedTest
    @CsvSource({
        "a.B$$Lambda$14/0x0000000800c03000.run, a.B$$Lambda.run",
        "a.B$$Lambda.0x00007f.get, a.B$$Lambda.get",
        "a.B$$Lambda.accept, a.B$$Lambda.accept",
        "a.BKt.read$lambda$2, a.BKt.read$lambda",
        "a.B.$anonfun$read$12, a.B.$anonfun$read",
        "a.B.read2, a.B.read2"
    })
    void onlyTheNumbersOfLambdasAreDropped(String method, String matched) {
        assertThat(new StackNormalizer().normalize(new Frame(method, 7, Frame.Kind.JAVA)))
                .isEqualTo(new Frame(matched, Frame.NO_LINE, Frame.Kind.JAVA));
    }

    @Test
    void reportsWaitingThatMovedBetweenSites() {
        Comparison result = compare(
                (run, noise) -> run.addWaits("A.read", 1e6 * noise),
                (run, noise) -> run.addWaits("B.write", 1e6 * noise));

        assertThat(findSiteChange(result, "A.read").change()).isEqualTo(-1);
        assertThat(findSiteChange(result, "B.write").isNew()).isTrue();
        assertThat(findSiteChange(result, "B.write").verdict()).isEqualTo(Verdict.WORSE);
        assertThat(ComparisonText.formatParagraph(result))
                .endsWith("The waiting only moved from A.read (-100%) to B.write (new).");
    }

    @Test
    void reportsWaitingThatMovedFromAPoolToALock() {
        Comparison result = compare(
                (run, noise) -> run.addWaits(POOL, "Pool.borrow", 1, 5e6 * noise),
                (run, noise) -> run.addWaits("Log.append", 2e6 * noise));

        assertThat(result.waiting().base()).isZero();
        assertThat(ComparisonText.formatParagraph(result))
                .contains("moved from Pool.borrow (-100%, not a lock wait) to Log.append (new)");
    }

    @Test
    void omitsOtherWaitThatOnlyScalesWithThroughput() {
        Comparison result = compare(
                (run, noise) -> run.setOperations(1000 * noise).addWaits(POOL, "Main.await", 1, 1e9),
                (run, noise) -> run.setOperations(3000 * noise).addWaits(POOL, "Main.await", 1, 1e9));

        assertThat(ComparisonText.formatParagraph(result)).doesNotContain("Main.await");
    }

    @Test
    void distinguishesNoWaitsFromDisabledLockEvents() {
        Program waits = (run, noise) -> run.addWaits("A.read", 1e6 * noise);

        assertThat(compare(waits, (run, noise) -> run).waiting().verdict()).isEqualTo(Verdict.BETTER);
        assertThatThrownBy(() ->
                        compare(waits, (run, noise) -> run.addWarning(new RecordingWarning.NoLockEvents("run.jfr"))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("has no data for --measure wait");
    }

    @Test
    void unmeasuredSpinningIsNotZero() {
        measure = Quantity.SPIN;

        Comparison result = compare(
                (run, noise) ->
                        run.addWaits(MONITOR, "A.read", 1, 1e6 * noise).addWaits(SPINLOCK, "B.write", 1, 1e6 * noise),
                (run, noise) ->
                        run.addWaits(SPINLOCK, "A.read", 1, 1e6 * noise).addWaits(SPINLOCK, "B.write", 1, 1e6 * noise));

        assertThat(result.sites()).extracting(Site::method).containsExactly("com.acme.B.write");
        assertThat(result.warnings())
                .extracting(ComparisonWarning::code)
                .containsExactly("partly-unmeasured", "unmeasured-waits");
        assertThat(result.total().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void aPercentileIsNotDividedByOperationsNorAddedOverLines() {
        measure = Quantity.P99;
        Program twoLines =
                (run, noise) -> run.addWaits(MUTEX, "A.read", 1, 4e6 * noise).addWaits(MUTEX, "A.read", 2, 3e6 * noise);

        Comparison result = compare(
                (run, noise) -> twoLines.apply(run.setOperations(10), noise),
                (run, noise) -> twoLines.apply(run.setOperations(99), noise));

        assertThat(findSiteChange(result, "A.read").patched()).isCloseTo(4e6, within(1e5));
        assertThat(result.total().change()).isZero();
    }

    @Test
    void theStacksOfARunAddUpToItsTotal() {
        Program manyStacks = (run, noise) -> {
            IntStream.range(0, 2100).forEach(i -> run.addWaits("A.site" + i, (1000 + i) * noise));
            return run.setOperations(50);
        };
        runs = 1;

        Comparison result = compare(manyStacks, manyStacks);

        assertThat(result.stacks()).hasSize(2001);
        assertThat(result.stacks().stream()
                        .mapToDouble(stack -> stack.runs().base().get(0))
                        .sum())
                .isCloseTo(result.total().base(), within(1e-3));
    }

    @Test
    void reportsRunsNeededForAVerdict() {
        runs = 3;

        Sweep sweep = createSweep(
                (run, noise) -> run.addWaits("A.read", 1e6 * noise),
                (run, noise) -> run.addWaits("A.read", 9e6 * noise));

        assertThat(SweepText.formatSentences(sweep))
                .containsExactly("No verdict, which needs 5 runs per side. In these runs, waiting per second went from"
                        + " 1.0 ms/s to 9.0 ms/s (+800%); tail wait went from 1.0 ms to 9.0 ms (+800%).");
        assertThat(GateResult.evaluate(sweep, null, 0.1).status()).isEqualTo(GateResult.Status.UNDECIDED);
    }

    @Test
    void fiveRunsDetectALargeSiteAmongManySmallOnes() {
        runs = 5;
        Program background = (run, noise) -> {
            IntStream.range(0, 50).forEach(i -> run.addWaits("B.site" + i, (2e4 + i) * noise));
            return run.setOperations(1000 / noise);
        };

        Comparison result =
                compare((run, noise) -> background.apply(run.addWaits("A.read", 1e6 * noise), noise), background);

        assertThat(findSiteChange(result, "A.read").verdict()).isEqualTo(Verdict.BETTER);
    }

    @Test
    void reportsEachWarningOnce() {
        Comparison result = compare(
                (run, noise) -> run.addWarning(new RecordingWarning.Notice("data-loss", "Events were lost.")),
                (run, noise) -> run.setJdk("25"));

        assertThat(result.warnings())
                .extracting(ComparisonWarningText::format)
                .containsExactly(
                        "The runs differ in JDK: 17 for base; 25 for patched. That alone may explain a change.",
                        "Events were lost. Affects 7 runs.");
    }

    @ParameterizedTest
    @CsvSource({"-1,-100%", "-0.99999,-99.9%", "-0.0001,-0.0%", "0,0%", "0.041,+4.1%", "12.5,'+1,250%'"})
    void formatsMinus100PercentOnlyForZero(double change, String text) {
        assertThat(formatSignedPercent(change)).isEqualTo(text);
    }

    @Test
    void replacingBlockingWithAnUntimedRetryLoopIsNotBetter() {
        Comparison result = compare(
                (run, noise) -> run.addWaits("A.install", 1e6 * noise).addWaits("B.log", 1e3 * noise),
                (run, noise) -> run.addFailedTries("A.poll", 50).addWaits("B.log", 1e3 * noise));

        assertThat(result.waiting().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(ComparisonLabels.formatPatched(result.waiting())).isEqualTo("≥1.0 µs/s");
    }

    @Test
    void failedTriesOnBothSidesDoNotHideARegression() {
        Comparison result = compare(
                (run, noise) -> run.addFailedTries("Cache.evict", 50).addWaits("A.read", 1e6 * noise),
                (run, noise) -> run.addFailedTries("Cache.evict", 60).addWaits("A.read", 3e6 * noise));

        assertThat(result.waiting().verdict()).isEqualTo(Verdict.WORSE);
    }

    @Test
    void removingOnlyShortWaitsDoesNotWorsenTheTail() {
        Program longWaits = (run, noise) -> run.addEqualWaits("B.flush", 50, 3e6 * noise);
        Comparison result = compare(
                (run, noise) -> longWaits.apply(run, noise).addEqualWaits("A.read", 100_000, 2e3 * noise), longWaits);

        assertThat(result.tail().base()).isCloseTo(3e6, within(1e5));
        assertThat(result.tail().change()).isZero();
    }

    /** Each run waits for 1 s and prints 1,000 operations per second. */
    @ParameterizedTest
    @CsvSource({"8, 10, false, 500000", "8, 10, true, 100000", "1, 10, false, 100000", "8, 1, false, 1000000"})
    void printedThroughputAppliesOnlyToTheActivePeriod(
            int firstTenth, int seconds, boolean coversDuration, double expectedNanos) {
        Profile profile = new TestRunBuilder()
                .addWaits("A.read", 1e9)
                .setTimeline(firstTenth, seconds)
                .build();
        List<Run> side = List.of(
                new RunFactory(createOptions()).createRun("run", profile).withThroughput(1000, coversDuration));

        Sweep sweep = SweepAnalysis.compareRuns(side, side, createOptions(), List.of());

        assertThat(sweep.points().getFirst().comparison().waiting().base())
                .isCloseTo(expectedNanos, within(0.03 * expectedNanos));
    }

    @Test
    void comparesBlameAndNamesTheHolderOnEachSide() {
        Comparison result = compare(
                (run, noise) -> run.addBlamedWaits("A.read", "B.append", 1e6 * noise),
                (run, noise) -> run.addBlamedWaits("A.read", "B.rotate", 5e6 * noise));

        assertThat(ChangeRow.ofSites(result).rows().getFirst().locks())
                .isEqualTo("Journal.lock (ReentrantLock) held in B.append, then in B.rotate");
        assertThat(result.holders())
                .extracting(site -> site.key().name() + " " + site.change().verdict())
                .containsExactly("B.rotate WORSE", "B.append BETTER");
    }

    @Test
    void doesNotCompareBlameThatOneSideLacks() {
        Comparison result = compare(
                (run, noise) -> run.addBlamedWaits("A.read", "B.append", 1e6 * noise),
                (run, noise) -> run.addWaits("A.read", 1e6 * noise));

        assertThat(result.holders()).isEmpty();
    }
}
