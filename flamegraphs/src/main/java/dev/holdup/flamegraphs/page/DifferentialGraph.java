package dev.holdup.flamegraphs.page;

import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.FalseDiscoveryControl;
import dev.holdup.analyzer.compare.Quantity;
import dev.holdup.analyzer.compare.RunValues;
import dev.holdup.analyzer.compare.Verdict;
import dev.holdup.analyzer.report.ComparisonLabels;
import dev.holdup.flamegraphs.page.StackColumns.RowKey;
import dev.holdup.flamegraphs.tree.CallTree;
import dev.holdup.flamegraphs.tree.LabelTable;
import dev.holdup.flamegraphs.tree.WeightedStack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stacks of both sides in one tree. The weights are means over the runs, since medians are not additive: first that
 * of each stack's larger side, so that a removed stack keeps its width, then the base's and the patched side's. The other
 * lists are indexed by node.
 */
record DifferentialGraph(
        String measure,
        StackColumns stacks,
        List<Trend> trends,
        List<String> base,
        List<String> patched,
        List<String> changes) {

    /** The change of a node. All except {@code NOISE} are significant. */
    enum Trend {
        GONE,
        LESS,
        NOISE,
        MORE,
        NEW
    }

    /** Returns null if the comparison has no stacks. */
    static @Nullable DifferentialGraph of(Comparison comparison, LabelTable labels, int maxNodes) {
        Change total = comparison.measure() == Quantity.P99 ? comparison.waiting() : comparison.total();
        IdentityHashMap<WeightedStack, RunValues> runs = new IdentityHashMap<>();
        List<WeightedStack> rows = new ArrayList<>();
        for (Comparison.StackRuns stack : comparison.stacks()) {
            double larger = Math.max(
                    computeMean(stack.runs().base()), computeMean(stack.runs().patched()));
            if (larger > 0) {
                WeightedStack row = WeightedStack.of(stack.stack(), comparison.measure() != Quantity.CPU, larger);
                rows.add(row);
                runs.put(row, stack.runs());
            }
        }
        if (total == null || rows.isEmpty()) {
            return null;
        }
        CallTree tree = new CallTree(rows, labels, maxNodes);
        int baseCount = comparison.base().runNames().size();
        double[][] nodeRuns = new double[tree.size()]
                [baseCount + comparison.patched().runNames().size()];
        Map<RowKey, double[]> merged = new LinkedHashMap<>();
        for (CallTree.Leaf leaf : tree.leaves()) {
            RunValues sides = requireNonNull(runs.get(leaf.row()));
            addTo(nodeRuns[leaf.node()], 0, sides.base());
            addTo(nodeRuns[leaf.node()], baseCount, sides.patched());
            RowKey key = new RowKey(
                    leaf.node(), leaf.callSiteNode(), StackColumns.NONE, StackColumns.NONE, StackColumns.NONE);
            List<Double> weights =
                    List.of(leaf.row().weight(), computeMean(sides.base()), computeMean(sides.patched()));
            addTo(merged.computeIfAbsent(key, _ -> new double[weights.size()]), 0, weights);
        }
        StackColumns stacks = StackColumns.of(tree, 3);
        merged.forEach(stacks::add);
        return evaluate(comparison, total, stacks, sumSubtrees(tree, nodeRuns, baseCount));
    }

    /** Adds each node's values to its parent's, in reverse order because children follow their parents. */
    private static List<RunValues> sumSubtrees(CallTree tree, double[][] nodeRuns, int baseCount) {
        RunValues[] nodes = new RunValues[tree.size()];
        for (int node = tree.size() - 1; node >= 0; node--) {
            List<Double> runs = Arrays.stream(nodeRuns[node]).boxed().toList();
            nodes[node] = new RunValues(runs.subList(0, baseCount), runs.subList(baseCount, runs.size()));
            addTo(nodeRuns[tree.getParent(node)], 0, runs);
        }
        return List.of(nodes);
    }

    private static DifferentialGraph evaluate(
            Comparison comparison, Change total, StackColumns stacks, List<RunValues> nodes) {
        DifferentialGraph graph = new DifferentialGraph(
                ComparisonLabels.formatMetric(total.metric()),
                stacks,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        List<Verdict> verdicts = FalseDiscoveryControl.evaluateNodes(nodes);
        for (int node = 0; node < nodes.size(); node++) {
            double base = computeMean(nodes.get(node).base());
            double patched = computeMean(nodes.get(node).patched());
            graph.trends.add(
                    switch (comparison.hasEnoughRuns()
                            ? total.lowerBound().restrict(verdicts.get(node))
                            : Verdict.INCONCLUSIVE) {
                        case BETTER -> patched == 0 ? Trend.GONE : Trend.LESS;
                        case WORSE -> base == 0 ? Trend.NEW : Trend.MORE;
                        case INCONCLUSIVE -> Trend.NOISE;
                    });
            graph.base.add(ComparisonLabels.formatMetricValue(total.metric(), base));
            graph.patched.add(ComparisonLabels.formatMetricValue(total.metric(), patched));
            graph.changes.add(ComparisonLabels.formatChange(patched / base - 1));
        }
        return graph;
    }

    private static void addTo(double[] sums, int offset, List<Double> values) {
        for (int i = 0; i < values.size(); i++) {
            sums[offset + i] += values.get(i);
        }
    }

    private static double computeMean(List<Double> runs) {
        return runs.stream().mapToDouble(Double::doubleValue).average().orElse(0);
    }
}
