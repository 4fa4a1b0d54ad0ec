package dev.holdup.analyzer.reader.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.reader.AggregatedInput;
import dev.holdup.analyzer.reader.AggregatedInput.Dataset;
import dev.holdup.analyzer.reader.InputSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * Detects the format of a text input and runs its parser.
 *
 * <p>A format that fills its file is detected from the {@link TextHead}, in {@link #parse}. A format whose records may
 * be anywhere in a log is a {@link LogParser}, listed in {@link #parseLog}.
 */
public final class TextReader {
    private static final byte[] UTF_16LE_BOM = {(byte) 0xff, (byte) 0xfe};
    private static final byte[] UTF_16BE_BOM = {(byte) 0xfe, (byte) 0xff};

    private static final Pattern PERF_REPORT = Pattern.compile(
            "(?m)^#? *+(?:Overhead|Children) ++(?:Self|Command|Samples|Shared|Symbol)|\\d% .{0,200}? \\[[.k]] \\S");

    private final String fileName;
    private final Filter filter;
    private final List<Warning> warnings = new ArrayList<>();

    private TextReader(String fileName, Filter filter) {
        this.fileName = fileName;
        this.filter = filter;
    }

    /**
     * Reads a text format, or perf.data as the text that perf converts it to. Only the time range of {@code filter}
     * applies.
     *
     * @return empty if {@code source} has another format. It may have been consumed by then, so try this reader last.
     * @throws InputException if {@code source} has one of these formats but is malformed
     */
    public static Optional<AggregatedInput> read(InputSource source, Filter filter) throws IOException {
        TextReader reader = new TextReader(source.name(), filter);
        List<Dataset> datasets = PerfDataConverter.matches(source)
                ? PerfDataConverter.convert(source, reader::readText, reader.warnings)
                : reader.readText(source);
        return datasets.isEmpty() ? Optional.empty() : Optional.of(new AggregatedInput(datasets, reader.warnings));
    }

    private List<Dataset> readText(InputSource source) throws IOException {
        byte[] headBytes = source.head();
        boolean headTruncated = headBytes.length == InputSource.HEAD_BYTES;
        InputStream stream = source.openStream();
        // Windows PowerShell redirects output as UTF-16.
        if (source.startsWith(UTF_16LE_BOM) || source.startsWith(UTF_16BE_BOM)) {
            headBytes = new String(headBytes, UTF_16).getBytes(UTF_8);
            stream = ReaderInputStream.builder()
                    .setReader(new InputStreamReader(stream, UTF_16))
                    .setCharset(UTF_8)
                    .get();
        }
        return isBinary(headBytes) ? List.of() : parse(TextHead.of(fileName, headBytes, headTruncated), stream);
    }

    private List<Dataset> parse(TextHead head, InputStream stream) throws IOException {
        if (PerfScriptParser.matches(head)) {
            return List.of(new PerfScriptParser(head, stream, filter, warnings).parse());
        }
        if (filter.hasTimeRange()) {
            warnings.add(new FilterWarning.NoTimestamps(fileName));
        }
        if (head.contains(LwLockStatsParser.SIGNATURE) || head.contains(PgbenchParser.SIGNATURE)) {
            return parseLog(stream);
        }
        if (head.contains(PERF_REPORT)) {
            throw new InputException(fileName + " is the output of perf report, which does not contain the samples."
                    + " Pass perf.data itself, or the output of 'perf script -i perf.data'.");
        }
        if (CollapsedParser.matches(head)) {
            return List.of(new CollapsedParser(head, stream, warnings).parse());
        }
        return parseLog(stream);
    }

    private List<Dataset> parseLog(InputStream stream) throws IOException {
        List<LogParser> parsers =
                List.of(new LwLockStatsParser(fileName, warnings), new PgbenchParser(fileName, warnings));
        for (LineReader lines = new LineReader(fileName, stream, false); lines.next(); ) {
            String line = lines.text();
            for (LogParser parser : parsers) {
                parser.parseLine(line, lines.number());
            }
        }
        return parsers.stream().flatMap(parser -> parser.finish().stream()).toList();
    }

    /** One in nine random bytes is a control character, and more in most binary formats. Text has almost none. */
    private static boolean isBinary(byte[] head) {
        int controlCount = 0;
        for (byte b : head) {
            controlCount += b >= 0 && b < ' ' && "\t\n\r\033".indexOf(b) < 0 ? 1 : 0;
        }
        return controlCount > 2 + head.length / 20;
    }
}
