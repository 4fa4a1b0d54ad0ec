package dev.holdup.jfr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The types that a chunk declares. Type ids and field order differ between writers, so no other code assumes them. */
public final class Metadata {
    /** The type id of the metadata event. Its fields are start time, duration, version, strings and element tree. */
    static final long METADATA_TYPE_ID = 0;

    /** The type id of a checkpoint event, which holds constant pools. */
    static final long CHECKPOINT_TYPE_ID = 1;

    private final Map<Long, Type> typesById = new HashMap<>();
    private final NavigableMap<String, Type> typesByName = new TreeMap<>();

    /** A node of the metadata tree, which resembles an XML document. */
    private record Element(String name, Map<String, String> attributes, List<Element> children) {
        String getAttribute(String key) {
            return attributes.getOrDefault(key, "");
        }

        long getTypeId(String key) {
            try {
                return Long.parseLong(getAttribute(key));
            } catch (NumberFormatException e) {
                throw new MalformedChunkException("metadata attribute " + key + " is not a number");
            }
        }

        List<Element> getChildren(String childName) {
            List<Element> matches = new ArrayList<>(children);
            matches.removeIf(child -> !child.name.equals(childName));
            return matches;
        }
    }

    /** Parses a metadata event, from its string table on. */
    Metadata(Cursor in) {
        String[] strings = readStringTable(in);
        List<Element> classes = new ArrayList<>();
        for (Element section : readElement(in, strings, 0).getChildren("metadata")) {
            classes.addAll(section.getChildren("class"));
        }
        for (Element declaration : classes) {
            Type type = new Type(declaration.getTypeId("id"), declaration.getAttribute("name"));
            typesById.put(type.id(), type);
            typesByName.putIfAbsent(type.name(), type);
        }
        for (Element declaration : classes) {
            List<Field> fields = new ArrayList<>();
            for (Element field : declaration.getChildren("field")) {
                fields.add(new Field(
                        field.getAttribute("name"),
                        fields.size(),
                        getType(field.getTypeId("class")),
                        field.getAttribute("constantPool").equals("true"),
                        field.getAttribute("dimension").equals("1"),
                        getNanosPerUnit(field)));
            }
            getType(declaration.getTypeId("id")).setFields(fields);
        }
    }

    public @Nullable Type findType(long id) {
        return typesById.get(id);
    }

    /** Returns the first type with this name. An event class that two class loaders define is two types. */
    public @Nullable Type findType(String name) {
        return typesByName.get(name);
    }

    /** Whether a type name starts with {@code prefix}. A declared type need not have events. */
    public boolean hasTypeWithPrefix(String prefix) {
        String name = typesByName.ceilingKey(prefix);
        return name != null && name.startsWith(prefix);
    }

    Collection<Type> types() {
        return typesById.values();
    }

    Type getType(long id) {
        Type type = findType(id);
        if (type == null) {
            throw new MalformedChunkException("type id " + id + " is not declared");
        }
        return type;
    }

    static String[] readStringTable(Cursor in) {
        String[] strings = new String[in.readCount()];
        Arrays.setAll(strings, index -> Objects.requireNonNullElse(in.readString(), ""));
        return strings;
    }

    private long getNanosPerUnit(Element field) {
        for (Element annotation : field.getChildren("annotation")) {
            Type type = findType(annotation.getTypeId("class"));
            if (type != null && type.name().equals("jdk.jfr.Timespan")) {
                return switch (annotation.getAttribute("value")) {
                    case "TICKS" -> Field.TICKS;
                    case "MICROSECONDS" -> 1_000;
                    case "MILLISECONDS" -> 1_000_000;
                    case "SECONDS" -> 1_000_000_000;
                    default -> 1;
                };
            }
        }
        return 1;
    }

    private static Element readElement(Cursor in, String[] strings, int depth) {
        if (depth > Type.MAX_DEPTH) {
            throw new MalformedChunkException("the metadata nests more than " + Type.MAX_DEPTH + " levels deep");
        }
        Element element = new Element(readString(in, strings), new HashMap<>(), new ArrayList<>());
        for (int remaining = in.readCount(); remaining > 0; remaining--) {
            element.attributes.put(readString(in, strings), readString(in, strings));
        }
        for (int remaining = in.readCount(); remaining > 0; remaining--) {
            element.children.add(readElement(in, strings, depth + 1));
        }
        return element;
    }

    private static String readString(Cursor in, String[] strings) {
        long index = in.readVarint();
        if (index < 0 || index >= strings.length) {
            throw new MalformedChunkException(
                    "metadata string index " + index + " is outside [0, " + strings.length + ")");
        }
        return strings[(int) index];
    }
}
