package dev.holdup.agent.session;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An open chunk file of JFR's repository. It stays readable after JFR deletes it. */
final class RepositoryChunk implements Closeable {
    /** More than JFR writes between two checks of the session, plus the end of a chunk. */
    static final int RESERVED_BYTES = 4 << 20;

    private static final byte[] ZEROS = new byte[64 << 10];

    private final Path path;
    private final RandomAccessFile file;
    private @Nullable OutputStream padding;

    RepositoryChunk(Path path) throws IOException {
        this.path = path;
        file = new RandomAccessFile(path.toFile(), "r");
    }

    static void writeZeros(OutputStream out, long byteCount) throws IOException {
        for (long written = 0; written < byteCount; written += ZEROS.length) {
            out.write(ZEROS);
        }
    }

    RandomAccessFile file() {
        return file;
    }

    /** Replaces the directory entry by an empty file. The JVM continues to write through its open descriptor. */
    void unlink() throws IOException {
        OutputStream appender = new FileOutputStream(path.toFile(), true);
        Path placeholder = path.resolveSibling(path.getFileName() + ".empty");
        try {
            Files.move(Files.createFile(placeholder), path, StandardCopyOption.ATOMIC_MOVE);
            padding = appender;
        } catch (IOException | RuntimeException | Error e) {
            appender.close();
            Files.deleteIfExists(placeholder);
            throw e;
        }
    }

    /**
     * Keeps {@link #RESERVED_BYTES} allocated beyond the JVM's write position, if the chunk is unlinked. An append is
     * atomic and the JVM writes at its own offset, so it overwrites the zeros and they never overwrite its data.
     */
    void reserveSpace(long flushedSize) throws IOException {
        if (padding != null) {
            writeZeros(padding, estimateWrittenSize(flushedSize) + RESERVED_BYTES - file.length());
        }
    }

    /**
     * Finds the JVM's write position to within 64 KB. The JVM writes each buffer that fills, but updates the size in the
     * header only when it flushes.
     */
    long estimateWrittenSize(long flushedSize) throws IOException {
        byte[] probe = new byte[256];
        long size = flushedSize;
        while (size + ZEROS.length + probe.length <= file.length()) {
            file.seek(size + ZEROS.length);
            file.readFully(probe);
            if (Arrays.equals(probe, 0, probe.length, ZEROS, 0, probe.length)) {
                break;
            }
            size += ZEROS.length;
        }
        return size;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (padding != null) {
                padding.close();
            }
        }
    }
}
