package dev.holdup.analyzer.compare;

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
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.model.Timeline;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.ReadOptions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds the profile of a one-second recording. */
final class TestRunBuilder {
    static final Lock MUTEX = new Lock("Journal.lock", "ReentrantLock", Lock.Kind.LOCK);
    static final Lock SPINLOCK = new Lock("Journal.guard", "SpinLock", Lock.Kind.SPIN);
    static final Lock MONITOR = new Lock("Journal", "Journal", Lock.Kind.MONITOR);
    static final Lock POOL = new Lock("Pool.idle", "SynchronousQueue", Lock.Kind.OTHER);

    private final ProfileBuilder builder = new ProfileBuilder(ReadOptions.DEFAULT);
    private final StackTable stackTable = new StackTable();
    private long durationNanos = 1_000_000_000L;
    private Double operations;
    private Map<String, String> settings = Map.of("JDK", "17");

    TestRunBuilder addWaits(String method, double nanos) {
        return addWaits(MUTEX, method, 10, nanos);
    }

    /** A spinlock's wait is all spinning, and any other's all parking. A monitor measures neither. */
    TestRunBuilder addWaits(Lock lock, String method, int line, double nanos) {
        Measures.Builder measures = new Measures.Builder().add(Measure.WAITS, 1).add(Measure.WAIT_NANOS, nanos);
        if (!lock.equals(MONITOR)) {
            measures.add(Measure.SPIN_NANOS, lock.equals(SPINLOCK) ? nanos : 0)
                    .add(Measure.PARK_NANOS, lock.equals(SPINLOCK) ? 0 : nanos);
        }
        return add(
                lock,
                method,
                line,
                measures.build(),
                new DurationHistogram.Builder().add((long) nanos, 1).build());
    }

    private TestRunBuilder add(Lock lock, String method, int line, Measures measures, DurationHistogram durations) {
        builder.add(
                new WaitAggregate(lock, 1, createStack(method, line), "worker", Phase.ACQUIRE, measures, durations));
        return this;
    }

    TestRunBuilder addEqualWaits(String method, int count, double nanosEach) {
        Measures measures = new Measures.Builder()
                .add(Measure.WAITS, count)
                .add(Measure.WAIT_NANOS, count * nanosEach)
                .build();
        return add(
                MUTEX,
                method,
                10,
                measures,
                new DurationHistogram.Builder().add((long) nanosEach, count).build());
    }

    /** Failed tryLock calls, which are counted but have no duration. */
    TestRunBuilder addFailedTries(String method, int count) {
        Measures measures = new Measures.Builder()
                .add(Measure.WAITS, count)
                .add(Measure.WAIT_NANOS, 0)
                .build();
        return add(
                MUTEX,
                method,
                20,
                measures,
                new DurationHistogram.Builder().add(0, count).build());
    }

    /** Spreads the waiting evenly over the tenths of the run from {@code firstTenth} on. */
    TestRunBuilder setTimeline(int firstTenth, long durationSeconds) {
        durationNanos = durationSeconds * 1_000_000_000L;
        List<Double> steps = IntStream.range(0, 200)
                .mapToObj(step -> step < 20 * firstTenth ? 0 : 1e6)
                .toList();
        builder.setTimeline(new Timeline(durationNanos / steps.size(), Map.of(MUTEX, steps)));
        return this;
    }

    /** Waits at {@code method}, with all of their blame on {@code holder}. */
    TestRunBuilder addBlamedWaits(String method, String holder, double nanos) {
        Stack stack = createStack(holder, 30);
        builder.add(new Blame(MUTEX, 1, stack, stack, "holder", HolderState.RUNNING, null, nanos, Double.NaN, 1));
        return addWaits(method, nanos);
    }

    private Stack createStack(String method, int line) {
        return stackTable.internStack(List.of(new Frame("com.acme." + method, line, Frame.Kind.JAVA)), 0);
    }

    TestRunBuilder setOperations(double count) {
        operations = count;
        return this;
    }

    TestRunBuilder setJdk(String version) {
        settings = Map.of("JDK", version);
        return this;
    }

    TestRunBuilder addWarning(Warning warning) {
        builder.addWarning(warning);
        return this;
    }

    Profile build() {
        builder.addInput(
                new Input("run.jfr", Input.Format.JFR, Map.of(), settings),
                new RunStatistics(durationNanos, operations, operations, 4, null, 2));
        return builder.build();
    }
}
