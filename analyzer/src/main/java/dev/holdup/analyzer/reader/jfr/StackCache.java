package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.jfr.ConstantPools;
import dev.holdup.jfr.Type;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Decoded stacks by their serialized bytes. A chunk repeats most stacks of the previous one, and comparing bytes is
 * faster than decoding them. The bytes contain method ids, so only chunks that agree on the name of every method id
 * share a cache. It is thread-safe.
 */
final class StackCache {
    /** Stacks beyond this total size are decoded in each chunk. */
    private static final long MAX_BYTES = 16 << 20;

    private final LongObjectHashMap<MethodName> methodsById;

    /** Of two stacks with the same checksum, only the later is cached. */
    private final IntObjectHashMap<Entry> entriesByChecksum = new IntObjectHashMap<>();

    private long byteCount;

    /** For a native function, {@code className} is its library. */
    record MethodName(String className, String name) {}

    private record Entry(ByteBuffer bytes, Stack stack) {}

    StackCache(LongObjectHashMap<MethodName> methods) {
        methodsById = methods.clone();
    }

    /** Adds a chunk's methods and returns true, unless one of their ids has another name in this cache. */
    synchronized boolean tryAddMethods(LongObjectHashMap<MethodName> methods) {
        for (LongObjectCursor<MethodName> method : methods) {
            if (!method.value.equals(methodsById.getOrDefault(method.key, method.value))) {
                return false;
            }
        }
        methodsById.putAll(methods);
        return true;
    }

    /** Returns the chunk's stacks that are cached, by id. */
    synchronized LongObjectHashMap<Stack> findAll(ConstantPools constants, Type stackType) {
        LongObjectHashMap<Stack> stacks = new LongObjectHashMap<>(constants.getIds(stackType).length);
        constants.forEachSerialized(stackType, (bytes, id) -> {
            Entry entry = entriesByChecksum.get(computeChecksum(bytes));
            if (entry != null && entry.bytes.equals(bytes)) {
                stacks.put(id, entry.stack);
            }
        });
        return stacks;
    }

    private static int computeChecksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }

    /** Copies {@code bytes}, which are a view of a whole checkpoint. */
    synchronized void add(ByteBuffer bytes, Stack stack) {
        byteCount += bytes.remaining();
        if (byteCount <= MAX_BYTES) {
            entriesByChecksum.put(
                    computeChecksum(bytes),
                    new Entry(
                            ByteBuffer.allocate(bytes.remaining())
                                    .put(bytes.duplicate())
                                    .flip(),
                            stack));
        }
    }
}
