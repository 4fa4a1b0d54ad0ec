package dev.holdup.analyzer.compare;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Tests the nodes of a differential flame graph. */
public final class FalseDiscoveryControl {
    private FalseDiscoveryControl() {}

    /**
     * Returns a verdict for each node, where less is better.
     *
     * <p>Nodes are correlated with their parents, so this is the Benjamini-Hochberg procedure, weighted by width: if nothing
     * changed, 95% of graphs have no verdict, and otherwise at most about 5% of the colored area is a false discovery.
     */
    public static List<Verdict> evaluateNodes(List<RunValues> nodes) {
        if (nodes.isEmpty()) {
            return List.of();
        }
        MannWhitney test = new MannWhitney(
                nodes.get(0).base().size(), nodes.get(0).patched().size());
        double[] p = nodes.stream().mapToDouble(test::computeP).toArray();
        double[] width = nodes.stream().mapToDouble(RunValues::sum).toArray();
        double area = Arrays.stream(width).sum();
        double significantArea = 0;
        double cutoff = 0;
        for (int node : sortIndexes(p)) {
            significantArea += width[node];
            if (HolmCorrection.ADAPTIVE_WEIGHT_MARGIN * p[node] * area <= Verdict.SIGNIFICANCE_LEVEL * significantArea
                    && area > 0) {
                cutoff = p[node];
            }
        }
        Verdict[] verdicts = new Verdict[p.length];
        for (int node = 0; node < p.length; node++) {
            verdicts[node] = p[node] > cutoff
                    ? Verdict.INCONCLUSIVE
                    : test.isDecrease(nodes.get(node)) ? Verdict.BETTER : Verdict.WORSE;
        }
        return List.of(verdicts);
    }

    private static List<Integer> sortIndexes(double[] keys) {
        return IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> keys[index]))
                .toList();
    }
}
