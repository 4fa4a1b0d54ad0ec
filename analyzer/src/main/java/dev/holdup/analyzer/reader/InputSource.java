package dev.holdup.analyzer.reader;

import dev.holdup.analyzer.model.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of one input. A reader consumes them once, either as a stream or as a seekable file. */
public final class InputSource implements AutoCloseable {
    public static final int HEAD_BYTES = 64 << 10;

    /** Real JFR recordings compress far less than this. Padding compresses up to 1,032-fold with gzip. */
    private static final int DEFAULT_MAX_EXPANSION = 100;

    /** A temporary file of this size is harmless, whatever its compression ratio. */
    private static final long UNCHECKED_BYTES = 16 << 20;

    private final String name;
    private final byte[] head;
    private final InputStream tail;
    private final @Nullable Path file;

    /** The number of bytes consumed from the outermost input, before any decompression. */
    private LongSupplier compressedBytes;

    private @Nullable Path temporaryFile;

    /** {@code file}, if not null, has the same content as {@code stream}. The caller closes {@code stream}. */
    public InputSource(String name, InputStream stream, @Nullable Path file) throws IOException {
        BoundedInputStream counted =
                BoundedInputStream.builder().setInputStream(stream).get();
        this(name, counted, file, counted::getCount);
    }

    private InputSource(String name, InputStream content, @Nullable Path file, LongSupplier compressedBytes)
            throws IOException {
        this.name = name;
        this.head = content.readNBytes(HEAD_BYTES);
        this.tail = content;
        this.file = file;
        this.compressedBytes = compressedBytes;
    }

    /** Returns a source for {@code stream}, which decompresses this source or one of its entries. */
    InputSource openNested(String nestedName, InputStream stream) throws IOException {
        return new InputSource(nestedName, stream, null, compressedBytes);
    }

    /** The path as the user gave it. */
    public String name() {
        return name;
    }

    /** The first {@link #HEAD_BYTES} bytes, or the whole input if it is shorter. */
    public byte[] head() {
        return head.clone();
    }

    public boolean startsWith(byte[] magic) {
        return head.length >= magic.length && Arrays.equals(head, 0, magic.length, magic, 0, magic.length);
    }

    /** Returns an unbuffered stream of all bytes, including the head. */
    public InputStream openStream() {
        return new SequenceInputStream(new ByteArrayInputStream(head), tail);
    }

    /** Returns the input's own file, or a private temporary copy that {@link #close} deletes. */
    public Path getSeekableFile() throws IOException {
        return getSeekableFile(DEFAULT_MAX_EXPANSION);
    }

    /**
     * Like {@link #getSeekableFile()}, for a format with its own limit on the compression ratio.
     *
     * @throws InputException as soon as the copy is {@code maxExpansion} times the size of the compressed bytes
     */
    public Path getSeekableFile(int maxExpansion) throws IOException {
        if (file != null) {
            // Random access, as to the entries of a zip file, bypasses the counted stream.
            long fileSize = Files.size(file);
            compressedBytes = () -> fileSize;
            return file;
        }
        if (temporaryFile == null) {
            temporaryFile = Files.createTempFile("holdup-", ".tmp");
            temporaryFile.toFile().deleteOnExit();
            copyTo(temporaryFile, maxExpansion);
        }
        return temporaryFile;
    }

    private void copyTo(Path target, int maxExpansion) throws IOException {
        InputStream in = openStream();
        byte[] buffer = new byte[HEAD_BYTES];
        long totalBytes = 0;
        try (OutputStream out = Files.newOutputStream(target)) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                totalBytes += length;
                if (totalBytes > UNCHECKED_BYTES + maxExpansion * compressedBytes.getAsLong()) {
                    throw new InputException(name + " expands to more than " + maxExpansion
                            + " times its compressed size, which is the limit for a temporary file."
                            + " If it is a valid recording, decompress it first.");
                }
                out.write(buffer, 0, length);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (temporaryFile != null) {
            Files.deleteIfExists(temporaryFile);
        }
    }
}
