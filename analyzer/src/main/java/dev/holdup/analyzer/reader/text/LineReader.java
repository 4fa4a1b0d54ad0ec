package dev.holdup.analyzer.reader.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.analyzer.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cursor over UTF-8 lines. It strips trailing blanks, terminal escapes, mail quoting and log prefixes.
 *
 * <p>The current line is {@code bytes()[start(), end())}, followed by {@link Bytes#PADDING} readable bytes.
 */
final class LineReader {
    static final int MAX_LINE_BYTES = 16 << 20;

    private static final String TIME = "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d++)?";

    /** One level of mail quoting, or the prefix of a timestamped log, of syslog or of Docker Compose. */
    private static final Pattern PREFIX = Pattern.compile(" {0,3}>++ ?"
            + "|\\[?(?:\\d{4}-\\d\\d-\\d\\d[T ])?" + TIME + "(?:Z| ?[+-]\\d\\d:?\\d{0,2}| [A-Z]{1,3}T| UTC)?]?:?(?: |$)"
            + "(?:\\[\\d++]:? )?(?:\\[?(?:LOG|INFO|DEBUG)]?:? )?"
            + "|[A-Z][a-z]{2} [ \\d]\\d " + TIME + " \\S++ \\S+?:(?: |$)"
            + "|[\\w.-]{1,64}+ ++\\|(?: |$)");

    private static final Pattern INVISIBLE_TEXT =
            Pattern.compile("\\e\\[[\\d;]*+[A-Za-z]|[\\p{Cntrl}\\uFEFF\\u200B&&[^\\t]]");
    private static final Pattern UNICODE_SPACE = Pattern.compile("[\\h&&[^ \\t]]");

    private final String fileName;
    private final InputStream stream;
    private final boolean stripLogPrefixes;

    /** Unread input is {@code buffer[position, limit)}. A sentinel line feed at {@code limit} ends every scan. */
    private byte[] buffer = new byte[(64 << 10) + Bytes.PADDING];

    private int position;
    private int limit;
    private boolean endOfStream;
    private boolean afterCarriageReturn;

    /** There is no empty line in {@code buffer[position, paragraphSearchLimit)}. */
    private int paragraphSearchLimit;

    private final Queue<String> pendingParts = new ArrayDeque<>();
    private boolean isPart;

    private byte[] bytes = buffer;
    private int start;
    private int end;
    private long number;

    /** Matching log prefixes is slow, so it is optional. Mail quoting is always stripped. */
    LineReader(String fileName, InputStream stream, boolean stripLogPrefixes) {
        this.fileName = fileName;
        this.stream = stream;
        this.stripLogPrefixes = stripLogPrefixes;
        buffer[0] = '\n';
    }

    static boolean hasPrefix(String line) {
        return PREFIX.matcher(line).lookingAt();
    }

    /** Advances to the next line. Returns false at the end of the input. */
    boolean next() throws IOException {
        if (isPart && nextPart()) {
            return true;
        }
        skipLineFeedOfCrLf();
        if (position == limit && !fillBuffer()) {
            return false;
        }
        number++;
        boolean printable = true;
        int index = buffer[position] == '\t' ? position + 1 : position;
        while (true) {
            index = Bytes.indexOfUnprintable(buffer, index);
            if (index == limit) {
                int scannedBytes = index - position;
                boolean filled = fillBuffer();
                index = position + scannedBytes;
                if (!filled) {
                    break;
                }
            } else if (buffer[index] == '\n' || buffer[index] == '\r') {
                break;
            } else {
                printable &= buffer[index++] == '\t';
            }
        }
        afterCarriageReturn = buffer[index] == '\r';
        select(buffer, position, index);
        position = Math.min(index + 1, limit);
        if (!printable || stripLogPrefixes || bytes[start] == '>') {
            selectText(stripPrefixes(printable ? text() : removeUnprintables(text())));
        }
        end = Bytes.skipBlanksBackward(bytes, start, end);
        return true;
    }

    /**
     * Splits a line whose line breaks were lost, at group 1 of each match of {@code separator}. The first part becomes
     * the current line, and {@link #next} yields the others, with the same line number.
     *
     * @return false if there is no match, or if the current line is already such a part
     */
    boolean split(Pattern separator) {
        String text = text();
        Matcher match = separator.matcher(text);
        if (isPart || !match.find()) {
            return false;
        }
        int from = 0;
        do {
            pendingParts.add(text.substring(from, match.start(1)));
            from = match.end();
        } while (match.find());
        pendingParts.add(text.substring(from));
        return nextPart();
    }

    private boolean nextPart() {
        isPart = !pendingParts.isEmpty();
        if (isPart) {
            selectText(pendingParts.remove());
        }
        return isPart;
    }

    /**
     * Exposes the raw lines between the current line and the next empty line as {@code bytes()[start(), end())},
     * without consuming them. Returns false if there are none, or if they do not fit the buffer.
     */
    boolean peekParagraph() throws IOException {
        char terminator = afterCarriageReturn ? '\r' : '\n';
        skipLineFeedOfCrLf();
        if (isPart || position < paragraphSearchLimit || buffer[position] == terminator) {
            return false;
        }
        int index = Bytes.indexOfPair('\n', terminator, buffer, position, limit - 1);
        if (index == limit - 1 && position > 0) {
            fillBuffer();
            index = Bytes.indexOfPair('\n', terminator, buffer, position, limit - 1);
        }
        if (index == limit - 1) {
            paragraphSearchLimit = limit;
            return false;
        }
        select(buffer, position, index);
        return true;
    }

    /** Consumes the {@code lineCount} lines that {@link #peekParagraph} has just exposed. */
    void skipParagraph(int lineCount) {
        position = end + 1;
        number += lineCount;
    }

    private void skipLineFeedOfCrLf() throws IOException {
        if (afterCarriageReturn && (position < limit || fillBuffer()) && buffer[position] == '\n') {
            position++;
        }
        afterCarriageReturn = false;
    }

    /** Moves the unread bytes to the front and reads more. Returns false at the end of the stream. */
    private boolean fillBuffer() throws IOException {
        if (position > 0) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            paragraphSearchLimit = Math.max(0, paragraphSearchLimit - position);
            limit -= position;
            position = 0;
        }
        if (limit == buffer.length - Bytes.PADDING) {
            if (limit >= MAX_LINE_BYTES) {
                throw createError("the line exceeds the limit of " + (MAX_LINE_BYTES >> 20)
                        + " MiB. Restore the file's line breaks.");
            }
            buffer = Arrays.copyOf(buffer, 2 * limit + Bytes.PADDING);
        }
        int length = endOfStream ? -1 : stream.read(buffer, limit, buffer.length - Bytes.PADDING - limit);
        endOfStream = length < 0;
        limit += Math.max(0, length);
        buffer[limit] = '\n';
        return !endOfStream;
    }

    private static String removeUnprintables(String line) {
        return UNICODE_SPACE
                .matcher(INVISIBLE_TEXT.matcher(line).replaceAll(""))
                .replaceAll(" ");
    }

    private static String stripPrefixes(String line) {
        Matcher prefix = PREFIX.matcher(line);
        int from = 0;
        while (prefix.region(from, line.length()).lookingAt()) {
            from = prefix.end();
        }
        return line.substring(from);
    }

    private void selectText(String line) {
        byte[] encoded = line.getBytes(UTF_8);
        select(Arrays.copyOf(encoded, encoded.length + Bytes.PADDING), 0, encoded.length);
    }

    private void select(byte[] array, int from, int to) {
        bytes = array;
        start = from;
        end = to;
    }

    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** The 1-based number of the current line. */
    long number() {
        return number;
    }

    String text() {
        return text(start, end);
    }

    String text(int from, int to) {
        return new String(bytes, from, to - from, UTF_8);
    }

    /** Returns an exception that names the file and the current line. */
    InputException createError(String cause) {
        return new InputException(fileName + ", line " + number + ": " + cause);
    }
}
