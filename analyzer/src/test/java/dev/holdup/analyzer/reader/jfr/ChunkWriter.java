package dev.holdup.analyzer.reader.jfr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Writes a chunk whose events have chosen times, threads and stacks, which the JDK's API does not allow. Times are
 * milliseconds from {@link #EPOCH}. Each chunk numbers its constants afresh, and the two writers' clocks differ.
 */
public final class ChunkWriter {
    public static final long EPOCH = 1_700_000_000_000_000_000L;

    private static final String STRING = "java.lang.String";
    private static final String THREAD = "java.lang.Thread";
    private static final String CLASS = "java.lang.Class";
    private static final String STACK = "jdk.types.StackTrace";
    private static final String METHOD = "jdk.types.Method";
    private static final String FRAME = "jdk.types.StackFrame";
    private static final String FRAME_TYPE = "jdk.types.FrameType";
    private static final String STATE = "jdk.types.ThreadState";
    private static final String TIMESPAN = "jdk.jfr.Timespan";

    private static final Map<String, String> TYPE_ALIASES =
            Map.of("Thread", THREAD, "Class", CLASS, "Stack", STACK, "State", STATE, "String", STRING);

    private final double startMillis;
    private final double endMillis;
    private final long ticksPerNano;
    private final Map<String, Map<String, String>> types = new LinkedHashMap<>();
    private final Map<String, Map<Object, Integer>> pools = new LinkedHashMap<>();
    private final List<EventBuilder> events = new ArrayList<>();
    private final List<String> strings = new ArrayList<>();

    /** An event. A thread, class or state is given by name, a stack as frames with spaces between them. */
    public final class EventBuilder {
        private final String type;
        private final Map<String, Object> values = new TreeMap<>();

        private EventBuilder(String type) {
            this.type = type;
        }

        public EventBuilder with(String field, Object value) {
            if (!types.get(type).containsKey(field)) {
                throw new IllegalArgumentException(type + " has no field " + field);
            }
            values.put(field, value);
            return this;
        }

        public EventBuilder withMillis(String field, double millis) {
            boolean ticks = field.equals("duration") || field.equals("timeSpan");
            return with(field, toNanos(millis) * (ticks ? ticksPerNano : 1));
        }
    }

    private ChunkWriter(double startMillis, double endMillis, long ticksPerNano) {
        this.startMillis = startMillis;
        this.endMillis = endMillis;
        this.ticksPerNano = ticksPerNano;
        for (String primitive : List.of("long", "int", "float", "boolean", "byte", STRING, TIMESPAN)) {
            declareType(primitive);
        }
        declareType(
                THREAD,
                "osThreadId",
                "long",
                "osName",
                STRING,
                "javaName",
                STRING,
                "javaThreadId",
                "long",
                "virtual",
                "boolean");
        declareType(CLASS, "name", STRING);
        declareType(STATE, "name", STRING);
        declareType(FRAME_TYPE, "description", STRING);
        declareType(METHOD, "type", CLASS, "name", STRING);
        declareType(FRAME, "method", METHOD, "lineNumber", "int", "type", FRAME_TYPE);
        declareType(STACK, "frames", FRAME);
    }

    public static ChunkWriter jdk(double startMillis, double endMillis) {
        return new ChunkWriter(startMillis, endMillis, 1);
    }

    public static ChunkWriter asyncProfiler(double startMillis, double endMillis) {
        ChunkWriter chunk = new ChunkWriter(startMillis, endMillis, 3);
        chunk.declareType("profiler.Log");
        return chunk;
    }

    public static long toNanos(double millis) {
        return Math.round(millis * 1e6);
    }

    public EventBuilder addEvent(String type, double atMillis) {
        declareEventType(type);
        EventBuilder entry = new EventBuilder(type).with("startTime", toTicks(atMillis));
        events.add(entry);
        return entry;
    }

    /** Sets an option of async-profiler, or a setting of one of the JDK's event types. */
    public void addSetting(String eventType, String name, String value) {
        declareEventType(eventType);
        addEvent("jdk.ActiveSetting", startMillis)
                .with("id", getTypeId(eventType))
                .with("name", name)
                .with("value", value);
    }

    public byte[] toBytes() {
        EncodingStream body = new EncodingStream();
        for (EventBuilder entry : events) {
            body.writeEvent(
                    getTypeId(entry.type),
                    out -> types.get(entry.type).forEach((field, type) -> write(out, type, entry.values.get(field))));
        }
        int checkpoint = body.size();
        body.writeEvent(1, this::writePools);
        int metadata = body.size();
        body.writeEvent(0, this::writeMetadata);
        return ByteBuffer.allocate(68 + body.size())
                .put(new byte[] {'F', 'L', 'R', 0, 0, 2, 0, 1})
                .putLong(68 + body.size())
                .putLong(68 + checkpoint)
                .putLong(68 + metadata)
                .putLong(EPOCH + toNanos(startMillis))
                .putLong(toNanos(endMillis - startMillis))
                .putLong(toTicks(startMillis))
                .putLong(ticksPerNano * 1_000_000_000)
                .putInt(1)
                .put(body.toByteArray())
                .array();
    }

    private long toTicks(double millis) {
        return (toNanos(millis) + 7_000_000_000L * ticksPerNano) * ticksPerNano;
    }

    private void declareType(String type, String... fieldsAndTypes) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (int i = 0; i < fieldsAndTypes.length; i += 2) {
            fields.put(fieldsAndTypes[i], fieldsAndTypes[i + 1]);
        }
        types.put(type, fields);
    }

    private void declareEventType(String type) {
        types.computeIfAbsent(type, _ -> {
            Map<String, String> fields = new TreeMap<>(EventSchemas.getFields(type));
            fields.replaceAll((_, fieldType) -> TYPE_ALIASES.getOrDefault(fieldType, fieldType));
            return fields;
        });
    }

    private long getTypeId(String type) {
        return 10 * ticksPerNano + new ArrayList<>(types.keySet()).indexOf(type);
    }

    private void write(EncodingStream out, String type, Object value) {
        switch (type) {
            case STRING -> out.writeString((String) value);
            case "long" -> out.writeVarint(value == null ? 0 : ((Number) value).longValue());
            case "int" -> out.writeVarint(value == null ? 0 : Integer.toUnsignedLong((Integer) value));
            case "byte" -> out.write(value == null ? 0 : (Byte) value);
            case "boolean" -> out.write(Boolean.TRUE.equals(value) ? 1 : 0);
            case "float" ->
                out.writeBytes(ByteBuffer.allocate(4)
                        .putFloat(value == null ? 0 : (Float) value)
                        .array());
            default -> {
                Map<Object, Integer> pool = pools.computeIfAbsent(type, _ -> new LinkedHashMap<>());
                out.writeVarint(value == null ? 0 : pool.computeIfAbsent(value, _ -> pool.size() + 1));
            }
        }
    }

    /** In an order in which each pool adds only to later ones. */
    private void writePools(EncodingStream out) {
        List<String> order = List.of(STACK, METHOD, FRAME_TYPE, CLASS, THREAD, STATE);
        out.writeVarint(0).writeVarint(0).writeVarint(0).writeVarint(0).writeVarint(order.size());
        for (String type : order) {
            Map<Object, Integer> pool = pools.getOrDefault(type, Map.of());
            out.writeVarint(getTypeId(type)).writeVarint(pool.size());
            pool.forEach((value, id) -> writeConstant(out.writeVarint(id), type, (String) value));
        }
    }

    private void writeConstant(EncodingStream out, String type, String value) {
        if (type.equals(STACK)) {
            String[] frames = value.split(" ", -1);
            out.writeVarint(frames.length);
            for (String frame : frames) {
                boolean hasLine = frame.matches(".*:\\d+");
                int colon = hasLine ? frame.lastIndexOf(':') : frame.length();
                write(out, METHOD, frame.substring(0, colon));
                out.writeVarint(hasLine ? Integer.parseInt(frame.substring(colon + 1)) : 0);
                write(out, FRAME_TYPE, frame.contains(".") ? "JIT compiled" : "C++");
            }
        } else if (type.equals(METHOD)) {
            int dot = value.lastIndexOf('.');
            write(out, CLASS, dot < 0 ? null : value.substring(0, dot));
            out.writeString(value.substring(dot + 1));
        } else if (type.equals(THREAD)) {
            boolean virtual = value.startsWith("virtual");
            long id = value.hashCode() & 0x7fffffff;
            out.writeVarint(virtual ? 0 : id)
                    .writeString(null)
                    .writeString(virtual ? "" : value)
                    .writeVarint(id)
                    .write(virtual ? 1 : 0);
        } else {
            out.writeString(type.equals(CLASS) ? value.replace('.', '/') : value);
        }
    }

    private void writeMetadata(EncodingStream out) {
        EncodingStream tree = new EncodingStream();
        writeElement(tree, "root", 1);
        writeElement(tree, "metadata", types.size());
        types.forEach((type, fields) -> {
            writeElement(tree, "class", fields.size(), "name", type, "id", getTypeId(type));
            fields.forEach((field, fieldType) -> {
                boolean ticks = field.equals("duration") || field.equals("timeSpan");
                boolean array = fieldType.equals(FRAME);
                boolean pooled = !array && !types.get(fieldType).isEmpty();
                writeElement(
                        tree,
                        "field",
                        ticks ? 1 : 0,
                        "name",
                        field,
                        "class",
                        getTypeId(fieldType),
                        "constantPool",
                        pooled,
                        "dimension",
                        array ? 1 : 0);
                if (ticks) {
                    writeElement(tree, "annotation", 0, "class", getTypeId(TIMESPAN), "value", "TICKS");
                }
            });
        });
        out.writeVarint(0).writeVarint(0).writeVarint(0).writeVarint(strings.size());
        strings.forEach(out::writeString);
        out.writeBytes(tree.toByteArray());
    }

    private void writeElement(EncodingStream out, String name, int children, Object... attributes) {
        out.writeVarint(getStringIndex(name)).writeVarint(attributes.length / 2);
        for (Object attribute : attributes) {
            out.writeVarint(getStringIndex(attribute.toString()));
        }
        out.writeVarint(children);
    }

    private int getStringIndex(String string) {
        if (!strings.contains(string)) {
            strings.add(string);
        }
        return strings.indexOf(string);
    }

    private static final class EncodingStream extends ByteArrayOutputStream {
        EncodingStream writeVarint(long value) {
            long rest = value;
            for (int i = 0; i < 8 && (rest & ~0x7fL) != 0; i++) {
                write((int) (rest | 0x80));
                rest >>>= 7;
            }
            write((int) rest);
            return this;
        }

        EncodingStream writeString(String value) {
            write(value == null ? 0 : 3);
            if (value != null) {
                byte[] bytes = value.getBytes(UTF_8);
                writeVarint(bytes.length).writeBytes(bytes);
            }
            return this;
        }

        /** The length is padded to four bytes, as the JDK pads it. */
        void writeEvent(long type, Consumer<EncodingStream> fields) {
            EncodingStream event = new EncodingStream().writeVarint(type);
            fields.accept(event);
            int length = event.size() + 4;
            for (int shift = 0; shift <= 21; shift += 7) {
                write((length >> shift & 0x7f) | (shift < 21 ? 0x80 : 0));
            }
            writeBytes(event.toByteArray());
        }
    }
}
