package dev.holdup.analyzer.compare;

import static java.util.Comparator.comparingDouble;

import dev.holdup.analyzer.compare.Comparison.LockUse;
import dev.holdup.analyzer.compare.Measurement.SiteValue;
import dev.holdup.analyzer.model.Lock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the normalized values of two variants, run by run and site by site. */
final class RunAligner {
    /** Most stacks are absent from most runs, so they share one boxed zero. */
    private static final Double ZERO = 0.0;

    final Variant base;
    final Variant patched;
    final List<Run> allRuns;

    /** The correction of estimated operation counts; see {@link ActivePeriod}. */
    final double activeShare;

    /** The values of one site, before testing. */
    record Row(SiteKey key, RunValues runs, double size, LockUse base, LockUse patched, LowerBound lowerBound) {}

    RunAligner(Variant base, Variant patched) {
        this.base = base;
        this.patched = patched;
        this.allRuns =
                Stream.concat(base.runs().stream(), patched.runs().stream()).toList();
        this.activeShare = ActivePeriod.computeCorrection(allRuns);
    }

    /** Returns a row for each site that occurs in any run, largest first. */
    List<Row> alignRows(Function<Run, Map<SiteKey, SiteValue>> sites, Normalization per) {
        Map<SiteKey, Double> sizes = new LinkedHashMap<>();
        for (Run run : allRuns) {
            sites.apply(run).forEach((key, site) -> sizes.merge(key, site.size() / getDivisor(run, per), Double::sum));
        }
        List<Row> rows = new ArrayList<>();
        sizes.forEach((key, size) -> {
            Function<Run, SiteValue> site = run -> sites.apply(run).getOrDefault(key, SiteValue.ABSENT);
            RunValues runs = collectValues(run -> site.apply(run).value() / getDivisor(run, per));
            rows.add(new Row(
                    key,
                    runs,
                    size,
                    findLockUse(base, site),
                    findLockUse(patched, site),
                    findLowerBound(run -> List.of(site.apply(run)), per)));
        });
        rows.sort(comparingDouble(Row::size).reversed().thenComparing(row -> row.key.name()));
        return rows;
    }

    LowerBound findLowerBound(Function<Run, Collection<SiteValue>> sites, Normalization per) {
        Function<ToDoubleFunction<SiteValue>, RunValues> sum = count -> collectValues(
                run -> sites.apply(run).stream().mapToDouble(count).sum() / getDivisor(run, per));
        return LowerBound.of(sum.apply(SiteValue::unmeasuredCount), sum.apply(SiteValue::waitCount));
    }

    private static LockUse findLockUse(Variant variant, Function<Run, SiteValue> site) {
        Lock lock = findHeaviest(
                variant, run -> site.apply(run).lock(), run -> site.apply(run).size());
        return new LockUse(
                lock,
                lock == null
                        ? null
                        : findHeaviest(
                                variant, run -> run.lockData.mainHolders().get(lock), _ -> 1));
    }

    /** Returns the {@code key} with the largest total {@code weight} over the runs, or null if no run has one. */
    private static <K> @Nullable K findHeaviest(
            Variant variant, Function<Run, @Nullable K> key, ToDoubleFunction<Run> weight) {
        Map<K, Double> weights = new LinkedHashMap<>();
        for (Run run : variant.runs()) {
            K value = key.apply(run);
            if (value != null) {
                weights.merge(value, weight.applyAsDouble(run), Double::sum);
            }
        }
        return weights.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    double getDivisor(Run run, Normalization per) {
        return run.getDivisor(per) * (per == Normalization.OPERATION ? activeShare : 1);
    }

    RunValues collectValues(ToDoubleFunction<Run> value) {
        return new RunValues(collectValues(base, value), collectValues(patched, value));
    }

    static List<Double> collectValues(Variant variant, ToDoubleFunction<Run> value) {
        return variant.runs().stream()
                .mapToDouble(value)
                .mapToObj(each -> each == 0 ? ZERO : Double.valueOf(each))
                .toList();
    }
}
