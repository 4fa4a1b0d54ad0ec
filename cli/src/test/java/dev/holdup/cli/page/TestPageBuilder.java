package dev.holdup.cli.page;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.flamegraphs.page.PageWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builds the page of a synthetic profile. Stacks are written {@code outer;inner}. */
final class TestPageBuilder {
    static final double SECOND = 1e9;

    final ProfileBuilder builder = new ProfileBuilder(ReadOptions.DEFAULT);
    private final StackTable stackTable = new StackTable();

    /** Equal waits, a quarter of each spinning and the rest parked, with two CAS failures. */
    void addWaits(Lock lock, String thread, String stack, int count, double seconds) {
        double nanos = seconds * SECOND;
        Measures measures = new Measures.Builder()
                .add(Measure.WAITS, count)
                .add(Measure.WAIT_NANOS, nanos)
                .add(Measure.SPIN_NANOS, nanos / 4)
                .add(Measure.PARK_NANOS, 3 * nanos / 4)
                .add(Measure.CAS_FAILURES, 2.0 * count)
                .build();
        DurationHistogram durations =
                new DurationHistogram.Builder().add((long) nanos / count, count).build();
        builder.add(new WaitAggregate(lock, 1, parseStack(stack), thread, Phase.ACQUIRE, measures, durations));
    }

    void addBlame(Lock lock, String holder, String callees, HolderState state, double seconds) {
        Stack sampledStack = parseStack(holder + callees);
        builder.add(new Blame(
                lock, 1, parseStack(holder), sampledStack, "holder", state, null, seconds * SECOND, Double.NaN, 40));
    }

    void addSamples(
            SampleAggregate.Clock clock, String stack, SampleAggregate.Activity activity, Lock lock, int count) {
        builder.add(
                new SampleAggregate(clock, parseStack(stack), "sampled", activity, lock, count, count * SECOND / 100));
    }

    Path writePage(Path file) throws IOException {
        Map<String, Input.EventTotal> events = Map.of("holdup.Park", new Input.EventTotal(1234, 0));
        Input input = new Input("/home/someone/app.jfr", Input.Format.JFR, events, Map.of("wall interval", "10 ms"));
        builder.addInput(input, RunStatistics.UNKNOWN);
        try (OutputStream out = Files.newOutputStream(file)) {
            PageWriter.write(Breakdown.of(builder.build()), null, out);
        }
        return file;
    }

    private Stack parseStack(String outerFirst) {
        List<Frame> frames = new ArrayList<>();
        for (String method : outerFirst.split(";", -1)) {
            frames.add(0, stackTable.internFrame(method, 7, Frame.Kind.JAVA));
        }
        return stackTable.internStack(frames, new StackClassifier(List.of()).findCallSiteIndex(frames));
    }
}
