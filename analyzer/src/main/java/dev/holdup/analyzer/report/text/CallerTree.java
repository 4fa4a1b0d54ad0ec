package dev.holdup.analyzer.report.text;

import static dev.holdup.analyzer.report.Formats.formatPercent;
import static dev.holdup.analyzer.report.Formats.formatValue;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.CallerRow;
import dev.holdup.analyzer.report.Labels;
import java.util.ArrayList;
import java.util.List;

/** Draws the caller tree. As in {@code perf report}, a chain of only callers is drawn without branches. */
final class CallerTree {
    /** The outer frames of a longer chain are usually a framework's, and are only counted. */
    private static final int MAX_CHAIN_LENGTH = 8;

    private CallerTree() {}

    static List<String> formatLines(Breakdown breakdown, List<CallerRow> rows) {
        List<String> lines = new ArrayList<>();
        // For each depth, the prefix of the callers of its latest row.
        List<String> prefixes = new ArrayList<>();
        int chainLength = 0;
        for (int i = 0; i < rows.size(); i++) {
            CallerRow row = rows.get(i);
            boolean isRoot = row.depth() == 0;
            String prefix = isRoot ? "" : prefixes.get(row.depth() - 1);
            prefixes.subList(row.depth(), prefixes.size()).clear();
            chainLength = isInChain(rows, i) ? chainLength + 1 : 0;
            if (chainLength > 0) {
                prefixes.add(prefix);
                boolean endsChain = !isInChain(rows, i + 1);
                if (chainLength < MAX_CHAIN_LENGTH || (chainLength == MAX_CHAIN_LENGTH && endsChain)) {
                    lines.add(formatLine("", "", prefix + Labels.formatCaller(row)));
                } else if (endsChain) {
                    lines.add(
                            formatLine("", "", prefix + "(" + (chainLength - MAX_CHAIN_LENGTH + 1) + " more frames)"));
                }
                continue;
            }
            if (isRoot && !lines.isEmpty()) {
                lines.add("");
            }
            prefixes.add(isRoot ? "" : prefix + (row.isLastCaller() ? "   " : "│  "));
            lines.add(formatLine(
                    formatPercent(breakdown.getShare(row)),
                    formatValue(breakdown.basis().measure(), row.weight()),
                    (isRoot ? "" : prefix + (row.isLastCaller() ? "└─ " : "├─ ")) + Labels.formatCaller(row)));
        }
        return lines;
    }

    private static String formatLine(String share, String value, String label) {
        return "%6s  %9s  %s".formatted(share, value, label);
    }

    private static boolean isInChain(List<CallerRow> rows, int index) {
        return index < rows.size()
                && rows.get(index).isOnlyCaller()
                && rows.get(index).depth() > 1;
    }
}
