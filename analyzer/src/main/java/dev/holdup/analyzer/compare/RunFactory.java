package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.Focus;
import dev.holdup.analyzer.breakdown.HolderRow;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.SiteRow;
import dev.holdup.analyzer.breakdown.WaitSummary;
import dev.holdup.analyzer.compare.Measurement.SiteValue;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Stack;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reduces profiles to runs. Only runs from the same factory can be compared. It is thread-safe. */
public final class RunFactory {
    /** Bounds the memory per run. Lighter stacks are too narrow to draw, and are merged into {@link #RARE_STACKS}. */
    private static final int MAX_STACKS = 2000;

    private static final Stack RARE_STACKS =
            new Stack(List.of(new Frame("(rare stacks)", Frame.NO_LINE, Frame.Kind.NATIVE)), 0);

    private final ComparisonOptions options;
    private final StackNormalizer normalizer = new StackNormalizer();

    public RunFactory(ComparisonOptions options) {
        this.options = options;
    }

    public Run createRun(String name, Profile profile) {
        Breakdown breakdown = Breakdown.of(profile);
        Map<MetricSource, Measurement> measurements = new EnumMap<>(MetricSource.class);
        for (MetricSource source : MetricSource.values()) {
            boolean isSelected = source.quantity == options.siteQuantity();
            double total =
                    isSelected || source.quantity == Quantity.WAIT ? computeTotal(breakdown, source) : Double.NaN;
            if (!Double.isNaN(total)) {
                measurements.put(source, measure(breakdown, source, total, isSelected && options.withStacks()));
            }
        }
        Map<String, String> settings = new TreeMap<>();
        profile.inputs().forEach(input -> settings.putAll(input.settings()));
        Run.LockData lockData = new Run.LockData(
                measurements,
                Focus.of(breakdown),
                computeFocusShares(breakdown),
                sumBlameByHolder(breakdown),
                findMainHolders(breakdown),
                profile.scope().filters(),
                breakdown.totals(),
                ActivePeriod.computeShare(profile),
                breakdown.samples().unfilteredCount());
        return new Run(
                name, profile.isBenchmarkLog(), lockData, Run.Workload.of(profile), settings, profile.warnings());
    }

    /** Returns NaN if the run does not provide {@code source}. */
    private static double computeTotal(Breakdown run, MetricSource source) {
        if (source.quantity == Quantity.CPU) {
            return run.samples().clock() == SampleAggregate.Clock.CPU
                    ? sumByStack(run, source).values().stream()
                            .mapToDouble(Double::doubleValue)
                            .sum()
                    : Double.NaN;
        }
        double total = source.getValue(run.totals());
        boolean recordedNoWaits = !source.isSampled()
                && !run.totals().has(Measure.WAIT_NANOS)
                && run.profile().hasInputWith(Input.Content.WAIT_EVENTS)
                && run.warnings().stream().noneMatch(RecordingWarning.NoLockEvents.class::isInstance);
        return Double.isNaN(total) && recordedNoWaits ? 0 : total;
    }

    private Measurement measure(Breakdown run, MetricSource source, double total, boolean withStacks) {
        Map<Stack, Double> stacks = withStacks ? keepHeaviest(sumByStack(run, source)) : Map.of();
        return source.quantity == Quantity.CPU
                ? new Measurement(total, sumCpuBySite(run, source), Map.of(), stacks)
                : new Measurement(total, sumBySite(run.locks(), source), sumBySite(run.otherWaits(), source), stacks);
    }

    private Map<SiteKey, SiteValue> sumBySite(List<LockRow> locks, MetricSource source) {
        Map<SiteKey, SiteValue> values = new LinkedHashMap<>();
        Map<SiteKey, DurationHistogram.Builder> durations = new HashMap<>();
        for (LockRow lock : locks) {
            if (lock.sites().isEmpty()) {
                values.merge(
                        SiteKey.ofLock(lock.lock()), toSiteValue(source, lock.lock(), lock.summary()), SiteValue::plus);
            }
            for (SiteRow row : lock.sites()) {
                Frame callSite = row.callSite();
                SiteKey key = callSite == null ? SiteKey.ofLock(lock.lock()) : toSiteKey(callSite);
                values.merge(key, toSiteValue(source, lock.lock(), row.summary()), SiteValue::plus);
                if (source == MetricSource.P99) {
                    durations
                            .computeIfAbsent(key, _ -> new DurationHistogram.Builder())
                            .add(row.summary().durations());
                }
            }
        }
        durations.forEach((key, histogram) -> {
            double p99 = (double) histogram.build().getPercentile(0.99).orElse(0);
            values.computeIfPresent(
                    key,
                    (_, site) -> new SiteValue(p99, site.size(), site.lock(), site.waitCount(), site.hasWaitTime()));
        });
        values.values().removeIf(site -> site.value() == 0 && site.unmeasuredCount() == 0);
        return values;
    }

    private static SiteValue toSiteValue(MetricSource source, Lock lock, WaitSummary summary) {
        double value = source.getValue(summary);
        double valueOrZero = Double.isNaN(value) ? 0 : value;
        // A row seen only in samples is zero for an event source, and vice versa.
        boolean hasEvents = !source.isSampled() && summary.get(Measure.WAIT_NANOS) > 0;
        double size = source == MetricSource.P99 ? summary.getOrZero(Measure.WAIT_NANOS) : valueOrZero;
        return new SiteValue(
                hasEvents ? value : valueOrZero,
                size,
                lock,
                summary.getOrZero(Measure.WAITS),
                summary.get(Measure.WAIT_NANOS) > 0);
    }

    /** The CPU of a site includes that of the lock functions that it calls. */
    private Map<SiteKey, SiteValue> sumCpuBySite(Breakdown run, MetricSource source) {
        Map<SiteKey, SiteValue> values = new LinkedHashMap<>();
        sumByStack(run, source).forEach((stack, value) -> {
            Frame callSite = stack.callSite();
            SiteKey key = callSite == null ? SiteKey.UNKNOWN : toSiteKey(callSite);
            values.merge(key, SiteValue.of(value), SiteValue::plus);
        });
        return values;
    }

    private static Map<Stack, Double> sumByStack(Breakdown run, MetricSource source) {
        Map<Stack, Double> stacks = new LinkedHashMap<>();
        if (source.isSampled()) {
            run.samples().rows().forEach(row -> stacks.merge(row.stack(), source.getWeight(row), Double::sum));
        } else {
            run.profile().waits().forEach(row -> stacks.merge(row.stack(), source.getWeight(row), Double::sum));
        }
        stacks.values().removeIf(value -> value == 0);
        return stacks;
    }

    private Map<Stack, Double> keepHeaviest(Map<Stack, Double> stacks) {
        Map<Stack, Double> kept = new LinkedHashMap<>();
        stacks.entrySet().stream()
                .sorted(Map.Entry.<Stack, Double>comparingByValue().reversed())
                .forEachOrdered(stack -> kept.merge(
                        kept.size() < MAX_STACKS ? normalizer.normalize(stack.getKey()) : RARE_STACKS,
                        stack.getValue(),
                        Double::sum));
        return kept;
    }

    /** Covers every callee of the focus, since a method that waits in another run may only work in this one. */
    private Map<SiteKey, SiteValue> computeFocusShares(Breakdown run) {
        Map<SiteKey, SiteValue> shares = new LinkedHashMap<>();
        Pattern focus = run.profile().scope().focus();
        if (focus == null) {
            return shares;
        }
        Predicate<Frame> isFocus = Focus.createMatcher(focus);
        for (SampleAggregate row : run.samples().rows()) {
            List<Frame> frames = row.stack().frames();
            double share = row.count() / run.samples().count();
            frames.subList(row.stack().callSiteIndex(), frames.size()).reversed().stream()
                    .dropWhile(isFocus.negate())
                    .skip(1)
                    .filter(frame -> frame.kind() != Frame.Kind.UNRESOLVED)
                    .map(this::toSiteKey)
                    .distinct()
                    .forEach(key -> shares.merge(key, SiteValue.of(share), SiteValue::plus));
        }
        return shares;
    }

    /** Includes the blame without a known holder, under {@link SiteKey#UNKNOWN}. */
    private Map<SiteKey, SiteValue> sumBlameByHolder(Breakdown run) {
        Map<SiteKey, SiteValue> values = new LinkedHashMap<>();
        for (HolderRow row : run.holders()) {
            Frame callSite = row.callSite();
            SiteValue value = new SiteValue(row.blameNanos(), row.blameNanos(), row.lock(), 0, true);
            values.merge(callSite == null ? SiteKey.UNKNOWN : toSiteKey(callSite), value, SiteValue::plus);
        }
        return values;
    }

    private Map<Lock, SiteKey> findMainHolders(Breakdown run) {
        Map<Lock, SiteKey> holders = new HashMap<>();
        for (LockRow lock :
                Stream.concat(run.locks().stream(), run.otherWaits().stream()).toList()) {
            lock.holders().stream()
                    .flatMap(holder -> Stream.ofNullable(holder.callSite()))
                    .findFirst()
                    .ifPresent(callSite -> holders.put(lock.lock(), toSiteKey(callSite)));
        }
        return holders;
    }

    private SiteKey toSiteKey(Frame callSite) {
        return SiteKey.ofMethod(normalizer.normalize(callSite));
    }
}
