package dev.holdup.jfr;

import dev.holdup.jfr.Type.Encoding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The types of one metadata event that a {@link ChunkRewriter} keeps, and their ids in the output. */
final class TypeSelection {
    /** Above every type id that a JVM assigns. */
    private static final long FIRST_UNUSED_ID = 1 << 20;

    private final Metadata metadata;
    private final Set<Type> eventTypes = new HashSet<>();
    private final Set<Type> reachableTypes = new HashSet<>();
    private final Set<Type> typesWithStrings = new HashSet<>();
    private final Map<Long, Long> outputIds = new HashMap<>();

    private final long startTicks;
    private final long version;
    private final Cursor stringTable;

    /**
     * @param event a metadata event, at its first field
     * @param adoptedIds if not empty, the ids that the allowed event types take, by name
     */
    TypeSelection(Cursor event, Predicate<String> isEventAllowed, Map<String, Long> adoptedIds) {
        startTicks = event.readVarint();
        event.readVarint(); // Duration.
        version = event.readVarint();
        stringTable = event.copyRemaining();
        metadata = new Metadata(event);
        for (Type type : metadata.types()) {
            if (isEventAllowed.test(type.name())) {
                eventTypes.add(type);
                addReachable(type);
                if (!adoptedIds.isEmpty()) {
                    long id = adoptedIds.getOrDefault(type.name(), FIRST_UNUSED_ID + type.id());
                    outputIds.put(type.id(), id);
                    outputIds.putIfAbsent(id, FIRST_UNUSED_ID + id);
                }
            }
        }
    }

    private void addReachable(Type type) {
        if (reachableTypes.add(type)) {
            for (Field field : type.fields()) {
                addReachable(field.type());
                if (field.type().encoding() == Encoding.STRING
                        || (!field.pooled() && typesWithStrings.contains(field.type()))) {
                    typesWithStrings.add(type);
                }
            }
        }
    }

    Metadata metadata() {
        return metadata;
    }

    /** Returns null unless {@code id} is a declared and allowed event type. */
    @Nullable
    Type findEventType(long id) {
        Type type = metadata.findType(id);
        return eventTypes.contains(type) ? type : null;
    }

    /** Whether an allowed event can refer to a value of {@code type}. */
    boolean isReachable(Type type) {
        return reachableTypes.contains(type);
    }

    /** Skips one value, and reports the ids of its pooled strings if its type is reachable. */
    void skipValue(Type type, Cursor in, LongConsumer pooledStringIds) {
        if (typesWithStrings.contains(type)) {
            type.forEachPooledString(in, 0, pooledStringIds);
        } else {
            type.skip(in, 1, 0);
        }
    }

    long getOutputId(Type type) {
        return outputIds.getOrDefault(type.id(), type.id());
    }

    /** Encodes the metadata event with the output ids. Type ids are decimal strings in its string table. */
    EventWriter encodeMetadata(long versionOffset) {
        Map<String, String> replacements = new HashMap<>();
        outputIds.forEach((inputId, outputId) -> replacements.put(inputId.toString(), outputId.toString()));
        Cursor in = stringTable.copyRemaining();
        String[] strings = Metadata.readStringTable(in);
        EventWriter event = new EventWriter();
        event.writeVarint(Metadata.METADATA_TYPE_ID);
        event.writeVarint(startTicks);
        event.writeVarint(0);
        event.writeVarint(version + versionOffset);
        event.writeVarint(strings.length);
        for (String string : strings) {
            event.writeString(replacements.getOrDefault(string, string));
        }
        event.write(in.bytes, in.position, in.limit - in.position);
        return event;
    }
}
