package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The samples that a breakdown counts: CPU samples where the inputs have any, else wall samples. The two never mix. */
public final class SampleSet {
    private static final Lock UNKNOWN_LOCK = new Lock("(unknown lock)", "", Lock.Kind.LOCK);

    private final @Nullable Clock clock;
    private final List<SampleAggregate> rows = new ArrayList<>();
    private final Map<Stack, Double> countsByStack = new LinkedHashMap<>();
    private final double unfilteredCount;
    private double count;

    SampleSet(Profile profile) {
        clock = selectClock(profile);
        for (SampleAggregate row : profile.samples()) {
            if (row.clock() == clock) {
                rows.add(row);
                countsByStack.merge(row.stack(), row.count(), Double::sum);
                count += row.count();
            }
        }
        unfilteredCount = clock == null
                ? Double.NaN
                : profile.scope().unfilteredSampleCounts().getOrDefault(clock, count);
    }

    private static @Nullable Clock selectClock(Profile profile) {
        for (Clock clock : Clock.values()) {
            if (profile.scope().unfilteredSampleCounts().containsKey(clock)
                    || profile.samples().stream().anyMatch(row -> row.clock() == clock)) {
                return clock;
            }
        }
        return null;
    }

    /** Returns null for a working sample. */
    static @Nullable Lock getAwaitedLock(SampleAggregate row) {
        if (row.activity() == SampleAggregate.Activity.WORKING) {
            return null;
        }
        return row.lock() == null ? UNKNOWN_LOCK : row.lock();
    }

    /** Null if the inputs have no samples. */
    public @Nullable Clock clock() {
        return clock;
    }

    public List<SampleAggregate> rows() {
        return rows;
    }

    Map<Stack, Double> countsByStack() {
        return countsByStack;
    }

    /** NaN if the inputs have no samples. */
    public double count() {
        return clock == null ? Double.NaN : count;
    }

    /** The count before the stack and lock filters, or NaN. */
    public double unfilteredCount() {
        return unfilteredCount;
    }

    /** Counts, for each of the {@code groups}, the samples with any of its methods on the stack, in one pass. */
    double[] countSamplesWithMethods(List<? extends Collection<String>> groups) {
        Map<String, List<Integer>> groupsOfMethod = new HashMap<>();
        for (int group = 0; group < groups.size(); group++) {
            for (String method : groups.get(group)) {
                groupsOfMethod.computeIfAbsent(method, _ -> new ArrayList<>()).add(group);
            }
        }
        double[] counts = new double[groups.size()];
        if (groupsOfMethod.isEmpty()) {
            return counts;
        }
        int[] lastCounted = new int[groups.size()];
        int stackNumber = 0;
        for (Map.Entry<Stack, Double> stack : countsByStack.entrySet()) {
            stackNumber++;
            for (Frame frame : stack.getKey().frames()) {
                List<Integer> found = groupsOfMethod.get(frame.method());
                for (int i = 0; found != null && i < found.size(); i++) {
                    int group = found.get(i);
                    if (lastCounted[group] != stackNumber) {
                        lastCounted[group] = stackNumber;
                        counts[group] += stack.getValue();
                    }
                }
            }
        }
        return counts;
    }
}
