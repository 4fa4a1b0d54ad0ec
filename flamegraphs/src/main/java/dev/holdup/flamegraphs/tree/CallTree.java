package dev.holdup.flamegraphs.tree;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Stacks merged by their callers. Nodes are numbered in depth-first order from the root, 0, so a subtree is a range.
 * Above a node limit the lightest nodes are pruned, and their rows end in the nearest remaining ancestor.
 */
public final class CallTree {
    /** The label id of the root, which represents no frame. */
    public static final int NO_LABEL = -1;

    private final IntArrayList labelIds = IntArrayList.from(NO_LABEL);
    private final IntArrayList parents = IntArrayList.from(0);
    private final List<Leaf> leaves = new ArrayList<>();
    private int prunedNodes;

    /**
     * The node at which a row ends.
     *
     * @param callSiteNode the end without the lock's implementation: {@code node} or one of its ancestors
     */
    public record Leaf(WeightedStack row, int node, int callSiteNode) {}

    public CallTree(List<WeightedStack> rows, LabelTable labels, int maxNodes) {
        List<CallPath> paths = CallPath.mergeAndSort(rows, labels);
        double[] weights = computeWeights(paths);
        double threshold = findPruningThreshold(weights, maxNodes);
        IntArrayList ancestors = new IntArrayList();
        int weightIndex = 0;
        CallPath previous = null;
        for (CallPath path : paths) {
            int shared = path.countSharedPrefix(previous);
            ancestors.resize(Math.min(shared, ancestors.size()));
            for (int depth = shared; depth < path.length(); depth++) {
                if (weights[weightIndex++] > threshold && ancestors.size() == depth) {
                    parents.add(getNodeAt(ancestors, depth));
                    ancestors.add(labelIds.size());
                    labelIds.add(path.getLabelId(depth));
                } else {
                    prunedNodes++;
                }
            }
            for (WeightedStack row : path.rows()) {
                int callSiteNode = getNodeAt(ancestors, path.length() - row.lockFrameCount());
                leaves.add(new Leaf(row, getNodeAt(ancestors, path.length()), callSiteNode));
            }
            previous = path;
        }
    }

    public int size() {
        return labelIds.size();
    }

    /** Returns the node's id in the {@link LabelTable}. */
    public int getLabelId(int node) {
        return labelIds.get(node);
    }

    /** The root is its own parent. */
    public int getParent(int node) {
        return parents.get(node);
    }

    /** One for each row. */
    public List<Leaf> leaves() {
        return leaves;
    }

    public int prunedNodes() {
        return prunedNodes;
    }

    /** Returns the node at the end of the first {@code length} of the {@code ancestors}, or the last one. */
    private static int getNodeAt(IntArrayList ancestors, int length) {
        int kept = Math.min(length, ancestors.size());
        return kept == 0 ? 0 : ancestors.get(kept - 1);
    }

    /** Returns the weight of every node of the unpruned tree except the root, in depth-first order. */
    private static double[] computeWeights(List<CallPath> paths) {
        DoubleArrayList weights = new DoubleArrayList();
        IntArrayList ancestors = new IntArrayList();
        CallPath previous = null;
        for (CallPath path : paths) {
            popTo(ancestors, path.countSharedPrefix(previous), weights);
            while (ancestors.size() < path.length()) {
                ancestors.add(weights.size());
                weights.add(0);
            }
            for (WeightedStack row : path.rows()) {
                weights.buffer[ancestors.get(ancestors.size() - 1)] += row.weight();
            }
            previous = path;
        }
        popTo(ancestors, 0, weights);
        return weights.toArray();
    }

    /** Pops the ancestors below {@code depth}, adding each one's weight to its parent. */
    private static void popTo(IntArrayList ancestors, int depth, DoubleArrayList weights) {
        while (ancestors.size() > depth) {
            double weight = weights.get(ancestors.removeLast());
            if (!ancestors.isEmpty()) {
                weights.buffer[ancestors.get(ancestors.size() - 1)] += weight;
            }
        }
    }

    private static double findPruningThreshold(double[] weights, int maxNodes) {
        if (weights.length <= maxNodes) {
            return Double.NEGATIVE_INFINITY;
        }
        double[] sorted = weights.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length - maxNodes - 1];
    }
}
