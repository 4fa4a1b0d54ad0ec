package dev.holdup.flamegraphs.tree;

import dev.holdup.analyzer.model.Stack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sequence of labels, outermost first, and the rows that end there. */
public final class CallPath {
    private final int[] labelIds;
    private final List<WeightedStack> rows = new ArrayList<>(1);

    private CallPath(int[] labelIds) {
        this.labelIds = labelIds;
    }

    /**
     * Returns the distinct paths of {@code rows} in alphabetical, and therefore depth-first, order. Sorting yields the tree's
     * shape and merges equal paths, at a fraction of the cost of a hash lookup for every frame of every stack.
     */
    public static List<CallPath> mergeAndSort(List<WeightedStack> rows, LabelTable labels) {
        Map<MarkedStack, CallPath> byStack = new HashMap<>(2 * rows.size());
        List<CallPath> paths = new ArrayList<>();
        for (WeightedStack row : rows) {
            MarkedStack key = new MarkedStack(row.stack(), row.hold());
            CallPath path = byStack.get(key);
            if (path == null) {
                path = new CallPath(labels.toPath(row));
                byStack.put(key, path);
                paths.add(path);
            }
            path.rows.add(row);
        }
        int[] ranks = labels.computeAlphabeticalRanks();
        paths.sort((left, right) -> compare(left.labelIds, right.labelIds, ranks));
        List<CallPath> distinct = new ArrayList<>(paths.size());
        CallPath last = null;
        for (CallPath path : paths) {
            if (last != null && Arrays.equals(last.labelIds, path.labelIds)) {
                last.rows.addAll(path.rows);
            } else {
                distinct.add(path);
                last = path;
            }
        }
        return distinct;
    }

    private static int compare(int[] left, int[] right, int[] ranks) {
        int depth = Arrays.mismatch(left, right);
        if (depth < 0 || depth == Math.min(left.length, right.length)) {
            return left.length - right.length;
        }
        return ranks[left[depth]] - ranks[right[depth]];
    }

    public int length() {
        return labelIds.length;
    }

    public int getLabelId(int depth) {
        return labelIds[depth];
    }

    public List<WeightedStack> rows() {
        return rows;
    }

    /** Returns the length of the common prefix with the {@code previous} distinct path. */
    public int countSharedPrefix(@Nullable CallPath previous) {
        return previous == null ? 0 : Arrays.mismatch(previous.labelIds, labelIds);
    }

    private record MarkedStack(Stack stack, WeightedStack.@Nullable HoldMarker hold) {}
}
