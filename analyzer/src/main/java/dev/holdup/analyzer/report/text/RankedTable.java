package dev.holdup.analyzer.report.text;

import static dev.holdup.analyzer.report.Formats.formatCount;

import dev.holdup.analyzer.report.Column;
import dev.holdup.analyzer.report.Report;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Table;
import dev.holdup.analyzer.report.document.Table.Heading;
import dev.holdup.analyzer.report.document.Tone;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The top rows of a ranked list, as a table with a rank, a name and the measured columns. */
final class RankedTable<R> {
    private final List<R> rows;
    private final int totalCount;
    private final List<Column<R>> columns;
    private final Table table;
    private int rank;

    /** {@code columns} chooses the columns for the rows that are shown. */
    RankedTable(Report report, String nameTitle, List<R> allRows, Function<List<R>, List<Column<R>>> columns) {
        this.rows = report.limit(allRows);
        this.totalCount = allRows.size();
        this.columns = Column.selectMeasured(columns.apply(rows), rows);
        List<Heading> headings =
                new ArrayList<>(List.of(Heading.right(""), Heading.left(nameTitle.toUpperCase(Locale.ROOT))));
        this.columns.forEach(
                column -> headings.add(new Heading(column.title().toUpperCase(Locale.ROOT), column.isNumeric())));
        this.table = new Table(headings);
    }

    List<R> rows() {
        return rows;
    }

    RankedTable<R> addAll(Function<R, String> name, Function<R, String> note) {
        rows.forEach(row -> addRow(Tone.PLAIN, row, name.apply(row), note.apply(row)));
        return this;
    }

    /** Returns the rank of {@code row}, from 1. */
    int addRow(Tone tone, R row, String name, String note) {
        rank++;
        List<String> cells = new ArrayList<>(List.of(Integer.toString(rank), name));
        columns.forEach(column -> cells.add(column.cell().apply(row).text()));
        table.addRow(tone, cells, note);
        return rank;
    }

    /** Adds an indented line with {@code value} in the first column. */
    void addDetail(Tone tone, String name, String value, String note) {
        table.addRow(tone, List.of("", "  " + name, value), note);
    }

    /** Writes the table, and the number of omitted rows, each of which is a {@code noun}. */
    void writeTo(Document out, String noun) throws IOException {
        out.writeTable(table);
        if (totalCount > rows.size()) {
            String omitted = formatCount(totalCount - rows.size(), "more " + noun);
            out.writeParagraph(Tone.FAINT, List.of(omitted + ": --top " + totalCount + " lists all."));
        }
    }
}
