package dev.holdup.analyzer.compare;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.compare.Comparison.Site;
import dev.holdup.analyzer.compare.Measurement.SiteValue;
import dev.holdup.analyzer.compare.RunAligner.Row;
import dev.holdup.analyzer.model.InputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects the metrics that two variants have in common, and tests them. */
final class VariantComparer {
    /** Under {@code --focus}, a method that never waits is listed if its mean share is at least this. */
    private static final double MIN_FOCUS_SHARE = 0.02;

    /** The weight of the focus shares in the correction, relative to the call sites. */
    private static final double FOCUS_SHARES_WEIGHT = 0.5;

    private final Variant base;
    private final Variant patched;
    private final ComparisonOptions options;
    private final RunAligner aligner;
    private final List<Run> allRuns;
    private final List<ComparisonWarning> warnings;

    /** A headline metric, before testing. */
    private record Headline(Metric metric, RunValues runs, LowerBound lowerBound) {}

    VariantComparer(Variant base, Variant patched, ComparisonOptions options, List<ComparisonWarning> warnings) {
        this.base = base;
        this.patched = patched;
        this.options = options;
        this.aligner = new RunAligner(base, patched);
        this.allRuns = aligner.allRuns;
        this.warnings = new ArrayList<>(warnings);
    }

    Comparison compare() {
        MetricSource source = selectSource(options.siteQuantity());
        Headline score = collectScores();
        checkComparable(source, score);
        Normalization per = selectNormalization(source);
        Headline waiting = collectTotals(selectSource(Quantity.WAIT), per);
        Headline total = collectTotals(source, per);
        Headline tail = source == MetricSource.WAIT_TIME && total != null ? collectTailWaits(total.lowerBound) : null;
        List<Row> sites = collectSites(source, per, Measurement::sites);
        List<Row> otherWaits = collectSites(source, per, Measurement::otherWaits);
        List<Row> holders =
                source == MetricSource.WAIT_TIME && total != null ? collectHolders(per, total.lowerBound) : List.of();
        List<Row> shares = collectFocusShares(sites);

        List<HolmCorrection.Row> rows = new ArrayList<>(weighRows(sites, 1));
        rows.addAll(weighRows(
                otherWaits, sumSizes(otherWaits) < sumSizes(sites) ? sumSizes(otherWaits) / sumSizes(sites) : 1));
        rows.addAll(weighRows(shares, FOCUS_SHARES_WEIGHT));
        List<RunValues> headlines = Stream.of(score, waiting, total, tail)
                .flatMap(Stream::ofNullable)
                .map(Headline::runs)
                .toList();
        HolmCorrection correction = new HolmCorrection(headlines, rows);
        // The holders divide the same waiting as the sites in another way, so they are a family of their own.
        HolmCorrection holderCorrection = new HolmCorrection(headlines, weighRows(holders, 1));

        Change throughput = evaluate(correction, score);
        Change unrecorded = evaluateUnrecorded();
        Metric siteMetric = total == null ? options.scoreMetric() : total.metric;
        Metric shareMetric = new Metric(options.siteQuantity(), Metric.Unit.SAMPLES, Normalization.SAMPLE);
        warnings.addAll(
                0, new ComparabilityChecks(aligner).check(per, correction.runsNeeded(), throughput, unrecorded));
        if (total != null && total.lowerBound != LowerBound.NONE) {
            String variant = (total.lowerBound == LowerBound.BASE ? base : patched).name();
            warnings.add(new ComparisonWarning.UnmeasuredWaits(variant, options.siteQuantity()));
        }
        return new Comparison(
                toSide(base),
                toSide(patched),
                allRuns.getFirst().lockData.filters(),
                per,
                options.siteQuantity(),
                correction.runsNeeded(),
                throughput,
                unrecorded,
                evaluate(correction, waiting),
                evaluate(correction, total),
                evaluate(correction, tail),
                evaluate(correction, sites, siteMetric),
                evaluate(holderCorrection, holders, siteMetric),
                evaluate(correction, otherWaits, siteMetric),
                allRuns.getFirst().lockData.focus(),
                evaluate(correction, shares, shareMetric),
                source == null ? List.of() : collectStacks(source, per),
                List.copyOf(warnings));
    }

    /** Returns the best source that every run provides, preferring one with a nonzero value. */
    private @Nullable MetricSource selectSource(Quantity quantity) {
        List<MetricSource> common = MetricSource.of(quantity).stream()
                .filter(source -> allRuns.stream().allMatch(run -> run.provides(source)))
                .toList();
        return common.stream()
                .filter(source -> allRuns.stream()
                        .map(run -> run.getMeasurement(source))
                        .anyMatch(values ->
                                values.total() > 0 || !values.otherWaits().isEmpty()))
                .findFirst()
                .orElse(common.isEmpty() ? null : common.getFirst());
    }

    private void checkComparable(@Nullable MetricSource source, @Nullable Headline score) {
        if (score == null && options.measure() == Quantity.THROUGHPUT) {
            throw new InputException(
                    findRunName(run -> run.score() == null) + " has no throughput. Count operations with"
                            + " the probe API, add a pgbench log, or use holdup bench --metric.");
        }
        if (source != null) {
            return;
        }
        Quantity quantity = options.siteQuantity();
        String unmeasuredRun =
                findRunName(run -> MetricSource.of(quantity).stream().noneMatch(run::provides));
        if (score == null || quantity != Quantity.WAIT) {
            throw new InputException(
                    unmeasuredRun == null
                            ? "The runs have no common unit for --measure " + quantity + ". Use inputs of one kind."
                            : unmeasuredRun + " has no data for --measure " + quantity
                                    + ". Omit it, or choose another measure.");
        }
        if (!allRuns.stream().allMatch(Run::isBenchmarkLog)) {
            warnings.add(new ComparisonWarning.ThroughputOnly(unmeasuredRun));
        }
    }

    private @Nullable String findRunName(Predicate<Run> condition) {
        return allRuns.stream().filter(condition).map(Run::name).findFirst().orElse(null);
    }

    private Normalization selectNormalization(@Nullable MetricSource source) {
        return Stream.of(Normalization.values())
                .filter(per -> per != Normalization.SAMPLE || (source != null && source.unit == Metric.Unit.SAMPLES))
                .filter(per -> allRuns.stream().allMatch(run -> aligner.getDivisor(run, per) > 0))
                .findFirst()
                .orElseThrow();
    }

    private @Nullable Headline collectScores() {
        return allRuns.stream().anyMatch(run -> run.score() == null)
                ? null
                : new Headline(
                        options.scoreMetric(),
                        aligner.collectValues(run -> requireNonNull(run.score())),
                        LowerBound.NONE);
    }

    private @Nullable Headline collectTotals(@Nullable MetricSource source, Normalization per) {
        if (source == null) {
            return null;
        }
        Metric metric = source.toMetric(per);
        return new Headline(
                metric,
                aligner.collectValues(
                        run -> run.getMeasurement(source).total() / aligner.getDivisor(run, metric.per())),
                aligner.findLowerBound(run -> run.getMeasurement(source).sites().values(), per));
    }

    private @Nullable Headline collectTailWaits(LowerBound lowerBound) {
        return TailWait.isMeasured(allRuns)
                ? new Headline(TailWait.METRIC, aligner.collectValues(new TailWait(allRuns)::computeNanos), lowerBound)
                : null;
    }

    private List<Row> collectSites(
            @Nullable MetricSource source, Normalization per, Function<Measurement, Map<SiteKey, SiteValue>> sites) {
        if (source == null) {
            return List.of();
        }
        List<Row> rows = aligner.alignRows(
                run -> sites.apply(run.getMeasurement(source)),
                source.toMetric(per).per());
        List<SiteKey> unmeasured = rows.stream()
                .filter(row -> Double.isNaN(row.runs().sum()))
                .map(Row::key)
                .toList();
        if (!unmeasured.isEmpty()) {
            warnings.add(new ComparisonWarning.PartlyUnmeasured(source.quantity, unmeasured));
        }
        // A site that is absent from most runs goes last, however long it waited in one.
        return rows.stream()
                .filter(row -> row.runs().sum() > 0)
                .sorted(comparing(row -> row.runs().baseMedian() + row.runs().patchedMedian() == 0))
                .toList();
    }

    /** Returns no rows unless the wait times are complete, every run that waited has blame, and some holder is known. */
    private List<Row> collectHolders(Normalization per, LowerBound totalBound) {
        boolean hasBlame = allRuns.stream()
                .allMatch(run -> !run.lockData.blame().isEmpty()
                        || run.getMeasurement(MetricSource.WAIT_TIME).total() == 0);
        List<Row> rows = aligner.alignRows(run -> run.lockData.blame(), per).stream()
                .filter(row -> row.size() > 0)
                .toList();
        boolean hasKnownHolder = rows.stream().anyMatch(row -> !row.key().equals(SiteKey.UNKNOWN));
        return totalBound == LowerBound.NONE && hasBlame && hasKnownHolder ? rows : List.of();
    }

    /** Methods that wait come first, in the order of {@code sites}. */
    private List<Row> collectFocusShares(List<Row> sites) {
        Map<SiteKey, Row> shares = new LinkedHashMap<>();
        aligner.alignRows(run -> run.lockData.focusShares(), Normalization.RUN)
                .forEach(row -> shares.put(row.key(), row));
        List<Row> rows = new ArrayList<>();
        for (Row site : sites) {
            Row share = shares.remove(site.key());
            if (share != null) {
                rows.add(
                        new Row(share.key(), share.runs(), share.size(), site.base(), site.patched(), LowerBound.NONE));
            }
        }
        shares.values().stream()
                .filter(row -> row.size() >= MIN_FOCUS_SHARE * allRuns.size())
                .forEach(rows::add);
        return rows;
    }

    private List<Comparison.StackRuns> collectStacks(MetricSource source, Normalization per) {
        return allRuns.stream()
                .flatMap(run -> run.getMeasurement(source).stacks().keySet().stream())
                .distinct()
                .map(stack -> new Comparison.StackRuns(
                        stack,
                        aligner.collectValues(
                                run -> run.getMeasurement(source).stacks().getOrDefault(stack, 0.0)
                                        / aligner.getDivisor(run, per))))
                .toList();
    }

    private static double sumSizes(List<Row> rows) {
        return rows.stream().mapToDouble(Row::size).sum();
    }

    /** Divides {@code weight} among {@code rows} in proportion to their sizes. */
    private static List<HolmCorrection.Row> weighRows(List<Row> rows, double weight) {
        double totalSize = sumSizes(rows);
        return rows.stream()
                .map(row -> new HolmCorrection.Row(row.runs(), totalSize > 0 ? weight * row.size() / totalSize : 0))
                .toList();
    }

    /** The unrecorded runs are a separate experiment, with its own significance level. */
    private @Nullable Change evaluateUnrecorded() {
        RunValues runs = new RunValues(base.unrecordedScores(), patched.unrecordedScores());
        return runs.base().isEmpty() || runs.patched().isEmpty()
                ? null
                : HolmCorrection.evaluateSingle(1, options.scoreMetric(), runs);
    }

    private static @Nullable Change evaluate(HolmCorrection correction, @Nullable Headline headline) {
        return headline == null
                ? null
                : correction.evaluate(headline.metric, headline.runs).withLowerBound(headline.lowerBound);
    }

    private static List<Site> evaluate(HolmCorrection correction, List<Row> rows, Metric metric) {
        return rows.stream()
                .map(row -> new Site(
                        row.key(),
                        row.base(),
                        row.patched(),
                        correction.evaluate(metric, row.runs()).withLowerBound(row.lowerBound())))
                .toList();
    }

    private static Comparison.Side toSide(Variant variant) {
        return new Comparison.Side(
                variant.name(),
                variant.runs().stream().map(Run::name).toList(),
                RunAligner.collectValues(variant, run -> run.lockData.totals().spinShare()),
                RunAligner.collectValues(variant, run -> run.lockData.totals().parkShare()));
    }
}
