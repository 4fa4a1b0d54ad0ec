package dev.holdup.agent.session;

import static dev.holdup.agent.session.RepositoryChunk.RESERVED_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepositoryChunkTest {
    @TempDir
    Path directory;

    @Test
    void unlinkedChunkStaysAllocatedAheadOfTheWriterAndKeepsItsData() throws IOException {
        Path path = directory.resolve("chunk.jfr");
        byte[] data = new byte[6 << 20];
        new Random(1).nextBytes(data);
        try (RandomAccessFile writer = new RandomAccessFile(path.toFile(), "rw");
                RepositoryChunk chunk = new RepositoryChunk(path)) {
            chunk.unlink();
            int step = data.length / 12;
            for (int offset = 0; offset < data.length; offset += step) {
                writer.write(data, offset, step);
                chunk.reserveSpace(0);
                assertThat(writer.length() - writer.getFilePointer()).isCloseTo(RESERVED_BYTES, within(128L << 10));
            }

            byte[] actual = new byte[data.length];
            chunk.file().seek(0);
            chunk.file().readFully(actual);
            assertThat(actual).isEqualTo(data);
            assertThat(path).isEmptyFile();
        }
    }

    @Test
    void sharedChunkIsNotPadded() throws IOException {
        Path path = directory.resolve("chunk.jfr");
        try (RandomAccessFile writer = new RandomAccessFile(path.toFile(), "rw");
                RepositoryChunk chunk = new RepositoryChunk(path)) {
            writer.write(1);
            chunk.reserveSpace(0);
        }
        assertThat(path).hasSize(1);
    }
}
