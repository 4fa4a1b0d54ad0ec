package dev.holdup.analyzer.attribution.join;

import dev.holdup.analyzer.attribution.join.SampleJoin.HolderSample;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What was observed around the waits of one role that may be for a resource: who waited, and who ended the waits. */
public final class WaitBehavior {
    /** Bounds the memory where each request has its own virtual thread. */
    private static final int MAX_THREADS = 10_000;

    public final Set<WaitRow> rows = new LinkedHashSet<>();
    public final Map<Long, ThreadIdentity> waitersById = new HashMap<>();

    /** The weights of the wakeups. These two omit a wakeup that one waiter only passed on to the next. */
    public final Map<Long, Double> wakeupsByThreadId = new HashMap<>();

    public final Map<Stack, Double> wakeupsByStack = new LinkedHashMap<>();

    /** The samples that were taken of possible holders while threads waited. */
    public final Map<HolderSample, Overlap> samples = new LinkedHashMap<>();

    /** Wall samples do not show virtual threads, so their holds are known by the stacks that ended them. */
    public final Map<Stack, Overlap> virtualReleases = new LinkedHashMap<>();

    public double nanos;
    public long eventCount;

    /** The number of distinct objects that were waited on, summed over the batches. */
    public long objectCount;

    /** The wait time that ended with a wakeup, and the part of it whose wakeup was only passed on. */
    public double wokenNanos;

    public double relayedNanos;

    /** Sums over the observations of a possible holder. For a release the sums are in nanoseconds, not in samples. */
    public static final class Overlap {
        /** The number of threads that were waiting. */
        public double allWaiters;

        /** The number of them that this thread woke later. */
        public double wokenWaiters;

        public double observationCount;
        public boolean isWaker;
        public boolean isWaiter;

        void add(Overlap other) {
            allWaiters += other.allWaiters;
            wokenWaiters += other.wokenWaiters;
            observationCount += other.observationCount;
            isWaker |= other.isWaker;
            isWaiter |= other.isWaiter;
        }
    }

    void addWaiter(ThreadIdentity thread) {
        if (!thread.virtual() || waitersById.size() < MAX_THREADS) {
            waitersById.put(thread.id(), thread);
        }
    }

    void addWaker(ThreadIdentity thread, double weight) {
        if (!thread.virtual() || waitersById.containsKey(thread.id())) {
            wakeupsByThreadId.merge(thread.id(), weight, Double::sum);
        } else {
            wakeupsByThreadId.merge(ThreadIdentity.UNKNOWN.id(), weight, Double::sum);
        }
    }

    /** Adds another role of the same resource. */
    public void add(WaitBehavior other) {
        rows.addAll(other.rows);
        waitersById.putAll(other.waitersById);
        other.wakeupsByThreadId.forEach((id, weight) -> wakeupsByThreadId.merge(id, weight, Double::sum));
        other.wakeupsByStack.forEach((stack, weight) -> wakeupsByStack.merge(stack, weight, Double::sum));
        other.samples.forEach((sample, overlap) ->
                samples.computeIfAbsent(sample, _ -> new Overlap()).add(overlap));
        other.virtualReleases.forEach((stack, overlap) ->
                virtualReleases.computeIfAbsent(stack, _ -> new Overlap()).add(overlap));
        nanos += other.nanos;
        eventCount += other.eventCount;
        objectCount += other.objectCount;
        wokenNanos += other.wokenNanos;
        relayedNanos += other.relayedNanos;
    }

    /** Returns the stack with the most wait time. */
    public Stack getMainStack() {
        Map<Stack, Double> scores = new LinkedHashMap<>();
        rows.forEach(row -> scores.merge(row.source.stack(), row.score, Double::sum));
        return Collections.max(scores.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    public List<Stack> getStacks() {
        return rows.stream().map(row -> row.source.stack()).distinct().toList();
    }

    /** Whether the waits have more than half of their time in rows that match. */
    public boolean isMostly(Predicate<WaitRow> predicate) {
        return rows.stream()
                        .mapToDouble(row -> predicate.test(row) ? row.score : -row.score)
                        .sum()
                > 0;
    }
}
