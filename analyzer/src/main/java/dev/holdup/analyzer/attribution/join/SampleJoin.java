package dev.holdup.analyzer.attribution.join;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.interval.IntervalList;
import dev.holdup.analyzer.attribution.interval.IntervalOverlapIndex;
import dev.holdup.analyzer.attribution.interval.SortedTimestamps;
import dev.holdup.analyzer.attribution.table.HoldRow;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.attribution.table.SampleRow;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.reader.event.HoldSeries;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.SampleRun;
import dev.holdup.analyzer.reader.event.SampleSeries;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Matches each sample, by thread and time, to the wait and the holds that contain it.
 *
 * <p>An event is written when it ends, and batches arrive newest first. So everything after a batch's watermark is
 * complete: the samples after it can be joined, and only the events that started before it have to be kept. The memory
 * therefore follows the size of a batch, and not the size of the file.
 */
public final class SampleJoin {
    /** Joining fewer events at a time would process the retained ones too often. */
    private static final int MIN_EVENTS_PER_JOIN = 100_000;

    /** The memory that one buffered event may need, including the copies for sorting. */
    private static final int BYTES_PER_EVENT = 250;

    /** The profilers' clocks differ by microseconds, so a shorter wait also needs its call site in the sample's stack. */
    private static final long MIN_UNAMBIGUOUS_WAIT_NANOS = 1_000_000;

    private final ProcessInfo.Sampler sampler;
    private final Interval window;
    private final Predicate<LockRole> hasObservedHolds;
    private final WakeupJoin wakeups;
    private final Map<Long, ThreadEventBuffer> buffersByThreadId = new LinkedHashMap<>();
    private final Map<Long, IntervalList<MonitorAcquisition>> acquisitionsByAddress = new LinkedHashMap<>();
    private final NavigableMap<Long, Long> gcPauseEndsByStart = new TreeMap<>();
    private final Map<SampleRow, Map<WaitRow, MatchTotals>> waitMatches = new HashMap<>();
    private final Map<HoldRow, Map<HolderSample, MatchTotals>> holdMatches = new HashMap<>();
    private final Map<LockInstance, Map<HolderSample, MatchTotals>> previousOwnerMatches = new HashMap<>();

    private long eventCount;
    private long retainedEventCount;
    private boolean isIncomplete;

    /**
     * The samples that were matched.
     *
     * @param waitMatches the waits that contain each row's samples
     * @param holdMatches the samples of each row's holder during its holds
     * @param previousOwnerMatches for monitors without holds, the samples of the thread that released them next
     * @param isIncomplete whether a batch exceeded the memory, so that some events were dropped unmatched
     */
    public record Result(
            Map<SampleRow, Map<WaitRow, MatchTotals>> waitMatches,
            Map<HoldRow, Map<HolderSample, MatchTotals>> holdMatches,
            Map<LockInstance, Map<HolderSample, MatchTotals>> previousOwnerMatches,
            boolean isIncomplete) {}

    /** A sample of a holder, the holder's own wait that contains it, and whether it is in a GC pause. */
    public record HolderSample(SampleRow row, @Nullable WaitRow enclosingWait, boolean isInGcPause) {}

    /** Sums over matched samples. */
    public static final class MatchTotals {
        public double sampleCount;

        /** For a wait, the sum of its weight. For a holder, the sum of the number of waiting threads. */
        public double weight;

        /** The samples that were really taken. One at a lengthened interval counts several times in the other sums. */
        public double observationCount;
    }

    private record SampleSource(SampleRow row, long intervalMultiplier) {}

    private record MonitorAcquisition(LockInstance instance, long previousOwnerId) {}

    private static final class ThreadEventBuffer {
        IntervalList<WaitRow> waits = new IntervalList<>();

        /** The weight is the number of waiting threads that the hold represents. */
        IntervalList<HoldRow> holds = new IntervalList<>();

        /** Each is a {@link SampleRun}, whose count is the weight. */
        IntervalList<SampleSource> samples = new IntervalList<>();

        int size() {
            return waits.size() + holds.size() + samples.size();
        }
    }

    public SampleJoin(
            ProcessInfo.Sampler sampler, Interval window, Predicate<LockRole> hasObservedHolds, WakeupJoin wakeups) {
        this.wakeups = wakeups;
        this.sampler = sampler;
        this.window = window;
        this.hasObservedHolds = hasObservedHolds;
    }

    public void addWaits(WaitRow row, WaitSeries series) {
        WaitSeries.Key key = series.key();
        WaitKind kind = key.usage().kind();
        boolean isInNativeCode = kind == WaitKind.PARK || kind == WaitKind.NATIVE_LOCK;
        if (sampler == ProcessInfo.Sampler.NONE
                || (sampler == ProcessInfo.Sampler.JAVA_CPU && isInNativeCode)
                || row.instance.role.lock().isIdle()) {
            return;
        }
        for (int i = 0;
                row.instance.role.lock().kind() == Lock.Kind.MONITOR
                        && kind == WaitKind.MONITOR_ENTER
                        && key.address() != 0
                        && i < series.size();
                i++) {
            long ownerId = series.getPreviousOwner(i).id();
            if (ownerId > 0 && window.touches(series.getStart(i), series.getEnd(i))) {
                acquisitionsByAddress
                        .computeIfAbsent(key.address(), _ -> new IntervalList<>())
                        .add(
                                series.getStart(i),
                                series.getEnd(i),
                                series.getWeight(i),
                                new MonitorAcquisition(row.instance, ownerId));
            }
        }
        // A sample has its carrier's thread id, so it never matches a virtual thread's wait.
        IntervalList<WaitRow> waits = key.thread().virtual() ? new IntervalList<>() : getBuffer(key.thread()).waits;
        for (int i = 0; i < series.size(); i++) {
            if (series.getDurationNanos(i) > 0 && window.touches(series.getStart(i), series.getEnd(i))) {
                waits.add(series.getStart(i), series.getEnd(i), series.getWeight(i), row);
                eventCount++;
            }
        }
    }

    public void addHolds(HoldRow row, HoldSeries series) {
        ThreadIdentity thread = series.key().thread();
        for (int i = 0; sampler != ProcessInfo.Sampler.NONE && !thread.virtual() && i < series.size(); i++) {
            long duration = series.getEnd(i) - series.getStart(i);
            if (duration > 0 && series.getBlameNanos(i) > 0) {
                double waiterCount =
                        series.getWeight(i) * series.getBlameNanos(i) / Math.max(duration, series.getHeldNanos(i));
                getBuffer(thread).holds.add(series.getStart(i), series.getEnd(i), waiterCount, row);
                eventCount++;
            }
        }
    }

    public void addSamples(SampleRow row, SampleSeries series) {
        IntervalList<SampleSource> samples = getBuffer(series.key().thread()).samples;
        SampleSource source = new SampleSource(row, series.key().intervalMultiplier());
        for (int i = 0; i < series.size(); i++) {
            SampleRun run = series.getRun(i).clip(window);
            if (run.count() > 0) {
                samples.add(run.first(), run.last(), (double) run.count(), source);
                eventCount += run.count();
            }
        }
    }

    public void endBatch(List<Interval> gcPauses, long watermark) {
        gcPauses.forEach(pause -> gcPauseEndsByStart.put(pause.start(), pause.end()));
        eventCount += gcPauses.size();
        if (eventCount + wakeups.getEventCount() > Math.max(MIN_EVENTS_PER_JOIN, 2 * retainedEventCount)) {
            joinAfter(watermark);
        }
        if (eventCount > Runtime.getRuntime().maxMemory() / BYTES_PER_EVENT) {
            isIncomplete = true;
            joinAfter(Long.MIN_VALUE);
        }
    }

    public Result finish() {
        joinAfter(Long.MIN_VALUE);
        return new Result(waitMatches, holdMatches, previousOwnerMatches, isIncomplete);
    }

    private ThreadEventBuffer getBuffer(ThreadIdentity thread) {
        return buffersByThreadId.computeIfAbsent(thread.id(), _ -> new ThreadEventBuffer());
    }

    private void joinAfter(long time) {
        acquisitionsByAddress.replaceAll(
                (_, all) -> all.select(i -> !hasObservedHolds.test(all.getValue(i).instance.role)));
        LongHashSet previousOwnerIds = new LongHashSet();
        for (IntervalList<MonitorAcquisition> acquisitions : acquisitionsByAddress.values()) {
            for (int i = 0; i < acquisitions.size(); i++) {
                previousOwnerIds.add(acquisitions.getValue(i).previousOwnerId);
            }
        }
        LongObjectHashMap<ThreadSamples> samplesByOwnerId = new LongObjectHashMap<>();
        wakeups.startStep(time);
        buffersByThreadId.forEach((threadId, buffer) -> {
            WakeupJoin.SampleSink sink = buffer.samples.size() > 0 ? wakeups.createSampleSink(threadId) : null;
            boolean isOwner = previousOwnerIds.contains(threadId);
            if (buffer.samples.size() > 0 && (isOwner || sink != null || buffer.size() > buffer.samples.size())) {
                ThreadSamples samples = new ThreadSamples(buffer.samples, time);
                samples.joinWaits(buffer.waits);
                samples.joinHolds(buffer.holds);
                if (sink != null) {
                    samples.passTo(sink);
                }
                if (isOwner) {
                    samplesByOwnerId.put(threadId, samples);
                }
            }
        });
        if (!samplesByOwnerId.isEmpty()) {
            acquisitionsByAddress.values().forEach(acquisitions -> joinPreviousOwners(acquisitions, samplesByOwnerId));
        }
        dropEventsAfter(time);
    }

    /**
     * Between two acquisitions of a monitor, the likely holder is the second one's previous owner. Each of that
     * thread's samples in between is weighted by the number of waiting threads.
     */
    private void joinPreviousOwners(
            IntervalList<MonitorAcquisition> acquisitions, LongObjectHashMap<ThreadSamples> samplesByOwnerId) {
        IntervalOverlapIndex waiters = new IntervalOverlapIndex(acquisitions);
        long previousEnd = Long.MIN_VALUE;
        for (int index : acquisitions.orderByEnd()) {
            MonitorAcquisition acquisition = acquisitions.getValue(index);
            ThreadSamples samples = samplesByOwnerId.get(acquisition.previousOwnerId);
            long end = acquisitions.getEnd(index);
            if (samples != null) {
                for (int i = samples.times.countUpTo(previousEnd); samples.isAtOrBefore(i, end - 1); i++) {
                    samples.addHolderMatch(
                            previousOwnerMatches, acquisition.instance, i, waiters.getWeightAt(samples.times.get(i)));
                }
            }
            previousEnd = end;
        }
    }

    private void dropEventsAfter(long time) {
        gcPauseEndsByStart.tailMap(time, false).clear();
        acquisitionsByAddress.replaceAll((_, acquisitions) -> acquisitions.selectStartedBy(time));
        acquisitionsByAddress.values().removeIf(acquisitions -> acquisitions.size() == 0);
        eventCount = gcPauseEndsByStart.size();
        for (ThreadEventBuffer buffer : buffersByThreadId.values()) {
            buffer.waits = buffer.waits.selectStartedBy(time);
            buffer.holds = buffer.holds.selectStartedBy(time);
            IntervalList<SampleSource> runs = buffer.samples;
            buffer.samples = new IntervalList<>();
            for (int i = 0; i < runs.size(); i++) {
                if (runs.getStart(i) <= time) {
                    SampleRun run = getRun(runs, i).clip(new Interval(Long.MIN_VALUE, time + 1));
                    buffer.samples.add(run.first(), run.last(), (double) run.count(), runs.getValue(i));
                }
            }
            eventCount += buffer.size();
        }
        buffersByThreadId.values().removeIf(buffer -> buffer.size() == 0);
        wakeups.endStep(time);
        retainedEventCount = eventCount + wakeups.getEventCount();
    }

    private static SampleRun getRun(IntervalList<SampleSource> runs, int index) {
        return new SampleRun(runs.getStart(index), runs.getEnd(index), (long) runs.getWeight(index));
    }

    private static <R, K> MatchTotals addMatch(Map<R, Map<K, MatchTotals>> matches, R row, K key, double weight) {
        MatchTotals totals =
                matches.computeIfAbsent(row, _ -> new LinkedHashMap<>(2)).computeIfAbsent(key, _ -> new MatchTotals());
        totals.sampleCount++;
        totals.weight += weight;
        return totals;
    }

    /** One thread's single samples in the order of time, and the wait that contains each. */
    private final class ThreadSamples {
        final SortedTimestamps times;
        private final List<SampleSource> sources = new ArrayList<>();
        private final int[] order;
        private final @Nullable WaitRow[] enclosingWaits;

        /** Expands the samples after {@code time}. */
        ThreadSamples(IntervalList<SampleSource> runs, long time) {
            LongArrayList unsorted = new LongArrayList(runs.size());
            for (int i = 0; i < runs.size(); i++) {
                SampleRun run = getRun(runs, i);
                for (long index = run.countBefore(time + 1); index < run.count(); index++) {
                    unsorted.add(run.getTime(index));
                    sources.add(runs.getValue(i));
                }
            }
            order = IndirectSort.mergesort(
                    0, unsorted.size(), (a, b) -> Long.compare(unsorted.get(a), unsorted.get(b)));
            times = new SortedTimestamps(order, unsorted::get);
            enclosingWaits = new WaitRow[order.length];
        }

        boolean isAtOrBefore(int sample, long time) {
            return sample < order.length && times.get(sample) <= time;
        }

        /** Of nested waits, a sample belongs to the innermost. */
        void joinWaits(IntervalList<WaitRow> waits) {
            int[] waitIndexes = new int[order.length];
            Arrays.fill(waitIndexes, -1);
            for (int wait = 0; wait < waits.size(); wait++) {
                long start = waits.getStart(wait);
                for (int i = times.countUpTo(start - 1); isAtOrBefore(i, waits.getEnd(wait)); i++) {
                    if (waitIndexes[i] < 0 || start >= waits.getStart(waitIndexes[i])) {
                        waitIndexes[i] = wait;
                    }
                }
            }
            for (int i = 0; i < order.length; i++) {
                int wait = waitIndexes[i];
                SampleRow sample = sources.get(order[i]).row;
                if (wait >= 0
                        && isConsistent(sample, waits.getValue(wait), waits.getEnd(wait) - waits.getStart(wait))) {
                    enclosingWaits[i] = waits.getValue(wait);
                    if (waits.getValue(wait).instance.role.lock().isContention()) {
                        addMatch(waitMatches, sample, waits.getValue(wait), waits.getWeight(wait));
                    }
                }
            }
        }

        private static boolean isConsistent(SampleRow sample, WaitRow wait, long waitNanos) {
            Frame callSite = wait.source.stack().callSite();
            return callSite == null
                    || waitNanos >= MIN_UNAMBIGUOUS_WAIT_NANOS
                    || sample.stack.containsMethod(callSite.method());
        }

        void joinHolds(IntervalList<HoldRow> holds) {
            for (int hold = 0; hold < holds.size(); hold++) {
                for (int i = times.countUpTo(holds.getStart(hold)); isAtOrBefore(i, holds.getEnd(hold)); i++) {
                    addHolderMatch(holdMatches, holds.getValue(hold), i, holds.getWeight(hold));
                }
            }
        }

        void passTo(WakeupJoin.SampleSink sink) {
            for (int i = 0; i < order.length; i++) {
                SampleSource source = sources.get(order[i]);
                if (source.row.clock == sampler.clock()) {
                    sink.add(times.get(i), toHolderSample(i), 1.0 / source.intervalMultiplier);
                }
            }
        }

        private HolderSample toHolderSample(int sample) {
            Map.Entry<Long, Long> pause = gcPauseEndsByStart.floorEntry(times.get(sample));
            boolean isInGcPause = pause != null && pause.getValue() >= times.get(sample);
            return new HolderSample(sources.get(order[sample]).row, enclosingWaits[sample], isInGcPause);
        }

        /** Only the samples of the most informative clock describe a holder. */
        <R> void addHolderMatch(Map<R, Map<HolderSample, MatchTotals>> matches, R row, int sample, double waiterCount) {
            SampleSource source = sources.get(order[sample]);
            if (source.row.clock == sampler.clock() && waiterCount > 0) {
                MatchTotals totals = addMatch(matches, row, toHolderSample(sample), waiterCount);
                totals.observationCount += 1.0 / source.intervalMultiplier;
            }
        }
    }
}
