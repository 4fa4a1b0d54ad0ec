package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Builds a small profile from stacks written as {@code outer;inner:line}. */
final class TestProfileBuilder {
    static final Lock JOURNAL = new Lock("Journal.lock", "ReentrantLock", Lock.Kind.LOCK);
    static final Lock QUEUE = new Lock("Queue.lock", "SpinLock", Lock.Kind.SPIN);
    static final Lock POOL = new Lock("Pool.free", "Condition", Lock.Kind.OTHER);

    final ProfileBuilder builder;
    private final StackTable stackTable = new StackTable();

    TestProfileBuilder() {
        this(Filter.ALL);
    }

    TestProfileBuilder(Filter filter) {
        builder = new ProfileBuilder(new ReadOptions(filter, List.of(), List.of()));
    }

    static Filter createFilter(String focus, String exclude, String lock, String thread) {
        return new Filter(compile(focus), compile(exclude), compile(lock), compile(thread), null, null);
    }

    private static Pattern compile(String regex) {
        return regex == null ? null : Pattern.compile(regex);
    }

    Stack parseStack(String path) {
        List<Frame> frames = new ArrayList<>();
        for (String frame : path.isEmpty() ? new String[0] : path.split(";")) {
            String[] parts = frame.split(":", -1);
            Frame.Kind kind = frame.contains(".") ? Frame.Kind.JAVA : Frame.Kind.NATIVE;
            frames.add(0, stackTable.internFrame(parts[0], parts.length > 1 ? Integer.parseInt(parts[1]) : 0, kind));
        }
        return stackTable.internStack(frames, new StackClassifier(List.of()).findCallSiteIndex(frames));
    }

    TestProfileBuilder addWaits(Lock lock, String path, String thread, int count, int nanosEach) {
        return addWaits(lock, 1, path, thread, count, nanosEach);
    }

    TestProfileBuilder addWaits(Lock lock, long instance, String path, String thread, int count, int nanosEach) {
        Measures measures = new Measures.Builder()
                .add(Measure.WAITS, count)
                .add(Measure.WAIT_NANOS, (double) count * nanosEach)
                .add(Measure.PARK_NANOS, (double) count * nanosEach)
                .add(Measure.PARKS, count)
                .build();
        DurationHistogram durations =
                new DurationHistogram.Builder().add(nanosEach, count).build();
        builder.add(new WaitAggregate(lock, instance, parseStack(path), thread, Phase.ACQUIRE, measures, durations));
        return this;
    }

    /** The samples spin on {@code lock}, or are working if it is null. */
    TestProfileBuilder addSamples(SampleAggregate.Clock clock, Lock lock, String path, double count) {
        SampleAggregate.Activity activity =
                lock == null ? SampleAggregate.Activity.WORKING : SampleAggregate.Activity.SPINNING;
        builder.add(new SampleAggregate(clock, parseStack(path), "worker", activity, lock, count, Double.NaN));
        return this;
    }

    TestProfileBuilder addBlame(Lock lock, String holder, String sampledStack, HolderState state, double nanos) {
        Lock other = state == HolderState.WAITING ? QUEUE : null;
        builder.add(new Blame(
                lock, 1, parseStack(holder), parseStack(sampledStack), "holder", state, other, nanos, Double.NaN, 1));
        return this;
    }

    Breakdown toBreakdown() {
        return Breakdown.of(builder.build());
    }
}
