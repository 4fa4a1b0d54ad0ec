package dev.holdup.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.options.ReadOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the throughput or latency that a program printed. */
final class ScoreParser {
    /** What every sample prints. */
    static final Pattern SAMPLE_METRIC = Pattern.compile("^ops/s (\\d+)$");

    /** A number that has different values in the two notations. It ends the bench, since skipping runs would bias it. */
    static final class AmbiguousNumberException extends IOException {
        private static final long serialVersionUID = 1;

        AmbiguousNumberException(String message) {
            super(message);
        }
    }

    private ScoreParser() {}

    /** The last match in standard output, else in standard error: its first group, or all of it if it has none. */
    static double parseMetric(Pattern metric, @Nullable DecimalSeparator separator, Path out, Path err)
            throws IOException {
        String text = findLastMatch(metric, out);
        text = text == null ? findLastMatch(metric, err) : text;
        if (text == null) {
            throw new IOException("no line of its output matches '" + metric + "'");
        }
        return parseNumber(text, separator);
    }

    /** Without a {@code separator}, {@code text} must have the same value in every notation that accepts it. */
    private static double parseNumber(String text, @Nullable DecimalSeparator separator) throws IOException {
        List<Double> values = (separator == null ? Stream.of(DecimalSeparator.values()) : Stream.of(separator))
                .flatMap(notation -> notation.parse(text).stream())
                .distinct()
                .toList();
        if (values.isEmpty()) {
            throw new IOException("--metric matched '" + text + "', which is not a non-negative number such as 1234.5."
                    + " Put a group around the number alone");
        } else if (values.size() > 1) {
            throw new AmbiguousNumberException(
                    "--metric matched '" + text + "', which is ambiguous: its separator may"
                            + " start a fraction or group thousands. Add --decimal-separator point or --decimal-separator comma");
        }
        return values.getFirst();
    }

    /** Null unless the output holds pgbench's report. */
    static @Nullable Double parsePgbench(Path out) {
        try {
            return ProfileLoader.loadIfKnown(out.toString(), ReadOptions.DEFAULT)
                    .filter(log -> log.inputs().stream().anyMatch(input -> input.format() == Input.Format.PGBENCH))
                    .map(log -> log.statistics().throughput())
                    .orElse(null);
        } catch (InputException looksLikeAnotherFormat) {
            return null;
        }
    }

    static @Nullable String findLastMatch(Pattern pattern, Path file) throws IOException {
        String last = null;
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                for (Matcher match = pattern.matcher(line); match.find(); ) {
                    String found = match.group(Math.min(1, match.groupCount()));
                    last = found == null || found.isBlank() ? last : found.strip();
                }
            }
        }
        return last;
    }
}
