package dev.holdup.analyzer.report.document;

import java.util.ArrayList;
import java.util.List;

/** Rows of unescaped text. A narrow terminal drops columns from the right, so the least important go last. */
public final class Table {
    private final List<Heading> headings;
    private final List<Row> rows = new ArrayList<>();

    /** The title and alignment of a column. */
    public record Heading(String title, boolean alignRight) {
        public static Heading left(String title) {
            return new Heading(title, false);
        }

        public static Heading right(String title) {
            return new Heading(title, true);
        }
    }

    record Row(Tone tone, List<String> cells, String note) {}

    public Table(List<Heading> headings) {
        this.headings = List.copyOf(headings);
    }

    public void addRow(List<String> cells) {
        addRow(Tone.PLAIN, cells, "");
    }

    /** There may be fewer {@code cells} than columns. The {@code note} follows the last cell, and has no width limit. */
    public void addRow(Tone tone, List<String> cells, String note) {
        rows.add(new Row(tone, List.copyOf(cells), note));
    }

    List<Heading> headings() {
        return headings;
    }

    List<Row> rows() {
        return rows;
    }
}
