package dev.holdup.analyzer.report;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.report.data.ReportCsv;
import dev.holdup.analyzer.report.data.ReportJson;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.analyzer.report.text.TextReport;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One synthetic profile with every kind of row, in each view and format. */
class ReportGoldenTest {
    private static final Lock JOURNAL = new Lock("Journal.lock", "ReentrantLock", Lock.Kind.LOCK);
    private static final Lock HITS = new Lock("Stats.hits", "CAS loop", Lock.Kind.CAS);
    private static final Lock MAPPING = new Lock("BufferMapping", "LWLock", Lock.Kind.SEMAPHORE);
    private static final Lock CATALOG = new Lock("Catalog", "LWLock", Lock.Kind.SEMAPHORE);
    private static final Lock POOL = new Lock("Pool.free", "Condition", Lock.Kind.OTHER);

    private final ProfileBuilder profile = new ProfileBuilder(ReadOptions.DEFAULT);
    private final StackTable stackTable = new StackTable();

    ReportGoldenTest() {
        addWaits(
                JOURNAL,
                1,
                "Server.run:9 Bank.pay:40 Journal.append:88",
                "worker-1",
                Phase.ACQUIRE,
                30_000,
                15e9,
                0.01);
        addWaits(
                JOURNAL,
                1,
                "Server.run:9 Bank.refund:61 Journal.append:88",
                "worker-2",
                Phase.ACQUIRE,
                11_000,
                8.8e9,
                0.01);
        addWaits(JOURNAL, 1, "Server.run:12 Journal.rotate:131", "worker-2", Phase.ACQUIRE, 902, 0.3e9, 0.01);
        addWaits(
                HITS,
                WaitAggregate.UNKNOWN_INSTANCE,
                "Server.run:9 Stats.hit:17",
                "worker-1",
                Phase.ACQUIRE,
                2e6,
                4e9,
                1);
        addWaits(MAPPING, 5, "Server.run:9 Buffers.find:23", "worker-1", Phase.ACQUIRE, 9000, 2.5e9, 0.2);
        addWaits(MAPPING, 6, "Server.run:9 Buffers.find:29", "worker-2", Phase.RELEASE, 7000, 0.8e9, 1);
        addWaits(POOL, 2, "Server.run:9 Pool.take:52", "worker-1", Phase.ACQUIRE, 120, 9e9, 0);
        addBlame(
                "Journal.rotate:131",
                "Journal.rotate:140 sun.nio.ch.FileChannelImpl.force",
                HolderState.OFF_CPU,
                22.9e9,
                412);
        addBlame("Journal.append:88", "Journal.append:90", HolderState.WAITING, 0.5e9, 9);
        addBlame("Journal.append:88", "Journal.append:91", HolderState.GC_PAUSE, 0.4e9, 3);
        addBlame("", "", HolderState.UNKNOWN, 0.3e9, 0);
        addCounters(MAPPING, 5, 4_000_000, 8100, 12);
        addCounters(MAPPING, 6, 3_500_000, 40, 0);
        addCounters(CATALOG, 7, 1000, 0, 0);
        profile.addWarning(new RecordingWarning.Notice("data-loss", "JFR lost 4 kB of events."));
        profile.addWarning(new RecordingWarning.Deadlock(List.of(
                new RecordingWarning.Deadlock.Edge("worker-1", null, JOURNAL, "worker-2"),
                new RecordingWarning.Deadlock.Edge("worker-2", null, MAPPING, "worker-1"))));
        profile.addInput(
                new Input(
                        "bank.jfr",
                        Input.Format.JFR,
                        Map.of("holdup.Park", new Input.EventTotal(3, 1500)),
                        Map.of("JDK", "17")),
                new RunStatistics(12_000_000_000L, null, null, 8, 96_000_000_000L, 2));
    }

    @ParameterizedTest
    @EnumSource
    void writesEveryViewAsText(View view) throws IOException {
        StringWriter out = new StringWriter();
        TextReport.write(createReport(view), Document.text(out, Screen.NONE));
        GoldenFiles.assertMatches("report/" + view + ".txt", out.toString());
    }

    @ParameterizedTest
    @EnumSource
    void writesEveryViewAsCsv(View view) throws IOException {
        StringWriter out = new StringWriter();
        ReportCsv.write(createReport(view), out);
        GoldenFiles.assertMatches("report/" + view + ".csv", out.toString());
    }

    @Test
    void fitsANarrowTerminal() throws IOException {
        StringWriter out = new StringWriter();
        TextReport.write(createReport(View.LOCK), Document.text(out, new Screen(60, false)));
        GoldenFiles.assertMatches("report/narrow.txt", out.toString());
    }

    @Test
    void writesMarkdown() throws IOException {
        StringWriter out = new StringWriter();
        TextReport.write(createReport(View.LOCK), Document.markdown(out));
        GoldenFiles.assertMatches("report/lock.md", out.toString());
    }

    @Test
    void writesJson() throws IOException {
        StringWriter out = new StringWriter();
        ReportJson.write(new Report(Breakdown.of(profile.build()), View.THREAD, 1, false, 0), out);
        GoldenFiles.assertMatches("report/top.json", out.toString());
    }

    private Report createReport(View view) {
        return new Report(Breakdown.of(profile.build()), view, 10, false, 0.01);
    }

    private void addWaits(
            Lock lock,
            long instance,
            String path,
            String thread,
            Phase phase,
            double count,
            double nanos,
            double spin) {
        Measures.Builder measures = new Measures.Builder()
                .add(Measure.WAITS, count)
                .add(Measure.WAIT_NANOS, nanos)
                .add(Measure.SPIN_NANOS, spin * nanos)
                .add(Measure.PARK_NANOS, nanos - spin * nanos);
        if (lock.equals(HITS)) {
            measures.add(Measure.CAS_FAILURES, 3 * count);
        }
        DurationHistogram durations = new DurationHistogram.Builder()
                .add((long) (nanos / count), count)
                .build();
        profile.add(new WaitAggregate(lock, instance, parseStack(path), thread, phase, measures.build(), durations));
    }

    private void addBlame(String holder, String sampledStack, HolderState state, double nanos, int observations) {
        Lock other = state == HolderState.WAITING ? MAPPING : null;
        String thread = holder.isEmpty() ? "" : "worker-2";
        double held = holder.isEmpty() ? Double.NaN : nanos / 4;
        profile.add(new Blame(
                JOURNAL,
                1,
                parseStack(holder),
                parseStack(sampledStack),
                thread,
                state,
                other,
                nanos,
                held,
                observations));
    }

    private void addCounters(Lock lock, long instance, int shared, int parks, int delays) {
        Measures measures = new Measures.Builder()
                .add(Measure.SHARED_ACQUIRES, shared)
                .add(Measure.EXCLUSIVE_ACQUIRES, shared / 100.0)
                .add(Measure.PARKS, parks)
                .add(Measure.SPIN_DELAYS, delays)
                .build();
        profile.add(new LockCounters(lock, instance, measures));
    }

    private Stack parseStack(String outermostFirst) {
        List<Frame> frames = new ArrayList<>();
        for (String frame : outermostFirst.isEmpty() ? new String[0] : outermostFirst.split(" ")) {
            String[] parts = frame.split(":", -1);
            frames.add(
                    0,
                    parts.length == 1
                            ? stackTable.internFrame(frame, Frame.NO_LINE, Frame.Kind.JAVA)
                            : stackTable.internFrame(
                                    "com.acme." + parts[0], Integer.parseInt(parts[1]), Frame.Kind.JAVA));
        }
        return stackTable.internStack(frames, new StackClassifier(List.of()).findCallSiteIndex(frames));
    }
}
