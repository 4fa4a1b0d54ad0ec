package dev.holdup.analyzer.attribution;

import dev.holdup.analyzer.attribution.blame.BlameAccounts;
import dev.holdup.analyzer.attribution.blame.ContentionTable;
import dev.holdup.analyzer.attribution.blame.HoldEvidence;
import dev.holdup.analyzer.attribution.blame.HolderAnalyzer;
import dev.holdup.analyzer.attribution.blame.HolderEvidence;
import dev.holdup.analyzer.attribution.blame.OpenWaits;
import dev.holdup.analyzer.attribution.blame.PreviousOwnerEvidence;
import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.join.SampleJoin;
import dev.holdup.analyzer.attribution.join.WaitBehavior;
import dev.holdup.analyzer.attribution.join.WakeupJoin;
import dev.holdup.analyzer.attribution.naming.LockNameResolver;
import dev.holdup.analyzer.attribution.naming.LockNames;
import dev.holdup.analyzer.attribution.resource.ResourceClassifier;
import dev.holdup.analyzer.attribution.resource.ResourceEvidence;
import dev.holdup.analyzer.attribution.sample.SampleClassifier;
import dev.holdup.analyzer.attribution.stack.ApplicationFinder;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.attribution.statistics.RunStatisticsBuilder;
import dev.holdup.analyzer.attribution.statistics.ThreadStatistics;
import dev.holdup.analyzer.attribution.table.HoldTable;
import dev.holdup.analyzer.attribution.table.LockInstanceTable;
import dev.holdup.analyzer.attribution.table.MonitorIdentifier;
import dev.holdup.analyzer.attribution.table.SampleRow;
import dev.holdup.analyzer.attribution.table.SampleTable;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.attribution.table.WaitTable;
import dev.holdup.analyzer.attribution.table.WaitTotals;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.collector.WaitCollector;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.LockCounters;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.reader.event.EventBatch;
import dev.holdup.analyzer.reader.event.EventBatch.PinnedWait;
import dev.holdup.analyzer.reader.event.EventBatch.ProbeCounters;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.SampleSeries;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the steps of attribution for one process. The package documentation lists them. */
final class ProcessAttributor {
    private final ProcessScope process;
    private final Interval window;
    private final AttributionContext context;
    private final List<WaitCollector> collectors;
    private final AttributionWarnings warnings;
    private final StackResolver stacks;
    private final CodeSiteIndex sites;
    private final WaitClassifier classifier;
    private final LockInstanceTable instances = new LockInstanceTable();
    private final LockNameResolver nameResolver = new LockNameResolver();
    private final WaitTable waits;
    private final HoldTable holds;
    private final ContentionTable contention;
    private final SampleTable samples;
    private final SampleJoin join;
    private final WakeupJoin wakeups;
    private final ThreadStatistics threads;
    private final Map<ProbeInstance, Measures.Builder> counters = new LinkedHashMap<>();
    private final Map<Stack, Double> pinnedNanos = new LinkedHashMap<>();

    private record ProbeInstance(int nameKey, int identity) {}

    ProcessAttributor(
            ProcessScope process,
            AttributionContext context,
            StackResolver stacks,
            List<WaitCollector> collectors,
            AttributionWarnings warnings) {
        this.process = process;
        this.window = process.window();
        this.context = context;
        this.collectors = collectors;
        this.warnings = warnings;
        this.stacks = stacks;
        sites = new CodeSiteIndex(process.info().codeSites());
        classifier = new WaitClassifier(
                process.info(),
                stacks,
                sites,
                context.classifier(),
                context.classification().idleFrames());
        waits = new WaitTable(window, classifier, instances, context.matcher());
        holds = new HoldTable(window, classifier, stacks, sites, instances);
        contention = new ContentionTable(window, instances);
        samples = new SampleTable(process.info().hasAgent(), stacks);
        wakeups = new WakeupJoin(window, stacks);
        join = new SampleJoin(process.info().sampler(), window, holds::hasObservedHolds, wakeups);
        threads = new ThreadStatistics(process.info(), context.matcher());
        collectors.forEach(collector -> collector.startProcess(process));
    }

    void addBatch(EventBatch batch) {
        batch.threadLifetimes().forEach(threads::addLifetime);
        addWaits(batch);
        holds.addAll(batch, join::addHolds);
        batch.contentionPeriods().forEach(contention::add);
        batch.samples().forEach(this::addSamples);
        for (ProbeCounters report : batch.counters()) {
            if (window.contains(report.time())) {
                counters.computeIfAbsent(
                                new ProbeInstance(report.nameKey(), report.identity()), _ -> new Measures.Builder())
                        .add(report.measures());
            }
        }
        for (PinnedWait wait : batch.pinnedWaits()) {
            double fraction = window.getOverlapFraction(wait.start(), wait.end());
            if (fraction > 0) {
                pinnedNanos.merge(wait.stack(), fraction * (wait.end() - wait.start()), Double::sum);
            }
        }
        wakeups.endBatch(batch.wakeups());
        join.endBatch(batch.gcPauses(), batch.watermark());
    }

    void finish(Map<Clock, Double> sampleIntervals, RunStatisticsBuilder statistics) {
        ProfileBuilder profile = context.profile();
        OpenWaits openWaits = new OpenWaits(
                process,
                threads,
                classifier,
                series -> addWaitSeries(
                        series, WaitTotals.of(series, window), series.key().identity()));
        SampleJoin.Result joined = join.finish();

        LockNames names = nameResolver.resolve(instances.all());
        ApplicationPackages application = findApplication();
        profile.addApplicationPackages(application);
        List<ResourceClassifier.Resource> resources = classifyResources(names, application);
        collectors.forEach(collector -> collector.endProcess(names.locksByInstanceId()));
        counters.forEach((probe, sum) -> profile.add(new LockCounters(
                names.canonicalize(classifier.getProbeLock(probe.nameKey, "")), probe.identity, sum.build())));

        SampleClassifier sampleClassifier = new SampleClassifier(
                process.info(), classifier, stacks, sites, names, samples.rows().isEmpty() ? List.of() : waits.rows());
        BlameAccounts accounts = new BlameAccounts(names, instances.all(), waits.rows());
        sampleClassifier
                .classifyAll(samples.rows(), joined, sampleIntervals, profile::add)
                .forEach(spin -> addMonitorSpin(spin, accounts));

        Clock clock = process.info().sampler().clock();
        HolderAnalyzer analyzer = new HolderAnalyzer(
                stacks, sites, sampleClassifier, names, clock, sampleIntervals.getOrDefault(clock, Double.NaN));
        PreviousOwnerEvidence previousOwners = new PreviousOwnerEvidence(joined, analyzer);
        List<HolderEvidence> evidence = List.of(
                contention,
                new HoldEvidence(holds.rows(), instances, joined, analyzer),
                openWaits.toEvidence(names, analyzer),
                new ResourceEvidence(resources, analyzer, classifier, stacks, application),
                previousOwners);
        evidence.forEach(source -> source.charge(accounts));
        accounts.addTo(profile);

        warnings.blameSampleCount += previousOwners.sampleCount();
        warnings.isJoinIncomplete |= joined.isIncomplete();
        addWarnings(openWaits, names);
        statistics.addProcess(
                process, threads, sampleIntervals.getOrDefault(Clock.WALL, 0.0).longValue());
    }

    private List<ResourceClassifier.Resource> classifyResources(LockNames names, ApplicationPackages application) {
        List<ResourceClassifier.Resource> resources =
                new ResourceClassifier(process, stacks, sites, application).classifyAll(wakeups.behaviors(), names);
        for (ResourceClassifier.Resource resource : resources) {
            WaitBehavior behavior = resource.behavior();
            behavior.waitersById
                    .values()
                    .forEach(thread -> threads.markActive(thread, thread.virtual() ? behavior.nanos : 0));
        }
        return resources;
    }

    private void addMonitorSpin(WaitAggregate spin, BlameAccounts accounts) {
        double nanos = spin.measures().get(Measure.WAIT_NANOS);
        double selectedNanos = context.matcher().matchesWaiter(spin.stack(), spin.thread()) ? nanos : 0;
        context.profile().add(spin);
        accounts.addEstimatedWait(spin.lock(), nanos, selectedNanos);
        warnings.monitorSpinNanos += selectedNanos;
    }

    private void addWarnings(OpenWaits openWaits, LockNames names) {
        if (streamStacks(_ -> true)
                .flatMap(List::stream)
                .anyMatch(frame -> frame.method().startsWith("kotlinx.coroutines."))) {
            context.profile().addWarning(new RecordingWarning.KotlinCoroutines());
        }
        openWaits.getWarnings(names).forEach(context.profile()::addWarning);
        pinnedNanos.forEach((stack, nanos) -> warnings.addPinnedWait(stacks.locateCallSite(stack), nanos));
        warnings.addPooledLocks(
                instances.getOverflowInstances().stream().map(names::getLock).toList());
    }

    private ApplicationPackages findApplication() {
        ApplicationPackages given = context.classification().application();
        return given.isKnown()
                ? given
                : ApplicationFinder.find(
                        process.info().mainClass(), streamStacks("main"::equals), streamStacks(_ -> true), stacks);
    }

    private Stream<List<Frame>> streamStacks(Predicate<String> threadName) {
        return Stream.concat(
                waits.rows().stream()
                        .filter(row -> threadName.test(row.source.threadName()))
                        .map(row -> row.source.stack().frames()),
                samples.rows().stream()
                        .filter(row -> threadName.test(row.threadName))
                        .map(row -> row.stack.frames()));
    }

    private void addWaits(EventBatch batch) {
        MonitorIdentifier monitors = new MonitorIdentifier(batch, window);
        LockNameResolver.BatchVotes votes = nameResolver.startBatch();
        for (WaitSeries series : batch.waits()) {
            WaitTotals totals = WaitTotals.of(series, window);
            threads.addWaitEnd(series.key().thread(), totals.lastEndOfAll());
            int identity = monitors.getIdentity(series, totals.interval());
            WaitRow row = addWaitSeries(series, totals, identity);
            if (row != null) {
                votes.add(row.instance.role, identity, series.key(), totals);
                join.addWaits(row, series);
            }
        }
        votes.commit();
    }

    /** Returns the row of the series, or null if its waits are ignored. */
    private @Nullable WaitRow addWaitSeries(WaitSeries series, WaitTotals totals, int identity) {
        WaitRow row = waits.add(series, totals, identity);
        if (row == null) {
            return null;
        }
        if (row.instance.role.lock().isContention()) {
            threads.markActive(series.key().thread(), totals.nanos());
        }
        wakeups.addWaits(row, series, totals);
        if (row.isSelected) {
            for (WaitCollector collector : collectors) {
                collector.addWaits(row.source, series);
            }
        }
        return row;
    }

    private void addSamples(SampleSeries series) {
        SampleSeries.Key key = series.key();
        long count = 0;
        Interval sampled = Interval.EMPTY;
        for (int i = 0; i < series.size(); i++) {
            long countInWindow = series.getRun(i).clip(window).count();
            if (countInWindow > 0) {
                count += countInWindow;
                sampled = sampled.span(new Interval(series.getStart(i), series.getEnd(i)));
            }
        }
        SampleRow row = count == 0 ? null : samples.add(key, count);
        if (row == null) {
            return;
        }
        if (key.clock() == Clock.WALL) {
            threads.addWallSamples(key.thread(), sampled);
        }
        if (!key.sleeping()
                && !threads.isActive(key.thread())
                && !key.thread().isProfiler()
                && classifier.runsProgram(row.stack)) {
            threads.markActive(key.thread(), 0);
        }
        join.addSamples(row, series);
    }
}
