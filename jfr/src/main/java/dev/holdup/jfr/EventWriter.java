package dev.holdup.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Encodes JFR's primitive values. It is the inverse of {@link Cursor}. */
final class EventWriter extends ByteArrayOutputStream {
    void writeVarint(long value) {
        long remaining = value;
        for (int i = 1; i < Cursor.MAX_VARINT_BYTES && (remaining & ~0x7fL) != 0; i++) {
            write((int) remaining | 0x80);
            remaining >>>= 7;
        }
        write((int) remaining);
    }

    void writeString(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        write(Cursor.UTF8_STRING);
        writeVarint(utf8.length);
        writeBytes(utf8);
    }

    /** Writes the bytes from {@code start} up to the position of {@code in}. */
    void writeRange(Cursor in, int start) {
        write(in.bytes, start, in.position - start);
    }

    void writeAll(EventWriter other) {
        write(other.buf, 0, other.count);
    }

    /** Writes {@code event}, which starts with its type id, after its length. The length includes its own bytes. */
    void writeEvent(EventWriter event) {
        int lengthBytes = 1;
        while (event.size() + lengthBytes >= 1L << (7 * lengthBytes)) {
            lengthBytes++;
        }
        writeVarint((long) event.size() + lengthBytes);
        writeAll(event);
    }
}
