package dev.holdup.agent.spool;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the size cap for both the CLI and the agent. */
public final class ByteSizes {
    /** A segment holds at least the JDK's metadata and a second of events, and a cap must hold a few segments. */
    private static final long MIN_BYTES = 2L << 20;

    private ByteSizes() {}

    public static long parseMaxSize(String text) {
        Matcher size = Pattern.compile("(\\d{1,9}) ?([mg])b?").matcher(text.toLowerCase(Locale.ROOT));
        long bytes =
                size.matches() ? Long.parseLong(size.group(1)) << (size.group(2).equals("m") ? 20 : 30) : 0;
        if (bytes < MIN_BYTES) {
            throw new IllegalArgumentException("'" + text + "' is not a size of at least 2m; write 250m or 2g");
        }
        return bytes;
    }
}
