package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.attribution.stack.ProgramStack;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.SampleSeries;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sums a process's sample series into rows. */
public final class SampleTable {
    private final boolean hasAgent;
    private final StackResolver stacks;
    private final Map<RowKey, SampleRow> rows = new LinkedHashMap<>();

    /** Finds the row of a known series in one array lookup, where {@link #rows} follows several references. */
    private final Map<ThreadState, IdentityHashMap<Stack, SampleRow>> rowsByRecordedStack = new HashMap<>();

    private record ThreadState(String threadName, Clock clock, boolean sleeping) {}

    private record RowKey(ProgramStack stack, ThreadState state) {}

    public SampleTable(boolean hasAgent, StackResolver stacks) {
        this.hasAgent = hasAgent;
        this.stacks = stacks;
    }

    public Collection<SampleRow> rows() {
        return rows.values();
    }

    /** Returns the row, or null for a profiler's thread in Holdup's own recording. Other recordings are shown whole. */
    @Nullable
    public SampleRow add(SampleSeries.Key key, long count) {
        if (hasAgent && key.thread().isProfiler()) {
            return null;
        }
        ThreadState state = new ThreadState(key.thread().name(), key.clock(), key.sleeping());
        IdentityHashMap<Stack, SampleRow> knownRows =
                rowsByRecordedStack.computeIfAbsent(state, _ -> new IdentityHashMap<>(2));
        SampleRow row = knownRows.get(key.stack());
        if (row == null) {
            ProgramStack stack = stacks.removeHoldupFrames(key.stack());
            row = rows.computeIfAbsent(
                    new RowKey(stack, state), _ -> new SampleRow(stack, state.threadName, state.clock, state.sleeping));
            knownRows.put(key.stack(), row);
        }
        row.count += (double) count;
        return row;
    }
}
