package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.classify.WaitClassifier.Classification;
import dev.holdup.analyzer.attribution.interval.IntervalList;
import dev.holdup.analyzer.attribution.interval.IntervalOverlapIndex;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;
import dev.holdup.analyzer.reader.event.EventBatch;
import dev.holdup.analyzer.reader.event.HoldSeries;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.WaitKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Sums a process's hold series into rows. */
public final class HoldTable {
    private final Interval window;
    private final WaitClassifier classifier;
    private final StackResolver stacks;
    private final CodeSiteIndex sites;
    private final LockInstanceTable instances;
    private final Map<RowKey, HoldRow> rows = new LinkedHashMap<>();
    private final Map<LockUsage, Optional<Classification>> classifications = new HashMap<>();
    private final Set<LockRole> rolesWithObservedHolds = new HashSet<>();

    private record RowKey(LockInstance instance, Stack stack, String threadName) {}

    /** {@code windowFraction} is the part of the hold that is inside the window. */
    private record SharedHold(HoldRow row, double windowFraction) {}

    public HoldTable(
            Interval window,
            WaitClassifier classifier,
            StackResolver stacks,
            CodeSiteIndex sites,
            LockInstanceTable instances) {
        this.window = window;
        this.classifier = classifier;
        this.stacks = stacks;
        this.sites = sites;
        this.instances = instances;
    }

    public Collection<HoldRow> rows() {
        return rows.values();
    }

    public boolean hasObservedHolds(LockRole role) {
        return rolesWithObservedHolds.contains(role);
    }

    /** Adds the holds of one batch, and passes each series that is not ignored to {@code action} with its row. */
    public void addAll(EventBatch batch, BiConsumer<HoldRow, HoldSeries> action) {
        NavigableMap<Long, Interval> gcPausesByStart = new TreeMap<>();
        batch.gcPauses().forEach(pause -> gcPausesByStart.put(pause.start(), pause));
        Map<Integer, IntervalList<SharedHold>> sharedByIdentity = new LinkedHashMap<>();
        for (HoldSeries series : batch.holds()) {
            boolean isInWindow =
                    IntStream.range(0, series.size()).anyMatch(i -> series.getWindowFraction(i, window) > 0);
            HoldRow row = isInWindow ? findOrCreateRow(series.key()) : null;
            if (row != null) {
                addSeries(
                        row,
                        series,
                        sharedByIdentity.computeIfAbsent(series.key().identity(), _ -> new IntervalList<>()));
                addObservations(row, series, gcPausesByStart);
                action.accept(row, series);
            }
        }
        sharedByIdentity.values().forEach(HoldTable::divideSharedBlame);
    }

    private @Nullable HoldRow findOrCreateRow(HoldSeries.Key key) {
        Classification classification = classify(key);
        if (classification == null) {
            return null;
        }
        LockInstance instance = instances.getOrCreate(classification.role(), key.identity());
        Stack recorded = classification.stack();
        boolean isInRelease = key.mode() != HoldSeries.Mode.SAMPLED
                && key.usage().kind() == WaitKind.LOCK
                && recorded.callSiteIndex() > 0;
        String releaseMethod = isInRelease
                ? recorded.frames().get(recorded.callSiteIndex() - 1).method()
                : "";
        Stack stack = toAcquisitionStack(
                recorded, key.usage().kind() == WaitKind.LOCK ? CodeSite.Role.HOLD : CodeSite.Role.MONITOR);
        return rows.computeIfAbsent(
                new RowKey(instance, stack, key.thread().name()),
                _ -> new HoldRow(instance, stack, key.thread().name(), releaseMethod));
    }

    private @Nullable Classification classify(HoldSeries.Key key) {
        LockUsage usage = key.usage();
        if (key.mode() == HoldSeries.Mode.SAMPLED && usage.nameKey() != 0) {
            // The top frame is the program's, so it must not be taken for a class that calls the probe.
            Lock lock = classifier.getProbeLock(usage.nameKey(), usage.lockClass());
            return new Classification(
                    stacks.locateCallSite(usage.stack()), new LockRole(lock, LockRole.NameSource.FIELD));
        }
        return classifications
                .computeIfAbsent(usage, _ -> Optional.ofNullable(classifier.classifyHold(usage)))
                .orElse(null);
    }

    /** Removes the frames above the call site, and moves its line to the start of the region that holds the lock. */
    private Stack toAcquisitionStack(Stack stack, CodeSite.Role regionRole) {
        Frame callSite = stack.callSite();
        if (callSite == null) {
            return Stack.EMPTY;
        }
        List<Frame> frames = new ArrayList<>(
                stack.frames().subList(stack.callSiteIndex(), stack.frames().size()));
        CodeSite region = sites.find(callSite, regionRole);
        if (region != null) {
            frames.set(0, new Frame(callSite.method(), region.firstLine(), callSite.kind()));
        }
        return stacks.internAtTopFrame(frames);
    }

    /** The sampler cannot run during a GC pause, so the part of a sampled hold that overlaps one has that state. */
    private void addObservations(HoldRow row, HoldSeries series, NavigableMap<Long, Interval> gcPausesByStart) {
        HoldSeries.Observation observation = series.key().observation();
        HoldSeries.Observation paused = new HoldSeries.Observation(observation.stack(), HolderState.GC_PAUSE, 0);
        for (int i = 0; i < series.size(); i++) {
            double pausedFraction = 0;
            for (Interval pause : gcPausesByStart
                    .headMap(series.getEnd(i), false)
                    .descendingMap()
                    .values()) {
                if (observation.state() == HolderState.UNKNOWN || pause.end() <= series.getStart(i)) {
                    break;
                }
                pausedFraction =
                        Math.min(1, pausedFraction + pause.getOverlapFraction(series.getStart(i), series.getEnd(i)));
            }
            double nanos = series.getWindowFraction(i, window) * series.getWeight(i) * series.getBlameNanos(i);
            if (nanos * pausedFraction > 0) {
                row.blameByObservation.merge(paused, nanos * pausedFraction, Double::sum);
            }
            if (nanos * (1 - pausedFraction) > 0) {
                row.blameByObservation.merge(observation, nanos * (1 - pausedFraction), Double::sum);
            }
        }
    }

    private void addSeries(HoldRow row, HoldSeries series, IntervalList<SharedHold> sharedHolds) {
        HoldSeries.Mode mode = series.key().mode();
        for (int i = 0; i < series.size(); i++) {
            double fraction = series.getWindowFraction(i, window);
            if (fraction == 0) {
                continue;
            }
            if (mode == HoldSeries.Mode.SHARED) {
                long priorWait = series.getPriorWaitNanos(i);
                sharedHolds.add(
                        priorWait,
                        priorWait + series.getBlameNanos(i),
                        series.getWeight(i),
                        new SharedHold(row, fraction));
            } else {
                row.blameNanos += fraction * series.getWeight(i) * series.getBlameNanos(i);
            }
            if (mode != HoldSeries.Mode.UNOBSERVED) {
                row.eventCount++;
                row.lastEnd = Math.max(row.lastEnd, series.getEnd(i));
                row.heldNanos += fraction * series.getWeight(i) * series.getHeldNanos(i);
            }
        }
        if (row.eventCount > 0) {
            rolesWithObservedHolds.add(row.instance.role);
        }
    }

    /**
     * Divides wait time equally among the threads that held a lock together.
     *
     * <p>Each hold is an interval on the axis of the lock's cumulative wait time. Where holds are sampled, the other
     * holds at a point count by their weights and the hold itself counts as one: its own weight is its frequency, not
     * its concurrency. To keep the work linear, the concurrency is averaged over the hold, which is exact when all
     * weights are 1.
     */
    private static void divideSharedBlame(IntervalList<SharedHold> holds) {
        long[] bounds = IntStream.range(0, holds.size())
                .boxed()
                .flatMapToLong(i -> LongStream.of(holds.getStart(i), holds.getEnd(i)))
                .sorted()
                .toArray();
        IntervalOverlapIndex concurrency = new IntervalOverlapIndex(holds);
        double[] cumulativeNanosPerHolder = new double[bounds.length];
        for (int i = 1; i < bounds.length; i++) {
            double holderCount = concurrency.getWeightAt(bounds[i - 1]);
            cumulativeNanosPerHolder[i] =
                    cumulativeNanosPerHolder[i - 1] + (holderCount > 0 ? (bounds[i] - bounds[i - 1]) / holderCount : 0);
        }
        for (int i = 0; i < holds.size(); i++) {
            double nanosPerHolder = cumulativeNanosPerHolder[Arrays.binarySearch(bounds, holds.getEnd(i))]
                    - cumulativeNanosPerHolder[Arrays.binarySearch(bounds, holds.getStart(i))];
            if (nanosPerHolder > 0) {
                double nanos = (double) (holds.getEnd(i) - holds.getStart(i));
                double otherHolderCount = Math.max(0, nanos / nanosPerHolder - holds.getWeight(i));
                SharedHold hold = holds.getValue(i);
                hold.row.blameNanos += hold.windowFraction * holds.getWeight(i) * nanos / (1 + otherHolderCount);
            }
        }
    }
}
