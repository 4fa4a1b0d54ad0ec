package dev.holdup.flamegraphs.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CallTreeTest {
    /** Methods are single letters, so a path is a word and its ancestors are its prefixes. */
    @Provide
    Arbitrary<List<WeightedStack>> rows() {
        return Combinators.combine(
                        Arbitraries.strings().withChars("abc").ofMinLength(1).ofMaxLength(6),
                        Arbitraries.integers().between(0, 5),
                        Arbitraries.integers().between(1, 20))
                .as((word, lockFrameCount, weight) -> {
                    List<Frame> frames = new ArrayList<>();
                    word.chars().forEach(c -> frames.add(0, new Frame(Character.toString(c), weight, Frame.Kind.JAVA)));
                    return WeightedStack.of(new Stack(frames, lockFrameCount % word.length()), true, weight);
                })
                .list()
                .ofMaxSize(30);
    }

    @Property(seed = "1", tries = 300)
    void keepsTheHeaviestNodesEachWithItsWholeWeight(
            @ForAll("rows") List<WeightedStack> rows, @ForAll @IntRange(min = 1, max = 100) int limit) {
        Map<String, Double> expected = new HashMap<>();
        rows.forEach(row -> addToPrefixes(expected, toWord(row), row.weight()));
        LabelTable labels = new LabelTable();
        CallTree tree = new CallTree(rows, labels, limit);
        List<String> words = listWords(tree, labels);
        Map<String, Double> kept = new HashMap<>();
        tree.leaves()
                .forEach(leaf ->
                        addToPrefixes(kept, words.get(leaf.node()), leaf.row().weight()));

        assertThat(words).doesNotHaveDuplicates().hasSizeLessThanOrEqualTo(limit + 1);
        assertThat(expected.entrySet()).containsAll(kept.entrySet());
        assertThat(tree.leaves()).hasSameSizeAs(rows);
        kept.remove("");
        expected.keySet().removeAll(words);
        assertThat(tree.prunedNodes()).isEqualTo(expected.size());
        assertThat(expected.values()).allMatch(pruned -> kept.values().stream().allMatch(weight -> weight > pruned));
    }

    @Property(seed = "2", tries = 100)
    void numbersNodesDepthFirstAndFindsEachCallSite(@ForAll("rows") List<WeightedStack> rows) {
        LabelTable labels = new LabelTable();
        CallTree tree = new CallTree(rows, labels, Integer.MAX_VALUE);
        List<String> words = listWords(tree, labels);
        for (int node = 1; node < tree.size(); node++) {
            assertThat(words.get(node - 1)).startsWith(words.get(tree.getParent(node)));
        }
        for (CallTree.Leaf leaf : tree.leaves()) {
            String word = toWord(leaf.row());
            assertThat(words.get(leaf.node())).isEqualTo(word);
            assertThat(words.get(leaf.callSiteNode()))
                    .isEqualTo(word.substring(0, word.length() - leaf.row().lockFrameCount()));
        }
    }

    private static List<String> listWords(CallTree tree, LabelTable labels) {
        List<String> words = new ArrayList<>(List.of(""));
        for (int node = 1; node < tree.size(); node++) {
            words.add(words.get(tree.getParent(node))
                    + labels.all().get(tree.getLabelId(node)).name());
        }
        return words;
    }

    private static String toWord(WeightedStack row) {
        return row.stack().frames().stream().map(Frame::method).reduce("", (inner, outer) -> outer + inner);
    }

    private static void addToPrefixes(Map<String, Double> weights, String word, double weight) {
        for (int length = 0; length <= word.length(); length++) {
            weights.merge(word.substring(0, length), weight, Double::sum);
        }
    }
}
