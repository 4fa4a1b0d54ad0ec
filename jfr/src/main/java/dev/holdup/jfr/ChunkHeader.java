package dev.holdup.jfr;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * The fixed-size start of a chunk. Offsets are relative to the start of the chunk.
 *
 * @param version the major version in the high 16 bits, and the minor version in the low 16
 * @param size the chunk's length in bytes, including this header
 * @param checkpointOffset the last checkpoint event, or 0 if there is none
 * @param metadataOffset the last metadata event, or 0 until the writer first flushes the chunk
 * @param startNanos the start in nanoseconds since the epoch; {@code startTicks} is the same instant in ticks
 * @param flags the JDK's file state in the highest byte, and feature bits in the lowest
 */
public record ChunkHeader(
        int version,
        long size,
        long checkpointOffset,
        long metadataOffset,
        long startNanos,
        long durationNanos,
        long startTicks,
        long ticksPerSecond,
        int flags) {
    public static final int BYTES = 68;
    public static final int MAGIC = 'F' << 24 | 'L' << 16 | 'R' << 8;

    // The file state is a generation count while the JDK writes the chunk, except for these two values.
    private static final int FILE_STATE_SHIFT = 24;
    private static final int FINISHED_STATE = 0;
    private static final int UPDATING_STATE = 0xff;

    /** About the year 2116. The sum of two smaller times cannot overflow. */
    private static final long MAX_NANOS = 1L << 62;

    /**
     * Parses and validates a header.
     *
     * @param bytes the chunk's first {@link #BYTES} bytes
     * @param availableBytes the length of the file from the start of the chunk
     */
    public static ChunkHeader parse(byte[] bytes, long availableBytes) {
        if (bytes.length < BYTES) {
            throw new MalformedChunkException("the file ends after " + bytes.length + " bytes of a chunk header");
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt() != MAGIC) {
            throw new MalformedChunkException("the chunk does not start with the magic number FLR");
        }
        ChunkHeader header = new ChunkHeader(
                in.getInt(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt());
        header.validate(availableBytes);
        return header;
    }

    /**
     * Reads the header of a chunk that another thread or process may be writing. A writer updates the header after the
     * data that it describes. The result is empty if the chunk is unflushed, truncated or being updated.
     */
    public static Optional<ChunkHeader> readStable(RandomAccessFile file, long offset) throws IOException {
        if (file.length() - offset < BYTES) {
            return Optional.empty();
        }
        byte[][] reads = new byte[2][BYTES];
        for (byte[] bytes : reads) {
            file.seek(offset);
            file.readFully(bytes);
        }
        try {
            ChunkHeader header = parse(reads[0], file.length() - offset);
            boolean isStable = Arrays.equals(reads[0], reads[1]) && header.flags >>> FILE_STATE_SHIFT != UPDATING_STATE;
            return isStable ? Optional.of(header) : Optional.empty();
        } catch (MalformedChunkException e) {
            return Optional.empty();
        }
    }

    /** Returns this header with its start moved up to {@code epochNanos}. Events keep their times. */
    public ChunkHeader trimStart(long epochNanos) {
        long trimmedNanos = Math.max(0, Math.min(durationNanos, epochNanos - startNanos));
        return new ChunkHeader(
                version,
                size,
                checkpointOffset,
                metadataOffset,
                startNanos + trimmedNanos,
                durationNanos - trimmedNanos,
                startTicks + Math.round(trimmedNanos / 1e9 * ticksPerSecond),
                ticksPerSecond,
                flags);
    }

    /** Returns the header of a rewritten chunk. The reader of JDK 21 and later waits for a chunk that is unfinished. */
    ChunkHeader toFinished(long newSize, long newCheckpointOffset, long newMetadataOffset) {
        return new ChunkHeader(
                version,
                newSize,
                newCheckpointOffset,
                newMetadataOffset,
                startNanos,
                durationNanos,
                startTicks,
                ticksPerSecond,
                FINISHED_STATE << FILE_STATE_SHIFT | (flags & ((1 << FILE_STATE_SHIFT) - 1)));
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .putInt(MAGIC)
                .putInt(version)
                .putLong(size)
                .putLong(checkpointOffset)
                .putLong(metadataOffset)
                .putLong(startNanos)
                .putLong(durationNanos)
                .putLong(startTicks)
                .putLong(ticksPerSecond)
                .putInt(flags)
                .array();
    }

    public long endNanos() {
        return startNanos + durationNanos;
    }

    /** Converts a duration in ticks. */
    public long toNanos(long ticks) {
        return ticksPerSecond == 1_000_000_000 ? ticks : (long) (ticks / (ticksPerSecond / 1e9));
    }

    /** Converts a timestamp in ticks. */
    public long toEpochNanos(long ticks) {
        return startNanos + toNanos(ticks - startTicks);
    }

    boolean isEventOffset(long offset) {
        return offset >= BYTES && offset < size;
    }

    private void validate(long availableBytes) {
        int major = version >> 16;
        if (major != 1 && major != 2) {
            throw new MalformedChunkException("format version " + major + "." + (short) version
                    + " is unsupported; versions 1.x and 2.x (OpenJDK 8u262, JDK 11 and later) are supported");
        }
        if (metadataOffset == 0) {
            throw new MalformedChunkException("the chunk was never finished (its metadata offset is 0)");
        }
        if (size > availableBytes) {
            throw new MalformedChunkException(
                    "the chunk is truncated: the file has " + availableBytes + " of its " + size + " bytes");
        }
        boolean hasValidOffsets =
                isEventOffset(metadataOffset) && (checkpointOffset == 0 || isEventOffset(checkpointOffset));
        if (!hasValidOffsets || ticksPerSecond <= 0 || !isValidTime(startNanos) || !isValidTime(durationNanos)) {
            throw new MalformedChunkException("an offset or a time is out of range in " + this);
        }
    }

    private static boolean isValidTime(long nanos) {
        return nanos >= 0 && nanos < MAX_NANOS;
    }
}
