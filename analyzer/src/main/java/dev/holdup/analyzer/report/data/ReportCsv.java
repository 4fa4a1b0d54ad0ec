package dev.holdup.analyzer.report.data;

import dev.holdup.analyzer.report.Report;
import java.io.IOException;
import java.io.Writer;

/** The rows of one view as CSV, with the field names of JSON. */
public final class ReportCsv {
    private ReportCsv() {}

    public static void write(Report report, Writer out) throws IOException {
        ReportFields.ViewData view = ReportFields.getViewData(report);
        CsvWriter csv = new CsvWriter(out, view.fieldNames());
        for (JsonObject row : view.rows()) {
            csv.writeRow(row);
        }
    }
}
