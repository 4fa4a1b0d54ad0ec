package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatValue;

import dev.holdup.analyzer.breakdown.SummaryRow;
import dev.holdup.analyzer.model.Measure;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of a table with rows of type {@code R}, in text, Markdown and the page. */
public record Column<R>(String title, String description, boolean isNumeric, Function<R, Cell> cell) {

    public static <R> Column<R> ofNumber(
            String title, String description, ToDoubleFunction<R> value, DoubleFunction<String> format) {
        return new Column<>(title, description, true, row -> Cell.of(value.applyAsDouble(row), format));
    }

    public static <R> Column<R> ofText(String title, Function<R, @Nullable String> text) {
        return new Column<>(title, "", false, row -> Cell.ofText(text.apply(row)));
    }

    public static <R extends SummaryRow> Column<R> of(Measure measure) {
        return new Column<>(
                measure.label(),
                measure.description(),
                true,
                row -> Cell.of(
                        row.summary().get(measure),
                        value -> (row.isImprecise(measure) ? "~" : "") + formatValue(measure, value)));
    }

    /** Drops the columns that none of the {@code rows} measures. The first column, which ranks them, always stays. */
    public static <R> List<Column<R>> selectMeasured(List<Column<R>> columns, List<R> rows) {
        Stream<Column<R>> measured = columns.stream()
                .skip(1)
                .filter(column -> rows.stream().map(column.cell).anyMatch(cell -> !cell.equals(Cell.UNMEASURED)));
        return Stream.concat(columns.stream().limit(1), measured).toList();
    }
}
