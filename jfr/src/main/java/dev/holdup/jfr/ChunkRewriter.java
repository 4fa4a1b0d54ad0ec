package dev.holdup.jfr;

import dev.holdup.jfr.Type.Encoding;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies one chunk with only the allowed event types, at once or incrementally while the JVM writes it. Constant pools
 * hold text too, so the output has only the pools that allowed events can refer to, and only the pooled strings that
 * they do refer to.
 *
 * <p>It reads a {@link RandomAccessFile}, because an interrupt would close a channel.
 */
public final class ChunkRewriter {
    /** Stores the output. */
    public interface Sink {
        /**
         * Stores one part of a chunk.
         *
         * @param header describes the output up to the end of {@code events}, as a finished chunk
         * @param offset the position of {@code events} in the output chunk
         */
        void write(ChunkHeader header, long offset, byte[] events) throws IOException;
    }

    private record AddedEvent(String typeName, Map<String, String> stringFields) {}

    /** The state after an increment that the sink accepted. */
    private record Progress(long inputSize, ChunkHeader outputHeader, TypeSelection types) {}

    private final Predicate<String> isEventAllowed;
    private final List<AddedEvent> addedEvents = new ArrayList<>();
    private final Set<Long> usedStringIds = new HashSet<>();
    private final LongConsumer markStringUsed = usedStringIds::add;

    /** The encoded pooled strings that are not in the output. A later event may still refer to one. */
    private final Map<Long, byte[]> withheldStrings = new HashMap<>();

    private Map<String, Long> adoptedTypeIds = Map.of();
    private long metadataVersionOffset;
    private ObjLongConsumer<String> durationListener = (typeName, nanos) -> {};
    private @Nullable Progress committed;

    public ChunkRewriter(Predicate<String> isEventAllowed) {
        this.isEventAllowed = isEventAllowed;
    }

    /**
     * Gives the allowed event types the ids that another chunk has for them. {@code jfr summary} labels all events of a
     * file by the ids of its first chunk.
     */
    public void adoptTypeIds(Map<String, Long> idsByName) {
        adoptedTypeIds = idsByName;
    }

    /** The JDK's reader reuses metadata between chunks with the same version, so each process needs its own range. */
    public void setProcessIndex(int index) {
        metadataVersionOffset = (long) index << 32;
    }

    /** Reports the type name and the duration in nanoseconds of each copied event that has a duration. */
    public void setDurationListener(ObjLongConsumer<String> listener) {
        durationListener = listener;
    }

    /** Adds an event at the chunk's start time, if the chunk declares its type. Its other fields must be varints. */
    public void addEvent(String typeName, Map<String, String> stringFields) {
        addedEvents.add(new AddedEvent(typeName, stringFields));
    }

    /** Returns the input's type ids by name. It is empty before the first {@link #rewrite}. */
    public Map<String, Long> getTypeIds() {
        Map<String, Long> ids = new HashMap<>();
        if (committed != null) {
            committed.types().metadata().types().forEach(type -> ids.put(type.name(), type.id()));
        }
        return ids;
    }

    /**
     * Rewrites the part of the chunk that is new since the last call. A call that fails can be repeated.
     *
     * @param chunkOffset the position of the chunk in {@code file}
     * @throws MalformedChunkException if that part violates the format
     */
    public void rewrite(RandomAccessFile file, long chunkOffset, ChunkHeader header, Sink sink) throws IOException {
        long start = committed == null ? ChunkHeader.BYTES : committed.inputSize();
        if (header.size() < start || header.size() - start > Integer.MAX_VALUE) {
            throw new MalformedChunkException("chunk size " + header.size() + " is out of range after offset " + start);
        }
        byte[] bytes = new byte[(int) (header.size() - start)];
        file.seek(chunkOffset + start);
        file.readFully(bytes);

        Increment increment = new Increment(committed, header, bytes, start);
        increment.copyEvents(bytes, header);
        List<Long> stringIds = increment.writeUsedStrings(header);
        for (AddedEvent event : addedEvents) {
            increment.writeAddedEvent(event, header);
        }
        ChunkHeader outputHeader =
                header.toFinished(increment.getOutputEnd(), increment.checkpointOffset, increment.metadataOffset);
        sink.write(outputHeader, increment.outputStart, increment.out.toByteArray());

        committed = new Progress(header.size(), outputHeader, increment.types);
        addedEvents.clear();
        stringIds.forEach(withheldStrings::remove);
    }

    /** Reads the length and leaves {@code in} at the next event. Returns a cursor at the type id. */
    private static Cursor readEvent(Cursor in) {
        int start = in.position;
        int end = start + JfrFile.checkEventLength(in.readVarint(), in.limit - start);
        Cursor event = new Cursor(in.bytes, in.position, end);
        in.position = end;
        return event;
    }

    /** The output of one call of {@link #rewrite}. */
    private final class Increment {
        final TypeSelection types;
        final EventWriter out = new EventWriter();
        long outputStart = ChunkHeader.BYTES;
        long checkpointOffset;
        long metadataOffset;

        Increment(@Nullable Progress previous, ChunkHeader header, byte[] bytes, long inputStart) {
            if (previous != null) {
                outputStart = previous.outputHeader().size();
                checkpointOffset = previous.outputHeader().checkpointOffset();
                metadataOffset = previous.outputHeader().metadataOffset();
            }
            if (header.metadataOffset() < inputStart) {
                types = Objects.requireNonNull(previous).types();
                return;
            }
            // The JDK repeats its metadata whenever a type is added. The header refers to the latest copy.
            Cursor event = readEvent(new Cursor(bytes, (int) (header.metadataOffset() - inputStart), bytes.length));
            if (event.readVarint() != Metadata.METADATA_TYPE_ID) {
                throw new MalformedChunkException("there is no metadata event at offset " + header.metadataOffset());
            }
            types = new TypeSelection(event, isEventAllowed, adoptedTypeIds);
            metadataOffset = getOutputEnd();
            out.writeEvent(types.encodeMetadata(metadataVersionOffset));
        }

        long getOutputEnd() {
            return outputStart + out.size();
        }

        void copyEvents(byte[] bytes, ChunkHeader header) {
            EventWriter copy = new EventWriter();
            for (Cursor in = new Cursor(bytes, 0, bytes.length); in.position < in.limit; ) {
                Cursor event = readEvent(in);
                long typeId = event.readVarint();
                Type type = types.findEventType(typeId);
                if (typeId == Metadata.CHECKPOINT_TYPE_ID) {
                    copyCheckpoint(event);
                } else if (type != null && typeId != Metadata.METADATA_TYPE_ID) {
                    int start = event.position;
                    reportDuration(type, event, header);
                    event.position = start;
                    types.skipValue(type, event, markStringUsed);
                    copy.reset();
                    copy.writeVarint(types.getOutputId(type));
                    copy.write(bytes, start, event.limit - start);
                    out.writeEvent(copy);
                }
            }
        }

        private void reportDuration(Type type, Cursor event, ChunkHeader header) {
            Field duration = type.findField("duration");
            if (duration != null) {
                for (int i = 0; i < duration.index(); i++) {
                    type.fields().get(i).skip(event, 0);
                }
                durationListener.accept(type.name(), header.toNanos(event.readVarint()));
            }
        }

        private void copyCheckpoint(Cursor in) {
            long startTicks = in.readVarint();
            in.skipVarints(2); // The duration, and the distance to the previous checkpoint.
            byte kind = in.readByte();
            EventWriter pools = new EventWriter();
            int poolCount = 0;
            for (int remainingPools = in.readCount(); remainingPools > 0; remainingPools--) {
                Type type = types.metadata().getType(in.readVarint());
                int start = in.position;
                int constantCount = in.readCount();
                for (int i = 0; i < constantCount; i++) {
                    int constantStart = in.position;
                    long id = in.readVarint();
                    types.skipValue(type, in, markStringUsed);
                    if (type.encoding() == Encoding.STRING) {
                        withheldStrings.put(id, Arrays.copyOfRange(in.bytes, constantStart, in.position));
                    }
                }
                // The JDK's reader throws on an empty pool.
                if (constantCount > 0 && type.encoding() != Encoding.STRING && types.isReachable(type)) {
                    pools.writeVarint(types.getOutputId(type));
                    pools.writeRange(in, start);
                    poolCount++;
                }
            }
            writeCheckpoint(startTicks, kind, poolCount, pools);
        }

        /** Writes the withheld strings that the output refers to, and returns their ids. */
        List<Long> writeUsedStrings(ChunkHeader header) {
            List<Long> ids = new ArrayList<>(usedStringIds);
            ids.retainAll(withheldStrings.keySet());
            Type stringType = types.metadata().findType(String.class.getName());
            if (stringType != null && !ids.isEmpty()) {
                EventWriter pool = new EventWriter();
                pool.writeVarint(types.getOutputId(stringType));
                pool.writeVarint(ids.size());
                ids.forEach(id -> pool.writeBytes(withheldStrings.get(id)));
                writeCheckpoint(header.startTicks(), (byte) 0, 1, pool);
            }
            return ids;
        }

        private void writeCheckpoint(long startTicks, byte kind, int poolCount, EventWriter pools) {
            EventWriter event = new EventWriter();
            event.writeVarint(Metadata.CHECKPOINT_TYPE_ID);
            event.writeVarint(startTicks);
            event.writeVarint(0);
            event.writeVarint(checkpointOffset == 0 ? 0 : checkpointOffset - getOutputEnd());
            event.write(kind);
            event.writeVarint(poolCount);
            event.writeAll(pools);
            checkpointOffset = getOutputEnd();
            out.writeEvent(event);
        }

        void writeAddedEvent(AddedEvent added, ChunkHeader header) {
            Type type = types.metadata().findType(added.typeName());
            if (type == null) {
                return;
            }
            EventWriter event = new EventWriter();
            event.writeVarint(types.getOutputId(type));
            for (Field field : type.fields()) {
                String text = added.stringFields().get(field.name());
                if (text != null) {
                    event.writeString(text);
                } else {
                    event.writeVarint(field.name().equals("startTime") ? header.startTicks() : 0);
                }
            }
            out.writeEvent(event);
        }
    }
}
