package dev.holdup.analyzer.collector;

import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.FilterScope;
import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.SampleAggregate.Activity;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.Timeline;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.FilterMatcher;
import dev.holdup.analyzer.options.ReadOptions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the profile from the rows of all inputs. It applies the pattern filters, and merges rows with equal keys. */
public final class ProfileBuilder {
    private final FilterMatcher matcher;
    private final Map<WaitKey, WaitAggregate> waits = new LinkedHashMap<>();
    private final Map<WaitKey, WaitAggregate> idleWaits = new LinkedHashMap<>();
    private final Set<String> applicationPackages = new LinkedHashSet<>();
    private final Map<BlameKey, Blame> blame = new LinkedHashMap<>();
    private final Map<SampleKey, SampleAggregate> samples = new LinkedHashMap<>();
    private final Map<CountersKey, LockCounters> counters = new LinkedHashMap<>();
    private final Map<Lock, LockOccupancy> occupancy = new HashMap<>();
    private final Map<Lock, Measures> samplingVariance = new HashMap<>();
    private final Map<Clock, Double> unfilteredSampleCounts = new EnumMap<>(Clock.class);
    private final RunStatisticsMerger statistics = new RunStatisticsMerger();
    private final List<Input> inputs = new ArrayList<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private Timeline timeline = Timeline.EMPTY;

    private record WaitKey(Lock lock, long instance, Stack stack, String thread, Phase phase) {}

    private record BlameKey(
            Lock lock,
            long instance,
            Stack holderStack,
            Stack sampledStack,
            String thread,
            HolderState state,
            @Nullable Lock waitingFor) {}

    private record SampleKey(
            Clock clock,
            Stack stack,
            String thread,
            Activity activity,
            @Nullable Lock lock,
            Phase phase) {}

    private record CountersKey(Lock lock, long instance) {}

    public ProfileBuilder(ReadOptions options) {
        this(new FilterMatcher(options.filter()));
    }

    /** Shares {@code matcher} with attribution, so that the warning about an unmatched pattern covers all stacks. */
    public ProfileBuilder(FilterMatcher matcher) {
        this.matcher = matcher;
    }

    public void add(WaitAggregate row) {
        if (matcher.matchesLock(row.lock()) && matcher.matchesWaiter(row.stack(), row.thread())) {
            (row.lock().isIdle() ? idleWaits : waits)
                    .merge(
                            new WaitKey(row.lock(), row.instance(), row.stack(), row.thread(), row.phase()),
                            row,
                            ProfileBuilder::mergeWaits);
        }
    }

    public void addApplicationPackages(ApplicationPackages application) {
        applicationPackages.addAll(application.names());
    }

    /** Applies only {@code --lock}. Blame does not say who waited, so attribution scales it to the selected waiters. */
    public void add(Blame row) {
        if (matcher.matchesLock(row.lock())) {
            BlameKey key = new BlameKey(
                    row.lock(),
                    row.instance(),
                    row.holderStack(),
                    row.sampledStack(),
                    row.thread(),
                    row.state(),
                    row.waitingFor());
            blame.merge(key, row, ProfileBuilder::mergeBlame);
        }
    }

    /** Must receive every sample, so that the selected ones can be shown as a fraction of all. */
    public void add(SampleAggregate row) {
        if (matcher.matchesThread(row.thread())
                && (row.lock() == null || !row.lock().isIdle())) {
            unfilteredSampleCounts.merge(row.clock(), row.count(), Double::sum);
            if (matcher.matchesLock(row.lock()) && matcher.matchesStack(row.stack())) {
                SampleKey key =
                        new SampleKey(row.clock(), row.stack(), row.thread(), row.activity(), row.lock(), row.phase());
                samples.merge(key, row, ProfileBuilder::mergeSamples);
            }
        }
    }

    public void add(LockCounters row) {
        if (matcher.matchesAllWaiters() && matcher.matchesLock(row.lock())) {
            counters.merge(
                    new CountersKey(row.lock(), row.instance()),
                    row,
                    (a, b) -> new LockCounters(a.lock(), a.instance(), sumMeasures(a.measures(), b.measures())));
        }
    }

    public void add(Lock lock, LockOccupancy observed) {
        occupancy.merge(lock, observed, LockOccupancy::plus);
    }

    /** Adds the variance of the measures that were estimated from a sample of a lock's waits. */
    void addSamplingVariance(Lock lock, Measures variance) {
        samplingVariance.merge(lock, variance, ProfileBuilder::sumMeasures);
    }

    /** Equal warnings are kept once. */
    public void addWarning(Warning warning) {
        warnings.add(warning);
    }

    /** Ends an input. Its statistics describe what {@code --from}, {@code --to} and {@code --thread} select. */
    public void addInput(Input input, RunStatistics inputStatistics) {
        if (input.content() == Input.Content.LOCK_COUNTERS && !matcher.matchesAllWaiters()) {
            addWarning(new FilterWarning.CountersExcluded());
        }
        inputs.add(input);
        statistics.add(input.content(), inputStatistics);
    }

    public void setTimeline(Timeline timeline) {
        this.timeline = timeline;
    }

    public Profile build() {
        Filter filter = matcher.filter();
        String filters = filter.describe();
        if (waits.isEmpty() && samples.isEmpty() && counters.isEmpty() && !filters.isEmpty()) {
            addWarning(new FilterWarning.NoMatch(filters));
        } else if (matcher.isExcludeUnmatched()) {
            addWarning(new FilterWarning.NothingExcluded(String.valueOf(filter.exclude())));
        }
        return new Profile(
                List.copyOf(inputs),
                statistics.merge(),
                List.copyOf(waits.values()),
                List.copyOf(idleWaits.values()),
                List.copyOf(blame.values()),
                List.copyOf(samples.values()),
                List.copyOf(counters.values()),
                Map.copyOf(occupancy),
                Map.copyOf(samplingVariance),
                timeline,
                List.copyOf(warnings),
                new FilterScope(filters, filter.focus(), filter.lock() != null, Map.copyOf(unfilteredSampleCounts)),
                new ApplicationPackages(Set.copyOf(applicationPackages)));
    }

    private static WaitAggregate mergeWaits(WaitAggregate a, WaitAggregate b) {
        DurationHistogram durations = new DurationHistogram.Builder()
                .add(a.durations())
                .add(b.durations())
                .build();
        return new WaitAggregate(
                a.lock(),
                a.instance(),
                a.stack(),
                a.thread(),
                a.phase(),
                sumMeasures(a.measures(), b.measures()),
                durations);
    }

    private static Blame mergeBlame(Blame a, Blame b) {
        double holdNanos = Double.isNaN(a.holdNanos())
                ? b.holdNanos()
                : a.holdNanos() + (Double.isNaN(b.holdNanos()) ? 0 : b.holdNanos());
        return new Blame(
                a.lock(),
                a.instance(),
                a.holderStack(),
                a.sampledStack(),
                a.thread(),
                a.state(),
                a.waitingFor(),
                a.blameNanos() + b.blameNanos(),
                holdNanos,
                a.observations() + b.observations());
    }

    private static SampleAggregate mergeSamples(SampleAggregate a, SampleAggregate b) {
        return new SampleAggregate(
                a.clock(),
                a.stack(),
                a.thread(),
                a.activity(),
                a.lock(),
                a.count() + b.count(),
                a.nanos() + b.nanos(),
                a.phase());
    }

    private static Measures sumMeasures(Measures a, Measures b) {
        return new Measures.Builder().add(a).add(b).build();
    }
}
