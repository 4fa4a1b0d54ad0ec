package dev.holdup.cli.bench;

import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.compare.ComparisonOptions;
import dev.holdup.analyzer.compare.ComparisonWarning;
import dev.holdup.analyzer.compare.Run;
import dev.holdup.analyzer.compare.RunFactory;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.compare.Sweep.Conditions;
import dev.holdup.analyzer.compare.SweepAnalysis;
import dev.holdup.analyzer.compare.Variant;
import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.load.RunLoader;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.options.ReadOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The comparison of a bench directory's runs so far. Each profile is read once. */
public final class BenchResults {
    private final BenchDirectory directory;
    private final BenchPlan plan;
    private final ComparisonOptions comparisonOptions;
    private final ReadOptions readOptions;
    private final RunFactory factory;
    private final Map<Trial, Run> runs = new ConcurrentHashMap<>();

    public BenchResults(BenchDirectory directory, ComparisonOptions comparisonOptions, ReadOptions readOptions) {
        this.directory = directory;
        this.plan = directory.plan();
        this.comparisonOptions = new ComparisonOptions(
                comparisonOptions.measure(), plan.lowerIsBetter(), comparisonOptions.withStacks());
        this.readOptions = readOptions.withFilter(restrictToMeasurement(readOptions.filter()));
        this.factory = new RunFactory(this.comparisonOptions);
    }

    /** A sample marks its measured part itself, by counting operations only then. {@code --from} and {@code --to} win. */
    private Filter restrictToMeasurement(Filter filter) {
        TimeBound from = filter.from();
        TimeBound to = filter.to();
        if (plan.sample() == null && from == null && plan.warmupMillis() > 0) {
            from = new TimeBound.AfterStart(Duration.ofMillis(plan.warmupMillis()));
        }
        if (plan.sample() == null && to == null && plan.durationMillis() != null) {
            to = new TimeBound.AfterStart(Duration.ofMillis(plan.warmupMillis() + plan.durationMillis()));
        }
        return new Filter(filter.focus(), filter.exclude(), filter.lock(), filter.thread(), from, to);
    }

    Run read(TrialOutcome outcome) {
        Path file = directory.getResultFile(outcome.trial(), directory.getProfileExtension());
        Profile profile = ProfileLoader.load(List.of(file.toString()), readOptions);
        Long measured = profile.statistics().durationNanos();
        if (readOptions.filter().from() != null && measured != null && measured <= 0) {
            throw new InputException(file + " ends before the measured part begins. Shorten --warmup or --from.");
        }
        Run run = factory.createRun(file.toString(), profile);
        Double score = outcome.score();
        if (score != null && plan.lowerIsBetter()) {
            run = run.withLatency(score);
        } else if (score != null && (plan.metric() != null || run.score() == null)) {
            run = run.withThroughput(score, readOptions.filter().to() != null);
        }
        runs.put(outcome.trial(), run);
        return run;
    }

    /** It has no point until the base and another variant have each had a run that counts. */
    public Sweep compare() {
        List<TrialOutcome> succeeded = directory.outcomes().stream()
                .filter(run -> run.failure() == null)
                .toList();
        List<TrialOutcome> unread = succeeded.stream()
                .filter(run -> run.trial().recorded() && !runs.containsKey(run.trial()))
                .toList();
        RunLoader.loadConcurrently(unread, this::read);
        List<Variant> variants = new ArrayList<>();
        for (String name : plan.variants().keySet()) {
            for (Conditions conditions : plan.listConditions()) {
                variants.add(toVariant(name, conditions, succeeded));
            }
        }
        return SweepAnalysis.compareVariants(variants, comparisonOptions, listWarnings());
    }

    /** The same, for when no more runs will come. */
    public Sweep compareFinal() {
        Sweep sweep = compare();
        if (sweep.points().isEmpty()) {
            throw new InputException(
                    "There is nothing to compare: " + directory.path() + " has no run that counts for the"
                            + " base, or none for another variant. Try again with: " + formatResumeCommand(directory));
        }
        return sweep;
    }

    private Variant toVariant(String name, Conditions conditions, List<TrialOutcome> succeeded) {
        List<Run> recorded = new ArrayList<>();
        List<Double> unrecorded = new ArrayList<>();
        for (TrialOutcome outcome : succeeded) {
            Trial trial = outcome.trial();
            if (trial.variant().equals(name) && trial.conditions().equals(conditions)) {
                Run run = runs.get(trial);
                if (run != null) {
                    recorded.add(run);
                } else if (outcome.score() != null) {
                    unrecorded.add(outcome.score());
                }
            }
        }
        return new Variant(name, conditions, recorded, unrecorded);
    }

    private List<ComparisonWarning> listWarnings() {
        List<ComparisonWarning> warnings = new ArrayList<>();
        int failed = 0;
        for (TrialOutcome outcome : directory.outcomes()) {
            if (outcome.failure() != null) {
                warnings.add(toWarning(outcome));
                failed++;
            }
        }
        int missing = directory.listRemainingTrials().size() - failed;
        if (missing > 0) {
            warnings.add(new ComparisonWarning.BenchUnfinished(directory.path().toString(), missing));
        }
        return warnings;
    }

    ComparisonWarning toWarning(TrialOutcome failed) {
        return new ComparisonWarning.RunFailed(
                failed.trial().variant(),
                directory.path().toString(),
                failed.trial().label(),
                requireNonNull(failed.failure()));
    }

    static String formatResumeCommand(BenchDirectory directory) {
        return "holdup bench --resume -o " + directory.path();
    }
}
