package dev.holdup.jfr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes JFR's primitive values from a byte array. Reading past the limit throws {@link MalformedChunkException}. */
final class Cursor {
    /** A varint has 7 bits per byte, least significant first, and 8 bits in its ninth byte. */
    static final int MAX_VARINT_BYTES = 9;

    // The first byte of a string is its encoding.
    static final int NULL_STRING = 0;
    static final int EMPTY_STRING = 1;
    static final int POOLED_STRING = 2;
    static final int UTF8_STRING = 3;
    static final int CHAR_ARRAY_STRING = 4;
    static final int LATIN1_STRING = 5;

    private static final long CONTINUATION_BITS = 0x8080808080808080L;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final byte[] bytes;
    int position;
    int limit;

    Cursor(byte[] bytes, int position, int limit) {
        this.bytes = bytes;
        this.position = position;
        this.limit = limit;
    }

    /** Returns a cursor over a copy of the unread bytes, which does not keep a larger array reachable. */
    Cursor copyRemaining() {
        return new Cursor(Arrays.copyOfRange(bytes, position, limit), 0, limit - position);
    }

    /** Reads consecutive varints. It decodes a word at a time, because a loop over bytes mispredicts its exit. */
    void readVarints(long[] values, int fromIndex, int toIndex) {
        byte[] source = bytes;
        int next = position;
        int index = fromIndex;
        for (; index < toIndex && next <= source.length - MAX_VARINT_BYTES; index++) {
            long word = (long) LONGS.get(source, next);
            long stopBits = ~word & CONTINUATION_BITS;
            if ((byte) word >= 0) {
                values[index] = (byte) word;
                next++;
            } else if (stopBits == 0) {
                values[index] = removeContinuationBits(word) | (long) source[next + 8] << 56;
                next += MAX_VARINT_BYTES;
            } else {
                values[index] = removeContinuationBits(word & (stopBits ^ (stopBits - 1)));
                next += (Long.numberOfTrailingZeros(stopBits) >> 3) + 1;
            }
        }
        skip(next - position);
        for (; index < toIndex; index++) {
            values[index] = readVarint();
        }
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < 56; shift += 7) {
            byte next = readByte();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        return value | (long) readByte() << 56;
    }

    private static long removeContinuationBits(long word) {
        long pairs = (word & 0x007f007f007f007fL) | (word & 0x7f007f007f007f00L) >>> 1;
        long quads = (pairs & 0x00003fff00003fffL) | (pairs & 0x3fff00003fff0000L) >>> 2;
        return (quads & 0x000000000fffffffL) | (quads & 0x0fffffff00000000L) >>> 4;
    }

    byte readByte() {
        skip(1);
        return bytes[position - 1];
    }

    /** Reads a signed big-endian integer of {@code byteCount} bytes. */
    long readFixed(int byteCount) {
        long value = readByte();
        for (int i = 1; i < byteCount; i++) {
            value = value << 8 | (readByte() & 0xff);
        }
        return value;
    }

    /** Reads an element count. An element takes at least one byte, so a corrupt count fails before any allocation. */
    int readCount() {
        long count = readVarint();
        if (count < 0 || count > limit - position) {
            throw new MalformedChunkException(
                    "element count " + count + " exceeds the " + (limit - position) + " remaining bytes");
        }
        return (int) count;
    }

    void skip(int byteCount) {
        if (byteCount > limit - position) {
            throw new MalformedChunkException("a value extends past the end of its event");
        }
        position += byteCount;
    }

    /** Skips all the varints that end within a word in one step. Stack traces are long runs of short varints. */
    void skipVarints(long count) {
        long remaining = count;
        while (remaining > 0) {
            long stopBits =
                    bytes.length - position < Long.BYTES ? 0 : ~(long) LONGS.get(bytes, position) & CONTINUATION_BITS;
            int varintCount = Long.bitCount(stopBits);
            if (varintCount > 0 && varintCount <= remaining) {
                skip(Long.BYTES - (Long.numberOfLeadingZeros(stopBits) >> 3));
                remaining -= varintCount;
            } else {
                readVarint();
                remaining--;
            }
        }
    }

    /** Whether the next string is a reference: the byte {@link #POOLED_STRING} and a constant id. */
    boolean isAtPooledString() {
        return position < limit && bytes[position] == POOLED_STRING;
    }

    void skipString() {
        int encoding = readByte();
        switch (encoding) {
            case NULL_STRING, EMPTY_STRING -> {}
            case POOLED_STRING -> readVarint();
            case UTF8_STRING, LATIN1_STRING -> skip(readCount());
            case CHAR_ARRAY_STRING -> skipVarints(readCount());
            default -> throw createEncodingException(encoding);
        }
    }

    /** Reads a string that is not pooled. */
    @Nullable
    String readString() {
        int encoding = readByte();
        return switch (encoding) {
            case NULL_STRING -> null;
            case EMPTY_STRING -> "";
            case UTF8_STRING, LATIN1_STRING -> {
                int length = readCount();
                int start = position;
                skip(length);
                yield encoding == UTF8_STRING
                        ? decodeUtf8(start, position)
                        : new String(bytes, start, length, ISO_8859_1);
            }
            case CHAR_ARRAY_STRING -> {
                char[] chars = new char[readCount()];
                for (int i = 0; i < chars.length; i++) {
                    chars[i] = (char) readVarint();
                }
                yield new String(chars);
            }
            default -> throw createEncodingException(encoding);
        };
    }

    /**
     * HotSpot writes modified UTF-8, which encodes NUL in two bytes and each surrogate in three, and async-profiler also
     * writes standard UTF-8. {@code DataInput.readUTF} rejects the latter, so this accepts both.
     */
    private String decodeUtf8(int start, int end) {
        String standard = new String(bytes, start, end - start, UTF_8);
        if (standard.indexOf('\uFFFD') < 0) {
            return standard;
        }
        StringBuilder text = new StringBuilder();
        int decodedEnd = start;
        for (int i = start; i + 1 < end; i++) {
            boolean isNul = bytes[i] == (byte) 0xc0 && bytes[i + 1] == (byte) 0x80;
            boolean isSurrogate = bytes[i] == (byte) 0xed && (bytes[i + 1] & 0xe0) == 0xa0 && i + 2 < end;
            if (i >= decodedEnd && (isNul || isSurrogate)) {
                text.append(new String(bytes, decodedEnd, i - decodedEnd, UTF_8))
                        .append(isNul ? '\0' : (char) (0xd000 | (bytes[i + 1] & 0x3f) << 6 | (bytes[i + 2] & 0x3f)));
                decodedEnd = i + (isNul ? 2 : 3);
            }
        }
        return text.append(new String(bytes, decodedEnd, end - decodedEnd, UTF_8))
                .toString();
    }

    private static MalformedChunkException createEncodingException(int encoding) {
        return new MalformedChunkException("string encoding " + encoding + " is not valid here");
    }
}
