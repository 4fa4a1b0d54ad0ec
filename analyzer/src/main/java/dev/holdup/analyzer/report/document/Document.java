package dev.holdup.analyzer.report.document;

import java.io.IOException;
import java.util.List;

/** A human-readable result, rendered as text or Markdown. Blocks are separated by a blank line. */
public interface Document {
    static Document text(Appendable out, Screen screen) {
        return new TextDocument(out, screen);
    }

    static Document markdown(Appendable out) {
        return new MarkdownDocument(out);
    }

    default void writeParagraph(String text) throws IOException {
        writeParagraph(Tone.PLAIN, List.of(text));
    }

    /** Each of the {@code sentences} starts a new line. */
    void writeParagraph(Tone tone, List<String> sentences) throws IOException;

    /** Writes nothing for a table without rows. */
    void writeTable(Table table) throws IOException;

    /** Writes lines whose spacing is significant, such as a tree. */
    void writePreformatted(List<String> lines) throws IOException;
}
