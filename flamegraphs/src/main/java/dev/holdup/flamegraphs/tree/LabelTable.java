package dev.holdup.flamegraphs.tree;

import dev.holdup.analyzer.model.Frame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Interns labels by name, so that a path is an array of ids. All lines of a method share one label. */
public final class LabelTable {
    private final Map<String, Integer> ids = new HashMap<>();
    private final List<NodeLabel> labels = new ArrayList<>();

    public int intern(NodeLabel label) {
        return ids.computeIfAbsent(label.name(), name -> {
            labels.add(label);
            return labels.size() - 1;
        });
    }

    /** The labels, indexed by id. */
    public List<NodeLabel> all() {
        return Collections.unmodifiableList(labels);
    }

    /** Returns the label ids of {@code row}, outermost first, without its leaf label. Never empty. */
    public int[] toPath(WeightedStack row) {
        List<Frame> frames = row.stack().frames();
        WeightedStack.HoldMarker hold = row.hold();
        if (frames.isEmpty() && hold == null) {
            return new int[] {intern(NodeLabel.NO_STACK)};
        }
        int[] path = new int[frames.size() + (hold == null ? 0 : 1)];
        int next = path.length;
        for (int i = 0; i <= frames.size(); i++) {
            if (hold != null && hold.frameIndex() == i) {
                path[--next] = intern(hold.label());
            }
            if (i < frames.size()) {
                path[--next] = intern(frames.get(i));
            }
        }
        return path;
    }

    /** Returns each id's index in the alphabetical order of the names. */
    int[] computeAlphabeticalRanks() {
        int[] ranks = new int[labels.size()];
        int rank = 0;
        for (int id : new TreeMap<>(ids).values()) {
            ranks[id] = rank++;
        }
        return ranks;
    }

    private int intern(Frame frame) {
        Integer known = ids.get(frame.method());
        return known == null ? intern(NodeLabel.of(frame)) : known;
    }
}
