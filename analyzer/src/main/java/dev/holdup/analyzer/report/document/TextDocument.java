package dev.holdup.analyzer.report.document;

import dev.holdup.analyzer.report.document.Table.Heading;
import dev.holdup.analyzer.report.document.Table.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Renders a document as plain text. Names are never truncated: one that is too long gets its own line. */
final class TextDocument implements Document {
    private static final int COLUMN_GAP = 2;

    /** Keeps one long C++ name from pushing the numbers of every row off the screen. */
    private static final int MAX_COLUMN_WIDTH = 68;

    /** On a narrow screen, name columns shrink to this width before columns are dropped. */
    private static final int MIN_NAME_WIDTH = 36;

    private static final int MIN_COLUMN_COUNT = 3;
    private static final int NOTE_INDENT = 14;

    private final Appendable out;
    private final Screen screen;
    private boolean started;

    TextDocument(Appendable out, Screen screen) {
        this.out = out;
        this.screen = screen;
    }

    @Override
    public void writeParagraph(Tone tone, List<String> sentences) throws IOException {
        startBlock();
        for (String sentence : sentences) {
            for (String line : wrapWords(PlainText.escape(sentence), screen.columns())) {
                writeLine(tone, line);
            }
        }
    }

    @Override
    public void writePreformatted(List<String> lines) throws IOException {
        startBlock();
        for (String line : lines) {
            writeLine(Tone.PLAIN, PlainText.escape(line));
        }
    }

    @Override
    public void writeTable(Table table) throws IOException {
        if (table.rows().isEmpty()) {
            return;
        }
        startBlock();
        List<Row> rows = new ArrayList<>();
        rows.add(new Row(
                Tone.FAINT, table.headings().stream().map(Heading::title).toList(), ""));
        for (Row row : table.rows()) {
            rows.add(new Row(
                    row.tone(), row.cells().stream().map(PlainText::escape).toList(), PlainText.escape(row.note())));
        }
        int[] widths =
                fitWidths(table.headings(), measureWidths(table.headings().size(), rows));
        for (Row row : rows) {
            writeRow(table.headings(), widths, row);
        }
    }

    private static int[] measureWidths(int columns, List<Row> rows) {
        int[] widths = new int[columns];
        for (Row row : rows) {
            for (int i = 0; i < row.cells().size(); i++) {
                int width = PlainText.getWidth(row.cells().get(i));
                widths[i] = Math.max(widths[i], width <= MAX_COLUMN_WIDTH ? width : MIN_NAME_WIDTH);
            }
        }
        return widths;
    }

    /** Returns the widths of the leading columns that fit on the screen. */
    private int[] fitWidths(List<Heading> columns, int[] preferredWidths) {
        for (int count = preferredWidths.length; ; count--) {
            int[] widths = Arrays.copyOf(preferredWidths, count);
            int excess = Arrays.stream(widths).sum() + COLUMN_GAP * (count - 1) - screen.columns();
            for (int i = count - 1; i >= 0 && excess > 0; i--) {
                int minWidth =
                        count <= MIN_COLUMN_COUNT ? columns.get(i).title().length() : MIN_NAME_WIDTH;
                int reduction = columns.get(i).alignRight() ? 0 : Math.max(0, Math.min(excess, widths[i] - minWidth));
                widths[i] -= reduction;
                excess -= reduction;
            }
            if (excess <= 0 || count <= MIN_COLUMN_COUNT) {
                return widths;
            }
        }
    }

    private void writeRow(List<Heading> columns, int[] widths, Row row) throws IOException {
        StringBuilder line = new StringBuilder();
        int end = 0;
        for (int i = 0; i < Math.min(widths.length, row.cells().size()); i++) {
            String cell = row.cells().get(i);
            int padding = widths[i] - PlainText.getWidth(cell);
            end += widths[i] + COLUMN_GAP;
            if (padding < 0 && i < columns.size() - 1) {
                writeLine(row.tone(), line.append(cell).toString());
                line = new StringBuilder(" ".repeat(end));
            } else if (columns.get(i).alignRight()) {
                line.append(" ".repeat(padding)).append(cell).append(" ".repeat(COLUMN_GAP));
            } else {
                line.append(cell).append(" ".repeat(Math.max(0, padding) + COLUMN_GAP));
            }
        }
        boolean noteFits = end + PlainText.getWidth(row.note()) <= screen.columns();
        String remainder = line + (noteFits ? row.note() : "");
        if (!remainder.isBlank()) {
            writeLine(row.tone(), remainder);
        }
        if (!noteFits && !row.note().isEmpty()) {
            for (String part : wrapWords(row.note(), screen.columns() - NOTE_INDENT)) {
                writeLine(row.tone(), " ".repeat(NOTE_INDENT) + part);
            }
        }
    }

    private static List<String> wrapWords(String text, int columns) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        while (text.length() - start > columns) {
            int space = text.lastIndexOf(' ', start + columns);
            space = space > start ? space : text.indexOf(' ', start + 1);
            if (space < 0) {
                break;
            }
            lines.add(text.substring(start, space));
            start = space + 1;
        }
        lines.add(text.substring(start));
        return lines;
    }

    private void writeLine(Tone tone, String text) throws IOException {
        out.append(screen.colorize(tone, text.stripTrailing())).append('\n');
    }

    private void startBlock() throws IOException {
        out.append(started ? "\n" : "");
        started = true;
    }
}
