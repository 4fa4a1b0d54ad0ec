package dev.holdup.jfr;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** An event type or a value type, as a chunk's metadata declares it. */
public final class Type {
    /** Real types nest three levels deep. The limit stops a type that contains itself. */
    static final int MAX_DEPTH = 32;

    private final long id;
    private final String name;
    private final Encoding encoding;
    private final Map<String, Field> fieldsByName = new HashMap<>();
    private List<Field> fields = List.of();
    private int[] nonVarintIndexes = {};

    /** How a value is serialized. */
    enum Encoding {
        VARINT,
        BYTE,
        FLOAT,
        DOUBLE,
        STRING,
        STRUCT,
        ARRAY
    }

    Type(long id, String name) {
        this.id = id;
        this.name = name;
        this.encoding = switch (name) {
            case "long", "int", "short", "char" -> Encoding.VARINT;
            case "byte", "boolean" -> Encoding.BYTE;
            case "float" -> Encoding.FLOAT;
            case "double" -> Encoding.DOUBLE;
            case "java.lang.String" -> Encoding.STRING;
            default -> Encoding.STRUCT;
        };
    }

    public long id() {
        return id;
    }

    public String name() {
        return name;
    }

    /** Returns a field that every writer declares, and throws {@link MalformedChunkException} if it is absent. */
    public Field getField(String fieldName) {
        Field field = findField(fieldName);
        if (field == null) {
            throw new MalformedChunkException("type " + name + " has no field " + fieldName);
        }
        return field;
    }

    /** Returns a field that only some writers declare, or null. */
    public @Nullable Field findField(String fieldName) {
        return fieldsByName.get(fieldName);
    }

    List<Field> fields() {
        return fields;
    }

    Encoding encoding() {
        return encoding;
    }

    /** The fields between these are varints, which are decoded in runs. */
    int[] nonVarintIndexes() {
        return nonVarintIndexes;
    }

    /** Completes the type. Types refer to each other, so the fields are set once all types exist. */
    void setFields(List<Field> declaredFields) {
        fields = declaredFields;
        int[] indexes = new int[fields.size()];
        int count = 0;
        fieldsByName.clear();
        for (Field field : fields) {
            fieldsByName.putIfAbsent(field.name(), field);
            if (field.encoding() != Encoding.VARINT) {
                indexes[count++] = field.index();
            }
        }
        nonVarintIndexes = Arrays.copyOf(indexes, count);
    }

    /** Skips {@code count} values of this type. Each takes at least one byte, which bounds the time. */
    void skip(Cursor in, int count, int depth) {
        checkDepth(depth);
        if (encoding == Encoding.STRUCT && nonVarintIndexes.length == 0) {
            in.skipVarints((long) count * fields.size());
            return;
        }
        for (int i = 0; i < count; i++) {
            switch (encoding) {
                case VARINT -> in.readVarint();
                case BYTE -> in.skip(1);
                case FLOAT -> in.skip(Float.BYTES);
                case DOUBLE -> in.skip(Double.BYTES);
                case STRING -> in.skipString();
                case STRUCT, ARRAY -> {
                    for (Field field : fields) {
                        field.skip(in, depth);
                    }
                }
            }
        }
    }

    /** Skips one value of this type, and passes the id of each pooled string in it to {@code action}. */
    void forEachPooledString(Cursor in, int depth, LongConsumer action) {
        checkDepth(depth);
        if (encoding == Encoding.STRING && in.isAtPooledString()) {
            in.skip(1);
            action.accept(in.readVarint());
        } else if (encoding != Encoding.STRUCT) {
            skip(in, 1, depth);
        } else {
            for (Field field : fields) {
                for (int remaining = field.array() ? in.readCount() : 1; remaining > 0; remaining--) {
                    if (!field.pooled()) {
                        field.type().forEachPooledString(in, depth + 1, action);
                    } else if (field.type().encoding == Encoding.STRING) {
                        action.accept(in.readVarint());
                    } else {
                        in.readVarint();
                    }
                }
            }
        }
    }

    private void checkDepth(int depth) {
        if (encoding == Encoding.STRUCT && (fields.isEmpty() || depth > MAX_DEPTH)) {
            throw new MalformedChunkException(
                    "type " + name + " has no fields, or nests more than " + MAX_DEPTH + " levels deep");
        }
    }
}
