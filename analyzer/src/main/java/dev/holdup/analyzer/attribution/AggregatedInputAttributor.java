package dev.holdup.analyzer.attribution;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.attribution.frames.StackClassifier.Classification;
import dev.holdup.analyzer.attribution.frames.StackClassifier.LockWait;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.SampleAggregate.Activity;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.AggregatedInput;
import dev.holdup.analyzer.reader.AggregatedInput.BenchmarkResult;
import dev.holdup.analyzer.reader.AggregatedInput.CounterRow;
import dev.holdup.analyzer.reader.AggregatedInput.CounterTable;
import dev.holdup.analyzer.reader.AggregatedInput.Dataset;
import dev.holdup.analyzer.reader.AggregatedInput.StackSamples;
import dev.holdup.analyzer.reader.AggregatedInput.WeightType;
import dev.holdup.analyzer.reader.WeightedStack;
import dev.holdup.analyzer.reader.WeightedStack.Weight;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Attributes the weighted stacks and counters of an {@link AggregatedInput} to locks, and adds them to a profile. */
public final class AggregatedInputAttributor {
    private final ReadOptions options;
    private final StackTable stackTable;
    private final StackClassifier classifier;
    private final ProfileBuilder profile;

    /** {@code lock} is null unless the stack waits for one. */
    private record ClassifiedStack(Stack stack, @Nullable Lock lock, Activity activity, Phase phase) {}

    public AggregatedInputAttributor(ReadOptions options, AttributionContext context) {
        this.options = options;
        this.stackTable = context.stackTable();
        this.classifier = context.classifier();
        this.profile = context.profile();
    }

    public void add(AggregatedInput input) {
        input.warnings().forEach(profile::addWarning);
        for (Dataset dataset : input.datasets()) {
            switch (dataset) {
                case StackSamples samples -> addSamples(samples);
                case CounterTable counters -> addCounters(counters);
                case BenchmarkResult result -> profile.addInput(result.input(), result.statistics());
            }
        }
    }

    private void addSamples(StackSamples samples) {
        UnresolvedFrameCounter unresolvedFrames = new UnresolvedFrameCounter();
        Set<String> threads = new HashSet<>();
        Set<WeightType> types = EnumSet.noneOf(WeightType.class);
        new EnumMap<>(samples.stacksByType()).forEach((type, stacks) -> {
            for (WeightedStack stack : stacks) {
                ClassifiedStack classified =
                        type == WeightType.LOCK_WAITS ? classifyLockWait(stack.frames()) : classify(stack.frames());
                stack.weightsByThread().forEach((thread, weight) -> {
                    if (weight.count() > 0) {
                        addRow(type, classified, thread, weight);
                        unresolvedFrames.add(stack.frames(), weight.count());
                        threads.add(thread);
                        types.add(type);
                    }
                });
            }
        });
        unresolvedFrames.toWarning(samples.input().path()).ifPresent(profile::addWarning);
        if (types.equals(Set.of(WeightType.CPU_SAMPLES))) {
            profile.addWarning(new InputWarning.OnCpuOnly());
        }
        Pattern threadFilter = options.filter().thread();
        threads.removeIf(thread -> thread.equals(WeightedStack.UNKNOWN_THREAD)
                || (threadFilter != null && !threadFilter.matcher(thread).find()));
        Integer threadCount = threads.isEmpty() ? null : threads.size();
        profile.addInput(
                samples.input(),
                new RunStatistics(samples.durationNanos(), null, null, threadCount, null, samples.cpuCount()));
    }

    private ClassifiedStack classify(List<Frame> frames) {
        Classification classification = classifier.classify(frames);
        Stack stack = stackTable.internStack(frames, classification.callSiteIndex());
        LockWait wait = classification.lockWait();
        return wait == null
                ? new ClassifiedStack(stack, null, Activity.WORKING, Phase.ACQUIRE)
                : new ClassifiedStack(stack, wait.toLock(stack.callSite()), wait.activity(), wait.phase());
    }

    /** A wait for a monitor has no lock frames, so only the type of the input identifies it as a wait. */
    private ClassifiedStack classifyLockWait(List<Frame> framesWithLockClass) {
        ClassifiedStack classified = classify(framesWithLockClass.subList(1, framesWithLockClass.size()));
        if (classified.lock() != null) {
            return classified;
        }
        LockWait wait = new LockWait(Activity.PARKED, "monitor", Lock.Kind.MONITOR, Phase.ACQUIRE);
        return new ClassifiedStack(
                classified.stack(), wait.toLock(classified.stack().callSite()), wait.activity(), wait.phase());
    }

    private void addRow(WeightType type, ClassifiedStack row, String thread, Weight weight) {
        Clock clock = type == WeightType.CPU_SAMPLES ? Clock.CPU : Clock.WALL;
        Lock lock = row.lock();
        profile.add(new SampleAggregate(
                clock, row.stack(), thread, row.activity(), lock, weight.count(), weight.nanos(), row.phase()));
        // Off-CPU time is measured, not sampled, so under a lock it is wait time.
        if (type == WeightType.OFF_CPU_TIME && lock != null) {
            Measures measures = new Measures.Builder()
                    .add(Measure.WAIT_NANOS, weight.nanos())
                    .add(Measure.PARK_NANOS, weight.nanos())
                    .build();
            profile.add(new WaitAggregate(
                    lock,
                    WaitAggregate.UNKNOWN_INSTANCE,
                    row.stack(),
                    thread,
                    row.phase(),
                    measures,
                    DurationHistogram.EMPTY));
        }
    }

    private void addCounters(CounterTable table) {
        for (CounterRow row : table.rows()) {
            String name = row.label() != null
                    ? row.label()
                    : getNumberedLockName(table.lockType(), Objects.requireNonNull(row.number()));
            long instance =
                    row.number() == null ? WaitAggregate.UNKNOWN_INSTANCE : WaitAggregate.toInstanceId(row.number());
            profile.add(new LockCounters(new Lock(name, table.lockType(), Lock.Kind.LOCK), instance, row.measures()));
        }
        profile.addInput(table.input(), RunStatistics.UNKNOWN);
    }

    private String getNumberedLockName(String lockType, long number) {
        for (ReadOptions.LockName range : options.lockNames()) {
            if (number >= range.first() && number <= range.last()) {
                return range.name();
            }
        }
        if (options.lockNames().isEmpty()) {
            profile.addWarning(new InputWarning.NumberedLocks());
        }
        return lockType.toLowerCase(Locale.ROOT) + " " + number;
    }
}
