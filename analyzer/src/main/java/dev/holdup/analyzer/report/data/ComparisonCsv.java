package dev.holdup.analyzer.report.data;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.Comparison;
import dev.holdup.analyzer.compare.Quantity;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.report.ComparisonLabels;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A CSV row for each change of each comparison. The first column names the kind of row. */
public final class ComparisonCsv {
    private static final String HEADER =
            "row,method,lock,base,patched,change,low,high,p,verdict,unit,measure,baseVariant,patchedVariant,threads,settings"
                    + ",filters";

    private ComparisonCsv() {}

    public static void write(Sweep sweep, Writer out) throws IOException {
        CsvWriter csv = new CsvWriter(out, List.of(HEADER.split(",", -1)));
        for (Sweep.Point point : sweep.points()) {
            Comparison comparison = point.comparison();
            JsonObject context = new JsonObject()
                    .add("filters", comparison.filters())
                    .add("measure", comparison.measure())
                    .add("baseVariant", comparison.base().name())
                    .add("patchedVariant", comparison.patched().name())
                    .add("threads", point.conditions().threads())
                    .add(
                            "settings",
                            ComparisonLabels.formatSettings(point.conditions().settings()));
            for (Map.Entry<String, List<JsonObject>> kind :
                    groupRowsByKind(comparison).entrySet()) {
                for (JsonObject row : kind.getValue()) {
                    csv.writeRow(row.add("row", kind.getKey()).addAll(context));
                }
            }
        }
    }

    private static Map<String, List<JsonObject>> groupRowsByKind(Comparison comparison) {
        Map<String, List<JsonObject>> rows = new LinkedHashMap<>();
        rows.put("throughput", toRows(comparison.throughput()));
        rows.put("unrecorded", toRows(comparison.unrecorded()));
        rows.put("wait", toRows(comparison.waiting()));
        rows.put("total", comparison.measure() == Quantity.WAIT ? List.of() : toRows(comparison.total()));
        rows.put("tail", toRows(comparison.tail()));
        rows.put("site", ComparisonJson.toObjects(comparison.sites()));
        rows.put("holder", ComparisonJson.toObjects(comparison.holders()));
        rows.put("otherWait", ComparisonJson.toObjects(comparison.otherWaits()));
        rows.put("share", ComparisonJson.toObjects(comparison.shares()));
        return rows;
    }

    private static List<JsonObject> toRows(@Nullable Change change) {
        return change == null ? List.of() : List.of(ComparisonJson.toObject(change));
    }
}
