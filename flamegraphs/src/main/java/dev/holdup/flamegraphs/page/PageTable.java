package dev.holdup.flamegraphs.page;

import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.report.Cell;
import dev.holdup.analyzer.report.Column;
import dev.holdup.analyzer.report.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table that the page displays and sorts. The first of the {@code columns} heads the names. */
record PageTable(List<Heading> columns, List<Row> rows, int omitted) {
    record Heading(String title, String help) {}

    record Row(Name name, List<Cell> cells) {}

    /**
     * The first cell of a row.
     *
     * @param method the search term for the graphs
     * @param aside a remark that a narrow page omits
     * @param share the length of the row's bar, from 0 to 1
     */
    record Name(
            String text,
            @Nullable String method,
            String note,
            String aside,
            @Nullable Double share) {
        static Name ofSite(String text, @Nullable Frame callSite, String note, double share) {
            return new Name(text, callSite == null ? null : callSite.method(), note, "", Cell.toFinite(share));
        }

        static Name ofLock(LockRow row, double share) {
            return new Name(
                    row.lock().name(),
                    null,
                    Labels.describeLock(row),
                    Labels.describeMainHolder(row),
                    Cell.toFinite(share));
        }
    }

    /** Shows the first {@code maxRows} of {@code allRows}, in the {@code columns} that they measure. */
    static <R> PageTable of(
            String nameTitle, List<R> allRows, int maxRows, List<Column<R>> columns, Function<R, Name> name) {
        List<R> shown = allRows.stream().limit(maxRows).toList();
        List<Column<R>> measured = Column.selectMeasured(columns, shown);
        List<Heading> headings = new ArrayList<>(List.of(new Heading(nameTitle, "")));
        measured.forEach(column -> headings.add(new Heading(column.title(), column.description())));
        List<Row> rows = shown.stream()
                .map(row -> new Row(
                        name.apply(row),
                        measured.stream()
                                .map(column -> column.cell().apply(row))
                                .toList()))
                .toList();
        return new PageTable(headings, rows, allRows.size() - rows.size());
    }
}
