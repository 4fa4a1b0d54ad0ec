package dev.holdup.jfr;

import dev.holdup.jfr.Type.Encoding;

/**
 * One field of a {@link Type}.
 *
 * @param index the position among the declaring type's fields
 * @param pooled whether the value is the id of a constant of {@code type}
 * @param nanosPerUnit the unit of a duration, or {@link #TICKS}; 1 for other fields
 */
public record Field(String name, int index, Type type, boolean pooled, boolean array, long nanosPerUnit) {
    static final long TICKS = 0;

    Encoding encoding() {
        if (array) {
            return Encoding.ARRAY;
        }
        return pooled ? Encoding.VARINT : type.encoding();
    }

    void skip(Cursor in, int depth) {
        int count = array ? in.readCount() : 1;
        if (pooled) {
            in.skipVarints(count);
        } else {
            type.skip(in, count, depth + 1);
        }
    }
}
