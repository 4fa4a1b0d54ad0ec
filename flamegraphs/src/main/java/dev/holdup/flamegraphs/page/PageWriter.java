package dev.holdup.flamegraphs.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.report.data.Json;
import dev.holdup.flamegraphs.tree.GraphType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** Writes one self-contained HTML file, which opens from disk and needs no network. The stream is left open. */
public final class PageWriter {
    private static final String DATA_PLACEHOLDER = "{{data}}";

    private PageWriter() {}

    /** Writes the page of a profile. It opens at {@code first}, or else at the best available graph. */
    public static void write(Breakdown breakdown, @Nullable GraphType first, OutputStream out) throws IOException {
        fillTemplate(ProfilePage.of(breakdown, first), out);
    }

    /** Writes the page of a comparison or sweep. It has flame graphs if the comparisons have stacks. */
    public static void write(Sweep sweep, OutputStream out) throws IOException {
        fillTemplate(ComparisonPage.of(sweep), out);
    }

    private static void fillTemplate(Record data, OutputStream out) throws IOException {
        String template;
        try (InputStream in =
                requireNonNull(PageWriter.class.getResourceAsStream("page.html"), "page.html was not built")) {
            template = new String(in.readAllBytes(), UTF_8);
        }
        int offset = template.indexOf(DATA_PLACEHOLDER);
        Writer writer = new OutputStreamWriter(out, UTF_8);
        writer.write(template, 0, offset);
        Json.writeForScript(writer, data);
        writer.append(template.substring(offset + DATA_PLACEHOLDER.length())).flush();
    }
}
