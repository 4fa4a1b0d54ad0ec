package dev.holdup.flamegraphs.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.analyzer.model.Profile;
import dev.holdup.flamegraphs.tree.CallPath;
import dev.holdup.flamegraphs.tree.GraphType;
import dev.holdup.flamegraphs.tree.LabelTable;
import dev.holdup.flamegraphs.tree.NodeLabel;
import dev.holdup.flamegraphs.tree.WeightedStack;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Collapsed stacks, as {@code flamegraph.pl}, inferno and speedscope read them: {@code outer;inner 42}. */
public final class CollapsedWriter {
    /** The format has no escapes, so frame separators, line separators and control characters are replaced. */
    private static final Pattern RESERVED = Pattern.compile("[;\\p{Cc}\\p{Zl}\\p{Zp}]");

    /** Sample counts can be fractional. This precision hides the rounding errors of summing them. */
    private static final int DECIMALS = 6;

    private static final double SCALE = Math.pow(10, DECIMALS);

    private final OutputStream out;
    private final boolean isSampled;
    private final CarryRounder rounder = new CarryRounder();

    /** The encoded frames of the previous path. {@code frameEnds[n]} is the length of the first n. */
    private byte[] line = {};

    private int[] frameEnds = {};

    private CollapsedWriter(OutputStream out, GraphType graph) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.isSampled = graph.unit() == GraphType.Unit.SAMPLES;
    }

    /** Writes each distinct stack once. Samples get no lock marker, so that they read back unchanged. */
    public static void write(Profile profile, GraphType graph, OutputStream out) throws IOException {
        LabelTable labels = new LabelTable();
        List<CallPath> paths = CallPath.mergeAndSort(graph.getRows(profile), labels);
        byte[][] names = labels.all().stream()
                .map(label -> encode(escapeFrame(label.name())))
                .toArray(byte[][]::new);
        new CollapsedWriter(out, graph).write(paths, names);
    }

    private void write(List<CallPath> paths, byte[][] names) throws IOException {
        Map<String, Double> weightsByLeaf = new TreeMap<>();
        Map<String, String> escapedNames = new HashMap<>();
        CallPath previous = null;
        for (CallPath path : paths) {
            appendFrameNames(path, path.countSharedPrefix(previous), names);
            previous = path;
            weightsByLeaf.clear();
            for (WeightedStack row : path.rows()) {
                NodeLabel leafLabel = isSampled ? null : row.leafLabel();
                weightsByLeaf.merge(
                        leafLabel == null
                                ? ""
                                : escapedNames.computeIfAbsent(leafLabel.name(), CollapsedWriter::escapeFrame),
                        row.weight(),
                        Double::sum);
            }
            for (Map.Entry<String, Double> leafLabel : weightsByLeaf.entrySet()) {
                String count = formatWeight(leafLabel.getValue());
                if (!count.equals("0")) {
                    // Skip the first frame's separator.
                    out.write(line, 1, frameEnds[path.length()] - 1);
                    out.write(encode(leafLabel.getKey() + " " + count + "\n"));
                }
            }
        }
        out.flush();
    }

    /** Appends the frames of {@code path} after the {@code shared} ones that the line already has. */
    private void appendFrameNames(CallPath path, int shared, byte[][] names) {
        if (frameEnds.length <= path.length()) {
            frameEnds = Arrays.copyOf(frameEnds, 2 * path.length());
        }
        for (int depth = shared; depth < path.length(); depth++) {
            byte[] name = names[path.getLabelId(depth)];
            frameEnds[depth + 1] = frameEnds[depth] + name.length;
            if (line.length < frameEnds[depth + 1]) {
                line = Arrays.copyOf(line, 2 * frameEnds[depth + 1]);
            }
            System.arraycopy(name, 0, line, frameEnds[depth], name.length);
        }
    }

    private String formatWeight(double weight) {
        if (!isSampled) {
            return Long.toString(rounder.round(weight));
        }
        if (weight == Math.rint(weight)) {
            return Long.toString((long) weight);
        }
        return BigDecimal.valueOf(Math.round(weight * SCALE), DECIMALS)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** Returns the escaped frame name with a leading separator. */
    private static String escapeFrame(String name) {
        return ";" + RESERVED.matcher(name).replaceAll("_");
    }

    private static byte[] encode(String text) {
        return text.getBytes(UTF_8);
    }
}
