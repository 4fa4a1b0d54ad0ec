package dev.holdup.flamegraphs.page;

import dev.holdup.flamegraphs.tree.CallTree;
import java.util.ArrayList;
import java.util.List;

/** A call tree and its weighted rows, in columns. Offsets are mostly 0 or 1, so they are shorter than node numbers. */
record StackColumns(
        List<Integer> nodeBoxes,
        List<Integer> parentOffsets,
        int prunedNodes,
        List<Integer> ends,
        List<Integer> siteOffsets,
        List<Integer> leafMarkers,
        List<Integer> threads,
        List<Integer> locks,
        List<List<Number>> weights) {

    /** The index of a label, thread or lock that a row does not have. */
    static final int NONE = -1;

    /** From this value up, the page does not display a fraction. */
    private static final double MIN_ROUNDED_VALUE = 1e5;

    /** A row without its weights. Rows with equal keys are merged. */
    record RowKey(int end, int site, int leafLabel, int thread, int lock) {}

    /** Returns the columns of {@code tree}, without rows. */
    static StackColumns of(CallTree tree, int weightCount) {
        StackColumns stacks = new StackColumns(
                new ArrayList<>(tree.size()),
                new ArrayList<>(tree.size()),
                tree.prunedNodes(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        for (int node = 0; node < tree.size(); node++) {
            stacks.nodeBoxes.add(tree.getLabelId(node));
            stacks.parentOffsets.add(node - tree.getParent(node));
        }
        for (int column = 0; column < weightCount; column++) {
            stacks.weights.add(new ArrayList<>());
        }
        return stacks;
    }

    void add(RowKey key, double... values) {
        ends.add(key.end());
        siteOffsets.add(key.end() - key.site());
        leafMarkers.add(key.leafLabel());
        threads.add(key.thread());
        locks.add(key.lock());
        for (int column = 0; column < weights.size(); column++) {
            weights.get(column).add(toCompactNumber(values[column]));
        }
    }

    /** Rounds {@code value} to the digits that the page displays. */
    static Number toCompactNumber(double value) {
        if (value >= MIN_ROUNDED_VALUE || value == Math.rint(value)) {
            return Math.round(value);
        }
        return (float) value;
    }
}
