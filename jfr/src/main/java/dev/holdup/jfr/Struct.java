package dev.holdup.jfr;

import dev.holdup.jfr.Type.Encoding;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The decoded fields of an event, a constant or an array element. Reading a field that the type does not declare throws
 * {@link MalformedChunkException}. Code that runs for frequent events looks each {@link Field} up once.
 */
public sealed class Struct permits Event {
    final ConstantPools constants;

    private final Type type;
    private final int[] nonVarintIndexes;

    /** For each field: an integer or constant id, the bits of a double, or else the position of the value. */
    private final long[] values;

    private byte[] bytes = {};
    private int limit;

    Struct(ConstantPools constants, Type type) {
        this.constants = constants;
        this.type = type;
        this.nonVarintIndexes = type.nonVarintIndexes();
        this.values = new long[type.fields().size()];
    }

    public Type type() {
        return type;
    }

    public boolean hasField(String name) {
        return type.findField(name) != null;
    }

    /** Returns an integer or a constant id. An {@code int} field is zero-extended, so a signed one needs a cast. */
    public long getLong(Field field) {
        return values[field.index()];
    }

    public long getLong(String name) {
        return getLong(type.getField(name));
    }

    /** Returns {@code defaultValue} if the type does not declare the field. */
    public long getLongOrDefault(@Nullable Field field, long defaultValue) {
        return field == null ? defaultValue : getLong(field);
    }

    public int getInt(String name) {
        return (int) getLong(name);
    }

    public boolean getBoolean(String name) {
        return getLong(name) != 0;
    }

    /** Returns a float or a double. */
    public double getDouble(Field field) {
        return Double.longBitsToDouble(getLong(field));
    }

    public double getDouble(String name) {
        return getDouble(type.getField(name));
    }

    /** Returns a duration, converted from the unit that the field declares. */
    public long getNanos(Field field) {
        return field.nanosPerUnit() == Field.TICKS
                ? constants.chunk().header().toNanos(getLong(field))
                : getLong(field) * field.nanosPerUnit();
    }

    public long getNanos(String name) {
        return getNanos(type.getField(name));
    }

    /** Returns a string, or the string in a wrapper constant such as a symbol. A null string reads as empty. */
    public String getString(Field field) {
        String string = null;
        if (field.encoding() == Encoding.STRING) {
            string = constants.readString(field.type(), createCursor(field));
        } else if (field.pooled() && !field.array()) {
            string = constants.findString(field.type(), getLong(field));
        }
        return string == null ? "" : string;
    }

    public String getString(String name) {
        return getString(type.getField(name));
    }

    /** Returns the constant that a field refers to, or null if the chunk does not have it. */
    public @Nullable Struct getConstant(String name) {
        Field field = type.getField(name);
        return field.pooled() && !field.array() ? constants.find(field.type(), getLong(field)) : null;
    }

    /** Passes each element of an array of structs to {@code action}, in one reused object. */
    public void forEachElement(Field field, Consumer<Struct> action) {
        if (!field.array() || field.pooled() || field.type().fields().isEmpty()) {
            throw new MalformedChunkException(type.name() + "." + field.name() + " is not an array of structs");
        }
        Cursor in = createCursor(field);
        Struct element = new Struct(constants, field.type());
        for (int remaining = in.readCount(); remaining > 0; remaining--) {
            element.decode(in, true);
            action.accept(element);
        }
    }

    /** Decodes the fields. Unless {@code mustAdvance}, the cursor may stop before a trailing string or array. */
    void decode(Cursor in, boolean mustAdvance) {
        int index = 0;
        for (int other : nonVarintIndexes) {
            if (index < other) {
                in.readVarints(values, index, other);
            }
            values[other] = decodeOtherField(in, type.fields().get(other), mustAdvance || other + 1 < values.length);
            index = other + 1;
        }
        in.readVarints(values, index, values.length);
    }

    private long decodeOtherField(Cursor in, Field field, boolean mustAdvance) {
        return switch (field.encoding()) {
            case BYTE -> in.readByte();
            case FLOAT -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) in.readFixed(Float.BYTES)));
            case DOUBLE -> in.readFixed(Double.BYTES);
            default -> {
                int position = in.position;
                bytes = in.bytes;
                limit = in.limit;
                if (mustAdvance) {
                    field.skip(in, 0);
                }
                yield position;
            }
        };
    }

    private Cursor createCursor(Field field) {
        return new Cursor(bytes, (int) getLong(field), limit);
    }
}
