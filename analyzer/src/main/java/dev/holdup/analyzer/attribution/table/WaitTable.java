package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.classify.WaitClassifier.Classification;
import dev.holdup.analyzer.collector.WaitCollector.WaitSource;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.options.FilterMatcher;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sums a process's wait series into rows. It grows with the distinct stacks and threads, not with the events. */
public final class WaitTable {
    private static final int SPINS_INDEX = WaitSeries.COUNT_MEASURES.indexOf(Measure.SPINS);

    private final Interval window;
    private final WaitClassifier classifier;
    private final LockInstanceTable instances;
    private final FilterMatcher matcher;
    private final List<WaitRow> rows = new ArrayList<>();
    private final Map<RowKey, WaitRow> rowsByKey = new HashMap<>();
    private final Map<LockUsage, Optional<Classification>> classifications = new HashMap<>();

    private record RowKey(LockUsage usage, String threadName, Phase phase, int identity) {}

    public WaitTable(Interval window, WaitClassifier classifier, LockInstanceTable instances, FilterMatcher matcher) {
        this.window = window;
        this.classifier = classifier;
        this.instances = instances;
        this.matcher = matcher;
    }

    public List<WaitRow> rows() {
        return rows;
    }

    /** Adds a series of waits for the lock with this identity. It returns the row, or null if they are ignored. */
    @Nullable
    public WaitRow add(WaitSeries series, WaitTotals totals, int identity) {
        WaitRow row = totals.getScore() == 0 ? null : findOrCreateRow(series, identity);
        if (row == null) {
            return null;
        }
        row.score += totals.getScore();
        LockInstance instance = row.instance;
        instance.waitCount += totals.count();
        instance.waitNanos += totals.nanos();
        if (row.isSelected) {
            instance.selectedNanos += totals.nanos();
            if (row.source.kind() == WaitKind.MONITOR_ENTER) {
                addPreviousOwners(series, instance);
            }
        }
        return row;
    }

    private void addPreviousOwners(WaitSeries series, LockInstance instance) {
        for (int i = 0; i < series.size(); i++) {
            double nanos = series.getTimeWeight(i, window) * series.getDurationNanos(i);
            instance.nanosByPreviousOwner.merge(series.getPreviousOwner(i).name(), nanos, Double::sum);
        }
    }

    private @Nullable WaitRow findOrCreateRow(WaitSeries series, int identity) {
        WaitSeries.Key key = series.key();
        WaitRow row = rowsByKey.get(new RowKey(key.usage(), key.thread().name(), key.phase(), identity));
        return row != null || key.thread().isProfiler() ? row : classifyAndCreateRow(series, identity);
    }

    /** The row may exist already, if the instance is pooled. */
    private @Nullable WaitRow classifyAndCreateRow(WaitSeries series, int identity) {
        WaitSeries.Key key = series.key();
        Classification classification = classifications
                .computeIfAbsent(
                        key.usage(),
                        usage -> Optional.ofNullable(
                                classifier.classifyWait(usage, series.sumCounts(SPINS_INDEX, window) > 0)))
                .orElse(null);
        if (classification == null) {
            return null;
        }
        LockInstance instance = instances.getOrCreate(classification.role(), identity);
        String threadName = key.thread().name();
        return rowsByKey.computeIfAbsent(new RowKey(key.usage(), threadName, key.phase(), instance.identity), _ -> {
            Stack stack = classification.stack();
            WaitSource source = new WaitSource(
                    rows.size(),
                    instance.id,
                    instance.identity,
                    stack,
                    threadName,
                    key.usage().kind(),
                    key.phase());
            rows.add(new WaitRow(source, key.usage(), instance, matcher.matchesWaiter(stack, threadName)));
            return rows.getLast();
        });
    }
}
