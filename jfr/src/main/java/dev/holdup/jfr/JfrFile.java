package dev.holdup.jfr;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An open recording: its valid chunks, and the damaged ranges between them. It is safe for concurrent reads.
 *
 * <p>The file is read and not mapped, because mapped pages count towards the process's resident memory.
 */
public final class JfrFile implements Closeable {
    /** The JDK copies each read through a native buffer of the same size. This size stays in the CPU cache. */
    static final int BLOCK_BYTES = 128 << 10;

    /** An event has to fit in an array. The largest real events are checkpoints of a few hundred megabytes. */
    private static final int MAX_EVENT_BYTES = 1 << 30;

    /** The JDK writes several checkpoints per second. Most are smaller than this, and so need only one read. */
    private static final int SMALL_EVENT_BYTES = 1024;

    private final FileChannel channel;
    private final long size;
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<DamagedRange> damagedRanges = new ArrayList<>();

    /** Most chunks repeat an earlier chunk's metadata. This holds the latest metadata of each length in bytes. */
    private final Map<Integer, CachedMetadata> metadataCache = new HashMap<>();

    /** A byte range of the file that cannot be decoded. */
    public record DamagedRange(long offset, long byteCount, String cause) {
        public DamagedRange(long offset, long byteCount, MalformedChunkException cause) {
            this(offset, byteCount, String.valueOf(cause.getMessage()));
        }
    }

    private record CachedMetadata(Cursor source, Metadata metadata) {}

    private JfrFile(FileChannel channel) throws IOException {
        this.channel = channel;
        this.size = channel.size();
    }

    /** Reads each chunk's header and metadata, and none of its other events. */
    public static JfrFile open(Path path) throws IOException {
        FileChannel channel = FileChannel.open(path);
        try {
            JfrFile file = new JfrFile(channel);
            file.indexChunks();
            return file;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    public List<Chunk> chunks() {
        return chunks;
    }

    public List<DamagedRange> damagedRanges() {
        return damagedRanges;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void indexChunks() {
        long offset = 0;
        while (offset < size) {
            try {
                ChunkHeader header = readHeader(offset);
                long end = offset + header.size();
                if (end < size && !isHeaderAt(end) && findNextHeader(offset) < end) {
                    throw new MalformedChunkException("the chunk is truncated by the next chunk");
                }
                chunks.add(new Chunk(this, offset, header, readMetadata(offset, header)));
                offset = end;
            } catch (MalformedChunkException e) {
                long next = findNextHeader(offset);
                damagedRanges.add(new DamagedRange(offset, next - offset, e));
                offset = next;
            }
        }
    }

    private ChunkHeader readHeader(long offset) {
        return ChunkHeader.parse(read(offset, (int) Math.min(ChunkHeader.BYTES, size - offset)), size - offset);
    }

    private boolean isHeaderAt(long offset) {
        try {
            readHeader(offset);
            return true;
        } catch (MalformedChunkException e) {
            return false;
        }
    }

    /** Returns the offset of the first valid header after {@code offset}, or the file size. */
    private long findNextHeader(long offset) {
        int lastFourBytes = 0;
        for (long blockOffset = offset + 1; blockOffset < size; blockOffset += BLOCK_BYTES) {
            byte[] block = read(blockOffset, (int) Math.min(BLOCK_BYTES, size - blockOffset));
            for (int i = 0; i < block.length; i++) {
                lastFourBytes = lastFourBytes << 8 | (block[i] & 0xff);
                if (lastFourBytes == ChunkHeader.MAGIC && isHeaderAt(blockOffset + i - 3)) {
                    return blockOffset + i - 3;
                }
            }
        }
        return size;
    }

    private Metadata readMetadata(long chunkOffset, ChunkHeader header) {
        Cursor in = readEvent(chunkOffset, header, header.metadataOffset(), Metadata.METADATA_TYPE_ID);
        in.skipVarints(3); // Start time, duration and version.
        CachedMetadata cached = metadataCache.get(in.limit - in.position);
        if (cached == null || !hasSameRemainingBytes(in, cached.source)) {
            cached = new CachedMetadata(in, new Metadata(new Cursor(in.bytes, in.position, in.limit)));
            metadataCache.put(in.limit - in.position, cached);
        }
        return cached.metadata;
    }

    private static boolean hasSameRemainingBytes(Cursor first, Cursor second) {
        return Arrays.equals(first.bytes, first.position, first.limit, second.bytes, second.position, second.limit);
    }

    /** Reads the event at {@code eventOffset} within a chunk, and returns a cursor at its first field. */
    Cursor readEvent(long chunkOffset, ChunkHeader header, long eventOffset, long expectedTypeId) {
        if (!header.isEventOffset(eventOffset)) {
            throw new MalformedChunkException("event offset " + eventOffset + " is outside the chunk");
        }
        long availableBytes = header.size() - eventOffset;
        byte[] prefix = read(chunkOffset + eventOffset, (int) Math.min(availableBytes, SMALL_EVENT_BYTES));
        Cursor in = new Cursor(prefix, 0, prefix.length);
        int length = checkEventLength(in.readVarint(), availableBytes);
        long typeId = in.readVarint();
        if (typeId != expectedTypeId) {
            throw new MalformedChunkException(
                    "the event at chunk offset " + eventOffset + " has type id " + typeId + ", not " + expectedTypeId);
        }
        byte[] bytes =
                length <= prefix.length ? Arrays.copyOf(prefix, length) : read(chunkOffset + eventOffset, length);
        return new Cursor(bytes, in.position, length);
    }

    static int checkEventLength(long length, long availableBytes) {
        long maxLength = Math.min(availableBytes, MAX_EVENT_BYTES);
        if (length < 2 || length > maxLength) {
            throw new MalformedChunkException("event length " + length + " is outside [2, " + maxLength + "]");
        }
        return (int) length;
    }

    byte[] read(long offset, int length) {
        byte[] bytes = new byte[length];
        read(offset, bytes, length);
        return bytes;
    }

    void read(long offset, byte[] destination, int length) {
        try {
            int total = 0;
            while (total < length) {
                ByteBuffer block = ByteBuffer.wrap(destination, total, Math.min(BLOCK_BYTES, length - total));
                int count = channel.read(block, offset + total);
                if (count < 0) {
                    throw new MalformedChunkException("the file was truncated during reading");
                }
                total += count;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
