package dev.holdup.analyzer.report.document;

import dev.holdup.analyzer.report.document.Table.Heading;
import dev.holdup.analyzer.report.document.Table.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Renders a document as GitHub Flavored Markdown, for a pull request or an issue. */
final class MarkdownDocument implements Document {
    /** Markup, and what GitHub turns into links, mentions and formulas. An underscore within a word is not markup. */
    private static final Pattern MARKUP = Pattern.compile(
            "[\\\\`*\\[\\]|~$#@]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])|:(?=//)|(?<=www)\\.", Pattern.CASE_INSENSITIVE);

    /** A prefix that would start a list, a rule or a heading. */
    private static final Pattern BLOCK_START = Pattern.compile("^(\\d*)([-+=]|[.)](?= |$))");

    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private final Appendable out;
    private boolean started;

    MarkdownDocument(Appendable out) {
        this.out = out;
    }

    @Override
    public void writeParagraph(Tone tone, List<String> sentences) throws IOException {
        startBlock();
        for (String sentence : sentences) {
            String text = BLOCK_START.matcher(escape(sentence.strip())).replaceFirst("$1\\\\$2");
            out.append(tone == Tone.BAD ? "**" + text + "**" : text).append('\n');
        }
    }

    @Override
    public void writePreformatted(List<String> lines) throws IOException {
        startBlock();
        String text = String.join("\n", lines.stream().map(PlainText::escape).toList());
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .mapToInt(String::length)
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longest + 1));
        out.append(fence + "text\n" + text + "\n" + fence + "\n");
    }

    @Override
    public void writeTable(Table table) throws IOException {
        if (table.rows().isEmpty()) {
            return;
        }
        startBlock();
        List<Heading> columns = new ArrayList<>(table.headings());
        boolean hasNotes = table.rows().stream().anyMatch(row -> !row.note().isEmpty());
        if (hasNotes) {
            columns.add(Heading.left("NOTE"));
        }
        writeRow(columns.stream().map(column -> escape(column.title())).toList());
        writeRow(columns.stream()
                .map(column -> column.alignRight() ? "--:" : ":--")
                .toList());
        for (Row row : table.rows()) {
            List<String> cells = new ArrayList<>();
            for (int i = 0; i < table.headings().size(); i++) {
                String cell = i < row.cells().size() ? row.cells().get(i) : "";
                cells.add((cell.startsWith(" ") ? "&emsp;" : "") + escape(cell.strip()));
            }
            if (hasNotes) {
                cells.add(escape(row.note()));
            }
            writeRow(cells);
        }
    }

    private static String escape(String text) {
        return MARKUP.matcher(PlainText.escape(text))
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    private void writeRow(List<String> cells) throws IOException {
        out.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    private void startBlock() throws IOException {
        out.append(started ? "\n" : "");
        started = true;
    }
}
