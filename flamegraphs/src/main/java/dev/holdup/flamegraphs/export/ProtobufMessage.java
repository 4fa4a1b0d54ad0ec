package dev.holdup.flamegraphs.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.ByteArrayList;
import java.io.IOException;
import java.io.OutputStream;

/** A protocol buffer under construction. pprof needs only two wire types, too few to justify a library. */
final class ProtobufMessage {
    private static final int VARINT = 0;
    private static final int DELIMITED = 2;

    private final ByteArrayList bytes = new ByteArrayList(32);

    ProtobufMessage addNumber(int field, long value) {
        return addVarint((long) field << 3 | VARINT).addVarint(value);
    }

    ProtobufMessage addString(int field, String value) {
        byte[] text = value.getBytes(UTF_8);
        return addDelimited(field, text, text.length);
    }

    /** A nested message, or a packed list of {@link #addVarint} values. */
    ProtobufMessage addMessage(int field, ProtobufMessage value) {
        return addDelimited(field, value.bytes.buffer, value.bytes.size());
    }

    ProtobufMessage addVarint(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes.add((byte) (rest | 0x80));
        }
        bytes.add((byte) rest);
        return this;
    }

    int size() {
        return bytes.size();
    }

    /** Writes the buffered fields to {@code out}, and clears the buffer. */
    void drainTo(OutputStream out) throws IOException {
        out.write(bytes.buffer, 0, bytes.size());
        bytes.clear();
    }

    private ProtobufMessage addDelimited(int field, byte[] value, int length) {
        addVarint((long) field << 3 | DELIMITED).addVarint(length);
        bytes.add(value, 0, length);
        return this;
    }
}
