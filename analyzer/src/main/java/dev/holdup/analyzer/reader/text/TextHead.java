package dev.holdup.analyzer.reader.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The first lines of a text input, normalized by {@link LineReader}, for format detection.
 *
 * @param text the lines, joined by line feeds
 * @param dataLines the lines that are neither blank nor comments
 * @param hasLogPrefixes whether a logger or mail client added a prefix to any line
 * @param isFirstLineTruncated whether the first line is longer than the head
 */
record TextHead(
        String fileName, String text, List<String> dataLines, boolean hasLogPrefixes, boolean isFirstLineTruncated) {
    /** {@code truncated} is whether the input continues after {@code bytes}. */
    static TextHead of(String fileName, byte[] bytes, boolean truncated) throws IOException {
        List<String> lines = readLines(fileName, bytes, false);
        boolean hasLogPrefixes = lines.stream().anyMatch(LineReader::hasPrefix);
        if (hasLogPrefixes) {
            lines = readLines(fileName, bytes, true);
        }
        boolean isFirstLineTruncated = truncated && lines.size() == 1;
        if (truncated && lines.size() > 1) {
            lines.removeLast();
        }
        List<String> dataLines = lines.stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        return new TextHead(fileName, String.join("\n", lines), dataLines, hasLogPrefixes, isFirstLineTruncated);
    }

    private static List<String> readLines(String fileName, byte[] bytes, boolean stripLogPrefixes) throws IOException {
        List<String> lines = new ArrayList<>();
        LineReader reader = new LineReader(fileName, new ByteArrayInputStream(bytes), stripLogPrefixes);
        while (reader.next()) {
            lines.add(reader.text());
        }
        return lines;
    }

    boolean contains(Pattern pattern) {
        return pattern.matcher(text).find();
    }

    /** Returns a reader for {@code stream}, the whole input, that normalizes lines as in this head. */
    LineReader openLines(InputStream stream) {
        return new LineReader(fileName, stream, hasLogPrefixes);
    }
}
