package dev.holdup.analyzer.attribution.join;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.interval.IntervalList;
import dev.holdup.analyzer.attribution.interval.IntervalOverlapIndex;
import dev.holdup.analyzer.attribution.join.SampleJoin.HolderSample;
import dev.holdup.analyzer.attribution.stack.ProgramStack;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.attribution.table.WaitTotals;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import dev.holdup.analyzer.reader.event.WaitSeries;
import dev.holdup.analyzer.reader.event.Wakeup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Matches each wait that may be for a resource to the thread that ended it, and weights the samples of possible holders
 * by the threads that were waiting. {@link SampleJoin} runs it as part of its own steps.
 */
public final class WakeupJoin {
    /** A wait ends within this time before the event of its wakeup, which is committed first. */
    private static final long MAX_CLOCK_ERROR_NANOS = 100_000;

    private final Interval window;
    private final StackResolver stacks;
    private final Map<LockRole, WaitBehavior> behaviors = new LinkedHashMap<>();
    private final Map<Long, IntervalList<Waiter>> waitsByThreadId = new LinkedHashMap<>();
    private final Set<ObjectKey> objectsInBatch = new HashSet<>();
    private final List<Wakeup> wakeups = new ArrayList<>();
    private final Map<WaitBehavior, Waiters> waitersByBehavior = new LinkedHashMap<>();

    private record ObjectKey(LockRole role, int identity, long address) {}

    /** {@code notifier} is the waker if the wait's own event names it. */
    private record Waiter(WaitBehavior behavior, LockRole role, ThreadIdentity notifier) {}

    /** The waits of one role in one step of the join. */
    private static final class Waiters {
        final IntervalList<Waiter> all = new IntervalList<>();
        final Map<Long, IntervalList<Waiter>> byWakerId = new HashMap<>();
        private @Nullable IntervalOverlapIndex index;

        IntervalOverlapIndex getIndex() {
            if (index == null) {
                index = new IntervalOverlapIndex(all);
            }
            return index;
        }
    }

    /** Receives one thread's samples. */
    interface SampleSink {
        void add(long time, HolderSample sample, double observationCount);
    }

    public WakeupJoin(Interval window, StackResolver stacks) {
        this.window = window;
        this.stacks = stacks;
    }

    public Map<LockRole, WaitBehavior> behaviors() {
        return behaviors;
    }

    public void addWaits(WaitRow row, WaitSeries series, WaitTotals totals) {
        LockRole role = row.instance.role;
        if (!needsBehavior(row)) {
            return;
        }
        WaitSeries.Key key = series.key();
        WaitBehavior behavior = behaviors.computeIfAbsent(role, _ -> new WaitBehavior());
        behavior.rows.add(row);
        behavior.addWaiter(key.thread());
        behavior.nanos += totals.nanos();
        behavior.eventCount += series.size();
        behavior.objectCount += objectsInBatch.add(new ObjectKey(role, key.identity(), key.address())) ? 1 : 0;
        IntervalList<Waiter> waits =
                waitsByThreadId.computeIfAbsent(key.thread().id(), _ -> new IntervalList<>());
        Waiter waiter = null;
        for (int i = 0; i < series.size(); i++) {
            if (window.touches(series.getStart(i), series.getEnd(i))) {
                if (waiter == null || waiter.notifier != series.getPreviousOwner(i)) {
                    waiter = new Waiter(behavior, role, series.getPreviousOwner(i));
                }
                waits.add(series.getStart(i), series.getEnd(i), series.getWeight(i), waiter);
            }
        }
    }

    public void endBatch(List<Wakeup> batchWakeups) {
        wakeups.addAll(batchWakeups);
        objectsInBatch.clear();
    }

    long getEventCount() {
        return wakeups.size()
                + waitsByThreadId.values().stream()
                        .mapToLong(IntervalList::size)
                        .sum();
    }

    /** Finds the wakers of the buffered waits. Those that end after {@code time} are counted, since they are complete. */
    void startStep(long time) {
        waitersByBehavior.clear();
        Map<Long, List<Wakeup>> wakeupsByWaiterId = wakeups.stream()
                .sorted(Comparator.comparingLong(Wakeup::time))
                .collect(Collectors.groupingBy(Wakeup::waiterId));
        List<Runnable> virtualReleases = new ArrayList<>();
        waitsByThreadId.forEach((threadId, waits) -> {
            List<Wakeup> received = wakeupsByWaiterId.getOrDefault(threadId, List.of());
            int next = 0;
            for (int i : waits.orderByEnd()) {
                Wakeup wakeup = null;
                for (;
                        next < received.size() && received.get(next).time() - MAX_CLOCK_ERROR_NANOS <= waits.getEnd(i);
                        next++) {
                    wakeup = wakeup == null && received.get(next).time() >= waits.getStart(i)
                            ? received.get(next)
                            : wakeup;
                }
                // A wait that starts by then is kept, and counted in a later step.
                matchWait(waits, i, wakeup, waits.getStart(i) > time, virtualReleases);
            }
        });
        virtualReleases.forEach(Runnable::run);
    }

    private void matchWait(
            IntervalList<Waiter> waits,
            int index,
            @Nullable Wakeup wakeup,
            boolean isCounted,
            List<Runnable> virtualReleases) {
        Waiter waiter = waits.getValue(index);
        WaitBehavior behavior = waiter.behavior;
        long start = waits.getStart(index);
        long end = waits.getEnd(index);
        Waiters waiters = waitersByBehavior.computeIfAbsent(behavior, _ -> new Waiters());
        waiters.all.add(start, end, waits.getWeight(index), waiter);
        ThreadIdentity waker = wakeup == null ? waiter.notifier : wakeup.waker();
        if (waker.id() == ThreadIdentity.UNKNOWN.id()) {
            return;
        }
        double weight = waits.getWeight(index) * (wakeup == null ? 1 : wakeup.weight());
        double countedWeight = isCounted ? weight : 0;
        double nanos =
                countedWeight * window.intersect(new Interval(start, end)).length();
        behavior.wokenNanos += nanos;
        ProgramStack release = wakeup == null ? null : stacks.removeHoldupFrames(wakeup.stack());
        if (release != null && release.containsMethod(waiter.role.operation())) {
            behavior.relayedNanos += nanos;
            return;
        }
        behavior.addWaker(waker, countedWeight);
        waiters.byWakerId.computeIfAbsent(waker.id(), _ -> new IntervalList<>()).add(start, end, weight, waiter);
        if (release != null && isCounted) {
            Stack stack = stacks.locateCallSite(release);
            behavior.wakeupsByStack.merge(stack, weight, Double::sum);
            if (waker.virtual()) {
                virtualReleases.add(() -> {
                    WaitBehavior.Overlap overlap =
                            behavior.virtualReleases.computeIfAbsent(stack, _ -> new WaitBehavior.Overlap());
                    long holdStart = findLastWaitEnd(waker, behavior, end);
                    overlap.allWaiters +=
                            (end - holdStart) * waiters.getIndex().getWeightAt(holdStart + (end - holdStart) / 2);
                    overlap.wokenWaiters += nanos;
                    overlap.observationCount++;
                });
            }
        }
    }

    /** Returns when {@code thread} last got the resource after a wait, or {@code time} if that is not recorded. */
    private long findLastWaitEnd(ThreadIdentity thread, WaitBehavior behavior, long time) {
        IntervalList<Waiter> waits = waitsByThreadId.getOrDefault(thread.id(), new IntervalList<>());
        return IntStream.range(0, waits.size())
                .filter(i -> waits.getValue(i).behavior == behavior && waits.getEnd(i) <= time)
                .mapToLong(waits::getEnd)
                .max()
                .orElse(time);
    }

    /** Returns null if the thread cannot be a holder. Polling waits have no waker, so any thread may hold them up. */
    @Nullable
    SampleSink createSampleSink(long threadId) {
        List<SampleSink> sinks = new ArrayList<>();
        waitersByBehavior.forEach((behavior, waiters) -> {
            boolean isWaker = behavior.wakeupsByThreadId.containsKey(threadId);
            boolean isWaiter = behavior.waitersById.containsKey(threadId);
            if (isWaker
                    || isWaiter
                    || LockRole.isPolling(waiters.all.getValue(0).role.lock())) {
                IntervalOverlapIndex woken =
                        new IntervalOverlapIndex(waiters.byWakerId.getOrDefault(threadId, new IntervalList<>()));
                sinks.add((time, sample, observationCount) -> {
                    double waiterCount = waiters.getIndex().getWeightAt(time);
                    if (waiterCount > 0) {
                        WaitBehavior.Overlap overlap =
                                behavior.samples.computeIfAbsent(sample, _ -> new WaitBehavior.Overlap());
                        overlap.allWaiters += waiterCount;
                        overlap.wokenWaiters += woken.getWeightAt(time);
                        overlap.observationCount += observationCount;
                        overlap.isWaker |= isWaker;
                        overlap.isWaiter |= isWaiter;
                    }
                });
            }
        });
        return sinks.isEmpty() ? null : (time, sample, count) -> sinks.forEach(sink -> sink.add(time, sample, count));
    }

    /** Drops the waits that start after {@code time}, and the wakeups that no remaining wait can contain. */
    void endStep(long time) {
        waitersByBehavior.clear();
        waitsByThreadId.replaceAll((_, waits) -> waits.selectStartedBy(time));
        waitsByThreadId.values().removeIf(waits -> waits.size() == 0);
        Map<Long, Long> lastEnds = new HashMap<>();
        waitsByThreadId.forEach((id, waits) -> lastEnds.put(id, waits.getEnd(waits.orderByEnd()[waits.size() - 1])));
        wakeups.removeIf(wakeup ->
                wakeup.time() - MAX_CLOCK_ERROR_NANOS > Math.max(time, lastEnds.getOrDefault(wakeup.waiterId(), time)));
    }

    /** Whether the category or the holders of a row depend on who wakes its threads. */
    private static boolean needsBehavior(WaitRow row) {
        Lock.Kind kind = row.instance.role.lock().kind();
        return row.usage.nameKey() == 0 && !row.instance.role.operation().isEmpty() && kind != Lock.Kind.IDLE;
    }
}
