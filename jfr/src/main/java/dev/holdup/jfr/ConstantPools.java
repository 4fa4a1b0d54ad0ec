package dev.holdup.jfr;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.holdup.jfr.Type.Encoding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The threads, stack traces, classes and strings that a chunk's events refer to by id. They are indexed on first use,
 * remain serialized, and are decoded on request. It is safe for concurrent use.
 */
public final class ConstantPools {
    private static final int ABSENT = -1;

    /** A corrupt count must not size a table, so a table grows past this size only as constants are read. */
    private static final int MAX_INITIAL_CAPACITY = 1 << 16;

    private final Chunk chunk;
    private final Pool emptyPool = new Pool();
    private volatile @Nullable Map<Type, Pool> pools;

    /** The constants of one type. Each is a range of a checkpoint's bytes. */
    private static final class Pool {
        final LongIntHashMap indexesById = new LongIntHashMap();
        final LongArrayList ids = new LongArrayList();
        final List<byte[]> checkpoints = new ArrayList<>();
        final IntArrayList starts = new IntArrayList();
        final IntArrayList ends = new IntArrayList();

        void addNext(Type type, Cursor in) {
            long id = in.readVarint();
            indexesById.put(id, ids.size());
            ids.add(id);
            checkpoints.add(in.bytes);
            starts.add(in.position);
            type.skip(in, 1, 0);
            ends.add(in.position);
        }

        ByteBuffer getBytes(int index) {
            return ByteBuffer.wrap(checkpoints.get(index), starts.get(index), ends.get(index) - starts.get(index));
        }
    }

    public ConstantPools(Chunk chunk) {
        this.chunk = chunk;
    }

    public Chunk chunk() {
        return chunk;
    }

    /** Returns the constant, or null if the chunk does not have it. */
    public @Nullable Struct find(Type type, long id) {
        Cursor in = locate(type, id);
        if (in == null) {
            return null;
        }
        Struct constant = new Struct(this, type);
        constant.decode(in, false);
        return constant;
    }

    /** Returns a view of a constant's serialized form, or null if the chunk does not have it. */
    public @Nullable ByteBuffer findBytes(Type type, long id) {
        Pool pool = getPool(type);
        int index = pool.indexesById.getOrDefault(id, ABSENT);
        return index == ABSENT ? null : pool.getBytes(index);
    }

    /** Passes each constant's serialized form and id to {@code action}, in file order, which is the fastest to read. */
    public void forEachSerialized(Type type, ObjLongConsumer<ByteBuffer> action) {
        Pool pool = getPool(type);
        for (int index = 0; index < pool.ids.size(); index++) {
            action.accept(pool.getBytes(index), pool.ids.get(index));
        }
    }

    /** Returns the ids of a type's constants, in file order. */
    public long[] getIds(Type type) {
        return getPool(type).ids.toArray();
    }

    /** Returns a constant that is a string, or whose first field is one, such as a symbol or a thread state. */
    public @Nullable String findString(Type type, long id) {
        Cursor in = locate(type, id);
        boolean isWrapper = type.encoding() == Encoding.STRUCT
                && !type.fields().isEmpty()
                && type.fields().get(0).encoding() == Encoding.STRING;
        if (in == null || (!isWrapper && type.encoding() != Encoding.STRING)) {
            return null;
        }
        return readString(isWrapper ? type.fields().get(0).type() : type, in);
    }

    /** Reads the string at the cursor, from its pool if it is a reference. */
    @Nullable
    String readString(Type stringType, Cursor in) {
        if (!in.isAtPooledString()) {
            return in.readString();
        }
        in.skip(1);
        Cursor pooled = locate(stringType, in.readVarint());
        return pooled == null ? null : pooled.readString();
    }

    private @Nullable Cursor locate(Type type, long id) {
        Pool pool = getPool(type);
        int index = pool.indexesById.getOrDefault(id, ABSENT);
        return index == ABSENT
                ? null
                : new Cursor(pool.checkpoints.get(index), pool.starts.get(index), pool.ends.get(index));
    }

    private Pool getPool(Type type) {
        Map<Type, Pool> index = pools;
        return (index == null ? buildIndex() : index).getOrDefault(type, emptyPool);
    }

    /** Follows the chain of checkpoints, which is linked from the last to the first. */
    private synchronized Map<Type, Pool> buildIndex() {
        Map<Type, Pool> index = pools;
        if (index != null) {
            return index;
        }
        index = new HashMap<>();
        long remainingBytes = chunk.header().size();
        long offset = 0;
        long delta = chunk.header().checkpointOffset();
        while (delta != 0) {
            offset += delta;
            Cursor in = chunk.file().readEvent(chunk.offset(), chunk.header(), offset, Metadata.CHECKPOINT_TYPE_ID);
            remainingBytes -= in.limit;
            if (remainingBytes < 0) {
                throw new MalformedChunkException("the checkpoints overlap or form a cycle");
            }
            in.skipVarints(2); // Start time and duration.
            delta = in.readVarint();
            in.skip(1); // Checkpoint kind.
            indexCheckpoint(in, index);
        }
        pools = index;
        return index;
    }

    private void indexCheckpoint(Cursor in, Map<Type, Pool> index) {
        for (int remainingPools = in.readCount(); remainingPools > 0; remainingPools--) {
            Type type = chunk.metadata().getType(in.readVarint());
            int count = in.readCount();
            Pool pool = index.computeIfAbsent(type, key -> new Pool());
            pool.indexesById.ensureCapacity(pool.ids.size() + Math.min(count, MAX_INITIAL_CAPACITY));
            for (int i = 0; i < count; i++) {
                pool.addNext(type, in);
            }
        }
    }
}
