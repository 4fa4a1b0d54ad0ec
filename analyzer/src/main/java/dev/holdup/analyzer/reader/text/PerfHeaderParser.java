package dev.holdup.analyzer.reader.text;

import static dev.holdup.analyzer.reader.text.PerfHeader.ABSENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.analyzer.reader.WeightedStack;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses {@code command [pid/]tid [cpu] time: period event:}. Any field may be absent, and a command may contain blanks
 * and digits, so the timestamp is located first and the other fields relative to it.
 */
final class PerfHeaderParser {
    private static final int MAX_SECOND_DIGITS = 11;
    private static final int MICROSECOND_DIGITS = 6;
    private static final int NANOSECOND_DIGITS = 9;
    private static final int MAX_ADDRESS_DIGITS = 16;

    /** A later time overflows a {@code long}. perf gives summed off-CPU samples such a placeholder time. */
    private static final long MAX_SECONDS = Long.MAX_VALUE / 1_000_000_000 - 1;

    static final Pattern TIMESTAMP = Pattern.compile("(?m)(?:^|\\s)\\d{1,11}+[.,]\\d{6,9}+:(?:\\s|$)");

    private static final Pattern UNTIMED_HEADER =
            Pattern.compile("\\s*+(\\S.{0,63}?\\s++-?\\d++(?:/-?\\d++)?)(?:\\s++\\[\\d++])?"
                    + "(?:\\s++(\\d{1,18}+))?(?:\\s++([a-zA-Z]\\S*+)(?<=:)\\s*+|(?=\\s++\\p{XDigit}{1,16}+ \\S)|$)");

    /** The CPU and all after it, the privilege level, and the pid of a {@code pid/tid} pair. */
    private static final Pattern NON_THREAD_FIELDS =
            Pattern.compile("\\s\\[-?\\d++].*|(?<=\\d)\\s++[KUHGg]\\s*+$|(?<!\\S)-?\\d++/(?=-?\\d)");

    private static final Pattern BLANKS = Pattern.compile("\\s++");

    /** The core type and modifiers, which do not distinguish events. */
    private static final Pattern EVENT_QUALIFIERS =
            Pattern.compile("^cpu(?:_core|_atom)?/|[:/][ukhIGHpPSDWeb]*+:$|/?:$");

    private final LineReader lines;
    private final ParseCache<String> threadCache = new ParseCache<>();
    private final ParseCache<String> eventCache = new ParseCache<>();

    PerfHeaderParser(LineReader lines) {
        this.lines = lines;
    }

    /** Returns null unless the current line is a header with a timestamp. */
    @Nullable
    PerfHeader parseTimed() {
        byte[] bytes = lines.bytes();
        int start = lines.start();
        int end = lines.end();
        for (int colon = Bytes.indexOf(':', bytes, start, end);
                colon < end;
                colon = Bytes.indexOf(':', bytes, colon + 1, end)) {
            int point = Bytes.skipDigitsBackward(bytes, start, colon) - 1;
            int fractionDigits = colon - point - 1;
            if (fractionDigits < MICROSECOND_DIGITS || fractionDigits > NANOSECOND_DIGITS || point < start) {
                continue;
            }
            int timeStart = Bytes.skipDigitsBackward(bytes, start, point);
            if ((bytes[point] == '.' || bytes[point] == ',')
                    && timeStart < point
                    && point - timeStart <= MAX_SECOND_DIGITS
                    && (timeStart == start || Bytes.isBlank(bytes[timeStart - 1]))) {
                long seconds = Bytes.parseLong(bytes, timeStart, point);
                long nanos = Bytes.parseLong(bytes, point + 1, colon)
                        * Math.powExact(10, NANOSECOND_DIGITS - fractionDigits);
                return parsePeriodAndEvent(
                        parseThread(start, timeStart),
                        seconds > MAX_SECONDS ? ABSENT : seconds * 1_000_000_000 + nanos,
                        Bytes.skipBlanks(bytes, colon + 1, end));
            }
        }
        return null;
    }

    private PerfHeader parsePeriodAndEvent(String thread, long timeNanos, int from) {
        byte[] bytes = lines.bytes();
        int end = lines.end();
        int digitsEnd = Bytes.skipDigits(bytes, from, end);
        boolean hasNumber = digitsEnd > from
                && digitsEnd - from <= Bytes.MAX_LONG_DIGITS
                && (digitsEnd == end || Bytes.isBlank(bytes[digitsEnd]));
        long period = hasNumber ? Bytes.parseLong(bytes, from, digitsEnd) : ABSENT;
        int wordStart = hasNumber ? Bytes.skipBlanks(bytes, digitsEnd, end) : from;
        int wordEnd = Bytes.indexOf(' ', bytes, wordStart, end);
        if (wordEnd > wordStart
                && (bytes[wordEnd - 1] == ':'
                        || lines.text(wordStart, wordEnd).startsWith(PerfHeader.METADATA_PREFIX))) {
            return new PerfHeader(thread, parseEvent(wordStart, wordEnd), timeNanos, period, wordEnd);
        }
        // Without an event, the number is the address of the frame, unless another address follows.
        return wordStart == end || skipAddress(bytes, wordStart, end) >= 0
                ? new PerfHeader(thread, "", timeNanos, period, wordStart)
                : new PerfHeader(thread, "", timeNanos, ABSENT, from);
    }

    /** Returns null unless the current line is a header without a timestamp. */
    @Nullable
    PerfHeader parseUntimed() {
        Matcher header = UNTIMED_HEADER.matcher(lines.text());
        if (!header.lookingAt()) {
            return null;
        }
        return new PerfHeader(
                normalizeThread(header.group(1)),
                header.group(3) == null ? "" : normalizeEvent(header.group(3)),
                ABSENT,
                header.group(2) == null ? ABSENT : Long.parseLong(header.group(2)),
                lines.start() + header.group().getBytes(UTF_8).length);
    }

    /** Returns the index of the symbol if {@code [from, to)} starts with a hexadecimal address, or else -1. */
    static int skipAddress(byte[] bytes, int from, int to) {
        int start = Bytes.skipBlanks(bytes, from, to);
        int i = start;
        while (i < to && (Bytes.isDigit(bytes[i]) || (bytes[i] >= 'a' && bytes[i] <= 'f'))) {
            i++;
        }
        boolean isAddress = i > start && i - start <= MAX_ADDRESS_DIGITS && (i == to || Bytes.isBlank(bytes[i]));
        return isAddress ? Bytes.skipBlanks(bytes, i, to) : -1;
    }

    private String parseThread(int from, int to) {
        String thread = threadCache.get(lines.bytes(), from, to);
        return thread != null
                ? thread
                : threadCache.put(lines.bytes(), from, to, normalizeThread(lines.text(from, to)));
    }

    private String parseEvent(int from, int to) {
        String event = eventCache.get(lines.bytes(), from, to);
        return event != null ? event : eventCache.put(lines.bytes(), from, to, normalizeEvent(lines.text(from, to)));
    }

    private static String normalizeThread(String fields) {
        String name = BLANKS.matcher(NON_THREAD_FIELDS.matcher(" " + fields).replaceAll(""))
                .replaceAll(" ")
                .strip();
        return name.isEmpty() ? WeightedStack.UNKNOWN_THREAD : name;
    }

    private static String normalizeEvent(String field) {
        return EVENT_QUALIFIERS.matcher(field).replaceAll("");
    }
}
