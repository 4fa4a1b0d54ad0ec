package dev.holdup.analyzer.report.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.analyzer.report.document.Table;
import dev.holdup.analyzer.report.document.Tone;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.jr.ob.JSON;

class EscapingTest {
    private static final String CONTROLS = "a\033[2Jb\u009b31m\r\n\u202ec";

    @Test
    void aTerminalGetsNoControlCharacters() throws IOException {
        StringWriter out = new StringWriter();
        Document text = Document.text(out, Screen.NONE);
        text.writeParagraph(CONTROLS);
        text.writePreformatted(List.of(CONTROLS));
        text.writeTable(createTable(CONTROLS));

        assertThat(out.toString()).matches("[ -~\n]*").contains("a\\u001b[2Jb").hasLineCount(6);
    }

    @Test
    void jsonIsAsciiAndLosesNothing() throws IOException {
        StringWriter out = new StringWriter();
        Json.write(out, CONTROLS);

        assertThat(out.toString()).matches("[ -~]*\n");
        assertThat(JSON.std.anyFrom(out.toString())).isEqualTo(CONTROLS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "@SUM(A1)", "  =1", "\t=1", "\r=1"})
    void noCsvCellIsAFormula(String name) throws IOException {
        StringWriter out = new StringWriter();
        new CsvWriter(out, List.of("a")).writeRow(new JsonObject().add("a", name));

        assertThat(out.toString()).matches("a\n\"?['\\\\].*\n");
    }

    @Test
    void csvNumbersStayNumbersAndUnmeasuredOnesAreEmpty() throws IOException {
        StringWriter out = new StringWriter();
        new CsvWriter(out, List.of("a", "b", "c", "d", "e", "f"))
                .writeRow(new JsonObject()
                        .add("a", "x")
                        .add("b", -0.62)
                        .add("c", 2.41e10)
                        .add("d", Double.NaN)
                        .add("f", 0.0));

        assertThat(out.toString()).isEqualTo("a,b,c,d,e,f\nx,-0.62,24100000000,,,0\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "<img>&lt; &lt;img&gt;&amp;lt;",
                "[a](http://b) \\[a\\](http\\://b)",
                "a|b`c`*d* a\\|b\\`c\\`\\*d\\*",
                "__init__ \\_\\_init\\_\\_",
                "s_lock s_lock",
                "A$B$C@team A\\$B\\$C\\@team"
            })
    void markdownCellsHoldNoMarkup(String name, String escaped) throws IOException {
        StringWriter out = new StringWriter();
        Document.markdown(out).writeTable(createTable(name));

        assertThat(out.toString()).endsWith("| " + escaped + " | " + escaped + " |\n");
    }

    @Test
    void aNameCannotEndAMarkdownFenceOrStartAList() throws IOException {
        StringWriter out = new StringWriter();
        Document markdown = Document.markdown(out);
        markdown.writePreformatted(List.of("```"));
        markdown.writeParagraph("1. a");
        markdown.writeParagraph("1.5 s");

        assertThat(out.toString()).isEqualTo("````text\n```\n````\n\n1\\. a\n\n1.5 s\n");
    }

    @Test
    void aVeryLongNameIsKeptWholeAndDoesNotWidenOtherRows() throws IOException {
        Table table = new Table(List.of(Table.Heading.left("NAME"), Table.Heading.right("N")));
        table.addRow(List.of("x".repeat(500), "1"));
        table.addRow(List.of("short", "2"));
        StringWriter out = new StringWriter();
        Document.text(out, Screen.NONE).writeTable(table);

        assertThat(out.toString().lines().map(String::length)).containsExactly(39, 500, 39, 39);
    }

    private static Table createTable(String name) {
        Table table = new Table(List.of(Table.Heading.left("NAME")));
        table.addRow(Tone.PLAIN, List.of(name), name);
        return table;
    }
}
