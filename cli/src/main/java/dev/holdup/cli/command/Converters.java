package dev.holdup.cli.command;

import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.options.ReadOptions.LockName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** How the values of options are written, for every command. */
public final class Converters {
    private static final Pattern DURATION = Pattern.compile("(\\d+(?:\\.\\d+)?)(ns|us|ms|s|m|min|h|)");
    private static final Pattern LOCK_NAME = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?=(.+)");
    private static final Map<String, Long> NANOS_OF_UNIT = Map.of(
            "ns", 1L,
            "us", 1_000L,
            "ms", 1_000_000L,
            "m", 60_000_000_000L,
            "min", 60_000_000_000L,
            "h", 3_600_000_000_000L);
    private static final long NANOS_OF_SECOND = 1_000_000_000L;

    /** Keeps sums of durations and timestamps within a long. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Converters() {}

    /** Applies to the subcommands that have been added so far. */
    public static void register(CommandLine commandLine) {
        commandLine.registerConverter(Duration.class, Converters::duration);
        commandLine.registerConverter(TimeBound.class, Converters::moment);
        commandLine.registerConverter(Pattern.class, Converters::pattern);
        commandLine.registerConverter(LockName.class, Converters::lockName);
    }

    /** Such as {@code 30s}, {@code 1.5m} or {@code 200ms}. A bare number is seconds. */
    static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new TypeConversionException("'" + text + "' is not a duration such as 500ms, 30s or 2m");
        }
        BigDecimal nanos = new BigDecimal(parts.group(1))
                .multiply(BigDecimal.valueOf(NANOS_OF_UNIT.getOrDefault(parts.group(2), NANOS_OF_SECOND)));
        if (nanos.doubleValue() > (double) LONGEST.toNanos()) {
            throw new TypeConversionException("'" + text + "' is longer than 100 years");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    /** A time of day needs its offset, so that the result does not depend on this machine's time zone. */
    static TimeBound moment(String text) {
        if (DURATION.matcher(text).matches()) {
            return new TimeBound.AfterStart(duration(text));
        } else if (text.startsWith("-")) {
            return new TimeBound.BeforeEnd(duration(text.substring(1)));
        }
        try {
            return new TimeBound.At(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw new TypeConversionException(
                    "'" + text + "' is not a time. Write 30s from the start, -5s from the end,"
                            + " or an ISO time with its offset, such as 2026-05-01T12:00:00Z");
        }
    }

    /** Reads {@code 10%} or {@code 10} as 0.1. */
    public static final class Percent implements CommandLine.ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            if (!text.matches("\\d+(\\.\\d+)?%?")) {
                throw new TypeConversionException("'" + text + "' is not a percentage such as 10%");
            }
            return Double.parseDouble(text.replace("%", "")) / 100;
        }
    }

    static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new TypeConversionException("'" + text + "' is not a regular expression (" + e.getDescription()
                    + "). Put a backslash before a character that is meant literally");
        }
    }

    static LockName lockName(String text) {
        Matcher parts = LOCK_NAME.matcher(text);
        if (parts.matches()) {
            int first = Integer.parseInt(parts.group(1));
            int last = parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
            if (first <= last) {
                return new LockName(first, last, parts.group(3));
            }
        }
        throw new TypeConversionException(
                "'" + text + "' is not a number or a rising range with a name, such as 65-80=PredicateLockMgr");
    }
}
