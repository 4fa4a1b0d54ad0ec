package dev.holdup.analyzer.reader.text;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Maps a range of bytes to the result of parsing it, without decoding or allocating on a hit.
 *
 * <p>Keys compare by value. An entry is not stored if the cache is full or another key has its hash, so a caller must
 * be able to recompute any value. An array must have {@link Bytes#PADDING} bytes after the range.
 */
final class ParseCache<V> {
    /** Frequent keys tend to appear early, so a full cache keeps its entries instead of evicting them. */
    private static final int MAX_BYTES = 32 << 20;

    /** For a shorter key, calling {@link #checksum} costs more than it saves. */
    private static final int MIN_CHECKSUM_BYTES = 128;

    private static final int ENTRY_OVERHEAD_BYTES = 64;

    /** The low load factor avoids probes, each of which is a mispredicted branch. */
    private final IntObjectHashMap<Entry<V>> entries = new IntObjectHashMap<>(64, 0.5);

    /** The JVM computes this checksum with a CPU instruction. */
    private final CRC32C checksum = new CRC32C();

    private int usedBytes;

    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared or exposed.
    private record Entry<V>(byte[] key, V value) {}

    @Nullable
    V get(byte[] bytes, int from, int to) {
        Entry<V> entry = entries.get(computeHash(bytes, from, to));
        return entry != null && Arrays.equals(entry.key, 0, entry.key.length, bytes, from, to) ? entry.value : null;
    }

    /** Returns {@code value}. */
    V put(byte[] bytes, int from, int to, V value) {
        if (usedBytes < MAX_BYTES) {
            usedBytes += to - from + ENTRY_OVERHEAD_BYTES;
            entries.putIfAbsent(computeHash(bytes, from, to), new Entry<>(Arrays.copyOfRange(bytes, from, to), value));
        }
        return value;
    }

    private int computeHash(byte[] bytes, int from, int to) {
        if (to - from < MIN_CHECKSUM_BYTES) {
            return Bytes.computeHash(bytes, from, to);
        }
        checksum.reset();
        checksum.update(bytes, from, to - from);
        return (int) checksum.getValue();
    }
}
