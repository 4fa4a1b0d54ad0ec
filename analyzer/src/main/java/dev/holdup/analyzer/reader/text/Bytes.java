package dev.holdup.analyzer.reader.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Scans ASCII in the range {@code [from, to)} of a byte array. Some methods read a {@code long} at a
 * time, so the array must have {@link #PADDING} bytes after the range.
 */
final class Bytes {
    static final int PADDING = Long.BYTES;

    /** Any number with this many digits fits a {@code long}. */
    static final int MAX_LONG_DIGITS = 18;

    private static final VarHandle LONG_VIEW =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = LOW_BITS << 7;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Bytes() {}

    /** Returns the index of the first control character or non-ASCII byte, which must exist. */
    static int indexOfUnprintable(byte[] bytes, int from) {
        for (int i = from; ; i += Long.BYTES) {
            long word = getLong(bytes, i);
            long matches = ((word - ' ' * LOW_BITS) | word) & HIGH_BITS;
            if (matches != 0) {
                return i + indexOfFirstMatch(matches);
            }
        }
    }

    /** Returns the first index of {@code target}, or {@code to}. */
    static int indexOf(char target, byte[] bytes, int from, int to) {
        for (int i = from; i < to; i += Long.BYTES) {
            long matches = matchZeroBytes(getLong(bytes, i) ^ (target * LOW_BITS));
            if (matches != 0) {
                return Math.min(to, i + indexOfFirstMatch(matches));
            }
        }
        return to;
    }

    /** Returns the first index at which {@code second} follows {@code first}, or {@code to}. Reads {@code bytes[to]}. */
    static int indexOfPair(char first, char second, byte[] bytes, int from, int to) {
        long firstMask = first * LOW_BITS;
        long secondMask = second * LOW_BITS;
        for (int i = from; i < to; i += Long.BYTES) {
            long matches = matchZeroBytes((getLong(bytes, i) ^ firstMask) | (getLong(bytes, i + 1) ^ secondMask));
            if (matches != 0) {
                return Math.min(to, i + indexOfFirstMatch(matches));
            }
        }
        return to;
    }

    static int computeHash(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        int i = from;
        for (; to - i >= Long.BYTES; i += Long.BYTES) {
            hash = mix(hash ^ getLong(bytes, i));
        }
        long tailMask = (1L << ((to - i) * Byte.SIZE)) - 1;
        return (int) mix(hash ^ (getLong(bytes, i) & tailMask));
    }

    /** A product propagates a change only to higher bits, so its halves are then swapped. */
    private static long mix(long value) {
        return Long.rotateLeft(value * GOLDEN_RATIO, Integer.SIZE);
    }

    private static long getLong(byte[] bytes, int index) {
        return (long) LONG_VIEW.get(bytes, index);
    }

    /** Sets the high bit of the first zero byte of {@code word}. Bits of later bytes are unreliable. */
    private static long matchZeroBytes(long word) {
        return (word - LOW_BITS) & ~word & HIGH_BITS;
    }

    private static int indexOfFirstMatch(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    static int skipBlanks(byte[] bytes, int from, int to) {
        int i = from;
        while (i < to && isBlank(bytes[i])) {
            i++;
        }
        return i;
    }

    static int skipDigits(byte[] bytes, int from, int to) {
        int i = from;
        while (i < to && isDigit(bytes[i])) {
            i++;
        }
        return i;
    }

    static int skipBlanksBackward(byte[] bytes, int from, int to) {
        int i = to;
        while (i > from && isBlank(bytes[i - 1])) {
            i--;
        }
        return i;
    }

    static int skipNonBlanksBackward(byte[] bytes, int from, int to) {
        int i = to;
        while (i > from && !isBlank(bytes[i - 1])) {
            i--;
        }
        return i;
    }

    static int skipDigitsBackward(byte[] bytes, int from, int to) {
        int i = to;
        while (i > from && isDigit(bytes[i - 1])) {
            i--;
        }
        return i;
    }

    /** Parses at most {@link #MAX_LONG_DIGITS} decimal digits. */
    static long parseLong(byte[] bytes, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            value = 10 * value + bytes[i] - '0';
        }
        return value;
    }
}
