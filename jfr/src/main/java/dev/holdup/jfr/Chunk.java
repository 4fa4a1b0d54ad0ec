package dev.holdup.jfr;

/** A self-contained part of a recording, which starts {@code offset} bytes into its file. */
public record Chunk(JfrFile file, long offset, ChunkHeader header, Metadata metadata) {
    /** The file offsets of a run of whole events. {@code end} is exclusive. */
    public record Slice(long start, long end) {}

    /** Returns the slice that has all of the chunk's events. */
    public Slice toSlice() {
        return new Slice(offset + ChunkHeader.BYTES, offset + header.size());
    }
}
