package dev.holdup.analyzer.report.data;

import dev.holdup.analyzer.report.document.PlainText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes RFC 4180 rows in which no cell is a spreadsheet formula. */
final class CsvWriter {
    private static final String FORMULA_PREFIXES = "=+-@";

    private final List<String> header;
    private final CSVPrinter printer;

    CsvWriter(Appendable out, List<String> header) throws IOException {
        this.header = header;
        printer = new CSVPrinter(
                out, CSVFormat.RFC4180.builder().setRecordSeparator('\n').get());
        printer.printRecord(header);
    }

    /** Writes the members of {@code row} that the header names. A null or missing member gives an empty cell. */
    void writeRow(JsonObject row) throws IOException {
        for (String name : header) {
            printer.print(
                    switch (row.get(name)) {
                        case null -> null;
                        case Number number ->
                            new BigDecimal(number.toString())
                                    .stripTrailingZeros()
                                    .toPlainString();
                        case Object text -> escape(text.toString());
                    });
        }
        printer.println();
    }

    /** A leading apostrophe makes a spreadsheet treat the cell as text. */
    private static String escape(String cell) {
        String text = PlainText.escape(cell);
        boolean isFormula =
                !text.isBlank() && FORMULA_PREFIXES.indexOf(text.strip().charAt(0)) >= 0;
        return isFormula ? "'" + text : text;
    }
}
