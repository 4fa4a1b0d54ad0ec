package dev.holdup.analyzer.breakdown;

import static dev.holdup.analyzer.breakdown.TestProfileBuilder.JOURNAL;
import static dev.holdup.analyzer.breakdown.TestProfileBuilder.POOL;
import static dev.holdup.analyzer.breakdown.TestProfileBuilder.QUEUE;
import static dev.holdup.analyzer.model.SampleAggregate.Clock.CPU;
import static dev.holdup.analyzer.model.SampleAggregate.Clock.WALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.report.FindingText;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.analyzer.report.Labels;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BreakdownTest {
    @Test
    void otherWaitsAreNeverSummedIntoContention() {
        Breakdown breakdown = new TestProfileBuilder()
                .addWaits(JOURNAL, "a.Journal.append", "t", 2, 100)
                .addWaits(POOL, "a.Pool.take", "t", 1, 9000)
                .addSamples(CPU, POOL, "a.Pool.take", 5)
                .toBreakdown();

        assertThat(breakdown.totals().get(Measure.WAIT_NANOS)).isEqualTo(200);
        assertThat(breakdown.totals().get(Measure.MAX_NANOS)).isEqualTo(100);
        assertThat(breakdown.totals().get(Measure.WAIT_SAMPLES)).isZero();
        assertThat(breakdown.otherWaits()).extracting(LockRow::lock).containsExactly(POOL);
    }

    @Test
    void unmeasuredValuesAreNaN() {
        WaitSummary totals = new TestProfileBuilder()
                .addWaits(JOURNAL, "a.B.c", "t", 1, 5)
                .toBreakdown()
                .totals();

        assertThat(totals.get(Measure.CAS_FAILURES)).isNaN();
        assertThat(totals.get(Measure.WAIT_SAMPLES)).isNaN();
        assertThat(totals.spinShare()).isNaN();
    }

    @Test
    void splitsFocusByCallSiteAndSpinShare() {
        Breakdown breakdown = new TestProfileBuilder(TestProfileBuilder.createFilter("bind", null, null, null))
                .addSamples(CPU, null, "main;parse", 3000)
                .addSamples(CPU, null, "main;bind;plan", 660)
                .addSamples(CPU, null, "main;bind;readQueue;readQueue;copy", 31)
                .addSamples(CPU, QUEUE, "main;bind;readQueue;s_lock", 309)
                .addSamples(WALL, QUEUE, "main;bind;readQueue;s_lock", 5000)
                .toBreakdown();

        assertThat(new FindingText(breakdown).formatFocus())
                .containsExactly(
                        "bind is in 1,000 of 4,000 CPU samples (25%).",
                        "34% of bind is in readQueue, and 91% of that is spinning.");
        assertThat(breakdown.sites().get(0).summary().get(Measure.SAMPLES)).isEqualTo(340);
    }

    @Test
    void samplesOfOneLockAreAShareOfAllSamples() {
        Breakdown breakdown = new TestProfileBuilder(TestProfileBuilder.createFilter("main", null, "Queue", null))
                .addSamples(CPU, null, "main;parse", 90)
                .addSamples(CPU, QUEUE, "main;readQueue;s_lock", 10)
                .toBreakdown();

        assertThat(new FindingText(breakdown).formatSummary()).startsWith("10 of 100 CPU samples, 10%, were waiting");
        assertThat(new FindingText(breakdown).formatFocus()).isEmpty();
    }

    @Test
    void matchesSampleToSiteWithDifferentLine() {
        Breakdown breakdown = new TestProfileBuilder()
                .addWaits(JOURNAL, "a.Journal.append:88", "t", 1, 5)
                .addSamples(CPU, JOURNAL, "a.Journal.append:87", 4)
                .toBreakdown();

        assertThat(breakdown.sites())
                .extracting(
                        row -> Formats.formatCallSite(row.callSite()),
                        row -> row.summary().get(Measure.WAIT_SAMPLES))
                .containsExactly(tuple("Journal.append:88", 4.0));
    }

    @Test
    void countersReplaceEstimatesAndUncontendedLocksAreExcluded() {
        TestProfileBuilder profile = new TestProfileBuilder().addWaits(JOURNAL, "a.B.c", "t", 90, 5);
        profile.builder.add(createCounters(JOURNAL, 1, 40));
        profile.builder.add(createCounters(JOURNAL, WaitAggregate.toInstanceId(0), 60));
        profile.builder.add(createCounters(QUEUE, 3, 0));
        Breakdown breakdown = profile.toBreakdown();

        assertThat(breakdown.locks())
                .extracting(LockRow::lock, LockRow::instanceCount)
                .containsExactly(tuple(JOURNAL, 2));
        assertThat(breakdown.allLocks()).hasSize(2);
        assertThat(breakdown.totals().get(Measure.PARKS)).isEqualTo(100);
        assertThat(breakdown.locks().get(0).summary().getPerAcquire(Measure.PARKS))
                .isEqualTo(0.05);
        assertThat(breakdown.instances()).extracting(InstanceRow::number).containsExactly(1L, 0L, 3L);
    }

    private static LockCounters createCounters(Lock lock, long instance, int parks) {
        return new LockCounters(
                lock,
                instance,
                new Measures.Builder()
                        .add(Measure.EXCLUSIVE_ACQUIRES, 1000)
                        .add(Measure.PARKS, parks)
                        .build());
    }

    @Test
    void dominantCalleeIsTheFirstJdkFrame() {
        String rotate = "a.Main.run;a.Journal.rotate:131";
        String force = "a.Main.run;a.Journal.rotate:135;a.Segment.flush;sun.nio.ch.FileChannelImpl.force";
        HolderRow holder = new TestProfileBuilder()
                .addBlame(
                        JOURNAL, rotate, force + ";sun.nio.ch.FileDispatcherImpl.force0;fsync", HolderState.OFF_CPU, 70)
                .addBlame(JOURNAL, rotate, rotate + ";a.Queue.add", HolderState.WAITING, 30)
                .toBreakdown()
                .holders()
                .get(0);

        assertThat(Labels.describeHolder(holder))
                .isEqualTo("70% off CPU, 30% waiting for Queue.lock, mostly in FileChannelImpl.force");
        assertThat(holder.observations()).isEqualTo(2);
    }

    @Test
    void dominantCalleeRequiresAMajority() {
        HolderRow holder = new TestProfileBuilder()
                .addBlame(JOURNAL, "a.B.hold", "a.B.hold;a.B.left", HolderState.RUNNING, 40)
                .addBlame(JOURNAL, "a.B.hold", "a.B.hold", HolderState.RUNNING, 60)
                .toBreakdown()
                .holders()
                .get(0);

        assertThat(Labels.describeHolder(holder)).isEqualTo("running");
    }

    @Test
    void dominantCalleeSkipsGeneratedCode() {
        Breakdown breakdown = new TestProfileBuilder()
                .addBlame(
                        JOURNAL,
                        "a.B.hold",
                        "a.B.hold;java.lang.invoke.VarHandleGuards.guard_LIJ_V",
                        HolderState.RUNNING,
                        1)
                .toBreakdown();

        assertThat(breakdown.holders().get(0).mostlyIn()).isNull();
    }

    @Test
    void callerTreeOmitsCallersBelowMinShare() {
        Breakdown breakdown = new TestProfileBuilder()
                .addWaits(JOURNAL, "a.M.one;a.J.append", "t", 1, 700)
                .addWaits(JOURNAL, "a.M.two;a.J.append", "t", 1, 295)
                .addWaits(JOURNAL, "a.M.rare;a.J.append", "t", 1, 5)
                .toBreakdown();

        assertThat(breakdown.getCallers(10, 0.01))
                .extracting(CallerRow::depth, Labels::formatCaller, CallerRow::weight)
                .containsExactly(
                        tuple(0, "Journal.lock (ReentrantLock)", 1000.0),
                        tuple(1, "J.append", 1000.0),
                        tuple(2, "M.one", 700.0),
                        tuple(2, "M.two", 295.0));
    }

    @Test
    void aVeryDeepStackDoesNotOverflowTheCallerTree() {
        Breakdown breakdown = new TestProfileBuilder()
                .addWaits(JOURNAL, "a.B.recurse;".repeat(20_000), "t", 1, 5)
                .toBreakdown();

        assertThat(breakdown.getCallers(1, 0)).hasSize(20_001);
    }

    @Test
    void anEmptyReportNamesTheThresholdOrTheFilter() {
        TestProfileBuilder empty = new TestProfileBuilder();
        empty.builder.addInput(
                new Input("a.jfr", Input.Format.JFR, Map.of(), Map.of("park threshold", "20 ms")),
                RunStatistics.UNKNOWN);
        Breakdown filtered = new TestProfileBuilder(TestProfileBuilder.createFilter(null, null, "Nothing", null))
                .addWaits(JOURNAL, "a.B.c", "t", 1, 5)
                .toBreakdown();

        assertThat(new FindingText(empty.toBreakdown()).formatSummary()).contains("No wait", "park threshold 20 ms");
        assertThat(new FindingText(filtered).formatSummary()).contains("--lock 'Nothing'");
        assertThat(filtered.warnings()).extracting(Warning::code).containsExactly("no-match");
    }

    @Test
    void scalesLogThroughputToProfileDuration() {
        TestProfileBuilder profile = new TestProfileBuilder();
        profile.builder.addInput(
                new Input("log", Input.Format.PGBENCH, Map.of(), Map.of()),
                new RunStatistics(60_000_000_000L, 6000.0, 100.0, 8, null, null));
        profile.builder.addInput(
                new Input("perf", Input.Format.PERF, Map.of(), Map.of()),
                new RunStatistics(2_000_000_000L, null, null, 9, null, null));

        assertThat(profile.builder.build().statistics())
                .isEqualTo(new RunStatistics(2_000_000_000L, 200.0, 100.0, 9, null, null));
    }

    @Test
    void marksPooledInstanceCountAsLowerBound() {
        TestProfileBuilder profile = new TestProfileBuilder()
                .addWaits(JOURNAL, 1, "a.B.c", "t", 1, 9)
                .addWaits(JOURNAL, 2, "a.B.c", "t", 1, 9)
                .addWaits(JOURNAL, WaitAggregate.UNKNOWN_INSTANCE, "a.B.c", "t", 1, 9)
                .addWaits(QUEUE, 1, "a.B.d", "t", 1, 5)
                .addWaits(QUEUE, 2, "a.B.d", "t", 1, 5);
        assertThat(profile.toBreakdown().locks())
                .extracting(LockRow::hasMoreInstances)
                .containsExactly(false, false);

        profile.builder.addWarning(new RecordingWarning.InstancesPooled(2, List.of(JOURNAL.name())));
        assertThat(profile.toBreakdown().locks())
                .extracting(Labels::formatLockRow)
                .containsExactly("Journal.lock (ReentrantLock) ×2+", "Queue.lock (SpinLock) ×2");
    }

    @ParameterizedTest
    @CsvSource({"JFR, false", "LWLOCK_STATS, true"})
    void focusWarnsOnlyForCounterInputs(Input.Format format, boolean warns) {
        TestProfileBuilder profile = new TestProfileBuilder(TestProfileBuilder.createFilter("B.c", null, null, null))
                .addWaits(JOURNAL, "a.B.c", "t", 1, 5);
        profile.builder.add(new LockCounters(
                JOURNAL, 1, new Measures.Builder().add(Measure.PARKS, 3).build()));
        profile.builder.addInput(new Input("input", format, Map.of(), Map.of()), RunStatistics.UNKNOWN);

        assertThat(profile.toBreakdown().warnings()).hasSize(warns ? 1 : 0);
    }
}
