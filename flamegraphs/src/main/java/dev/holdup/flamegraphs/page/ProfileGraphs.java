package dev.holdup.flamegraphs.page;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.flamegraphs.page.StackColumns.RowKey;
import dev.holdup.flamegraphs.tree.CallTree;
import dev.holdup.flamegraphs.tree.GraphType;
import dev.holdup.flamegraphs.tree.LabelTable;
import dev.holdup.flamegraphs.tree.NodeLabel;
import dev.holdup.flamegraphs.tree.WeightedStack;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All graphs of a profile, with their shared label and thread tables. */
final class ProfileGraphs {
    /** A graph of this size adds about 2 MB to the page. */
    private static final int MAX_NODES = 250_000;

    /** A recording can have a million virtual threads. Those beyond this limit are merged. */
    private static final int MAX_THREADS = 256;

    private final LabelTable labels = new LabelTable();
    private final List<GraphData> graphs = new ArrayList<>();
    private final List<String> threads = new ArrayList<>();
    private final Map<String, Integer> threadIds = new HashMap<>();
    private final Map<Lock, Integer> lockIds = new HashMap<>();
    private final Map<Lock, GraphType> waiterGraphs = new HashMap<>();

    /** One graph, with a unit for each column of weights. */
    record GraphData(String name, List<GraphType.Unit> units, StackColumns stacks) {}

    /** Rows refer to a lock by its index in {@code locks}. */
    ProfileGraphs(Profile profile, List<Lock> locks) {
        for (int id = 0; id < locks.size(); id++) {
            lockIds.put(locks.get(id), id);
        }
        Map<GraphType, List<WeightedStack>> rows = new EnumMap<>(GraphType.class);
        GraphType.listAvailable(profile).forEach(graph -> rows.put(graph, graph.getRows(profile)));
        assignThreadIds(rows);
        rows.forEach((graph, graphRows) -> graphs.add(buildGraph(graph, graphRows)));
    }

    List<GraphData> graphs() {
        return graphs;
    }

    List<NodeLabel> labels() {
        return labels.all();
    }

    List<String> threads() {
        return threads;
    }

    /** Returns the graph that best shows the waiters of {@code lock}, if any. */
    @Nullable
    GraphType getWaiterGraph(Lock lock) {
        return waiterGraphs.get(lock);
    }

    /** Gives ids to the threads with the largest shares of the graphs. */
    private void assignThreadIds(Map<GraphType, List<WeightedStack>> graphs) {
        Map<String, Double> shares = new HashMap<>();
        for (List<WeightedStack> rows : graphs.values()) {
            double total = rows.stream().mapToDouble(WeightedStack::weight).sum();
            rows.forEach(row -> shares.merge(row.thread(), row.weight() / total, Double::sum));
        }
        shares.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MAX_THREADS)
                .forEach(thread -> {
                    threadIds.put(thread.getKey(), threads.size());
                    threads.add(thread.getKey().isEmpty() ? "[unnamed thread]" : thread.getKey());
                });
        if (shares.size() > MAX_THREADS) {
            threads.add("[" + Formats.formatCount(shares.size() - MAX_THREADS, "other thread") + "]");
        }
    }

    private GraphData buildGraph(GraphType graph, List<WeightedStack> rows) {
        CallTree tree = new CallTree(rows, labels, MAX_NODES);
        Map<RowKey, double[]> merged = new LinkedHashMap<>();
        for (CallTree.Leaf leaf : tree.leaves()) {
            WeightedStack row = leaf.row();
            int leafLabel = row.leafLabel() == null ? StackColumns.NONE : labels.intern(row.leafLabel());
            int thread = threadIds.getOrDefault(row.thread(), MAX_THREADS);
            int lock = lockIds.getOrDefault(row.lock(), StackColumns.NONE);
            double[] sums = merged.computeIfAbsent(
                    new RowKey(leaf.node(), leaf.callSiteNode(), leafLabel, thread, lock), _ -> new double[2]);
            sums[0] += row.weight();
            sums[1] += row.detail();
            if (lock != StackColumns.NONE && graph != GraphType.BLAME) {
                waiterGraphs.merge(row.lock(), graph, (best, next) -> next == GraphType.OTHER ? next : best);
            }
        }
        List<GraphType.Unit> units =
                WeightedStack.allHaveDetail(rows) ? List.of(graph.unit(), graph.detailUnit()) : List.of(graph.unit());
        StackColumns stacks = StackColumns.of(tree, units.size());
        merged.forEach(stacks::add);
        return new GraphData(graph.toString(), units, stacks);
    }
}
