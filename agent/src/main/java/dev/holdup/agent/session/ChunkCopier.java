package dev.holdup.agent.session;

import dev.holdup.agent.spool.EventFilter;
import dev.holdup.agent.spool.JvmDirectory.Segment;
import dev.holdup.jfr.ChunkHeader;
import dev.holdup.jfr.ChunkRewriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies the JDK's chunks to the spool as they grow. Only allowed events are copied, because the spool outlives a crash.
 * Data is written before the header that describes it, so a copy is readable whenever the JVM is killed.
 */
final class ChunkCopier {
    private final Queue<RepositoryChunk> chunks;
    private final ObjLongConsumer<String> durationListener;
    private @Nullable Copy current;
    private int copyCount;
    private long startEpochNanos;

    /** @param chunks oldest first; all but the last are finished */
    ChunkCopier(Queue<RepositoryChunk> chunks, ObjLongConsumer<String> durationListener) {
        this.chunks = chunks;
        this.durationListener = durationListener;
    }

    /** Sets the start time of the copies. The agent's start-up would otherwise count as time without waits. */
    void setStartTime(long epochNanos) {
        startEpochNanos = epochNanos;
    }

    /** Returns about how many bytes JFR has written that are not yet copied. */
    long estimateBacklogBytes() throws IOException {
        return current == null ? 0 : current.source.estimateWrittenSize(current.copiedSize) - current.copiedSize;
    }

    void reserveSpace() throws IOException {
        for (RepositoryChunk chunk : chunks) {
            chunk.reserveSpace(current != null && chunk.equals(current.source) ? current.copiedSize : 0);
        }
    }

    /** Copies the new data. A chunk that is copied for the first time goes to {@code segment}. */
    void copyNewData(Segment segment) throws IOException {
        for (RepositoryChunk chunk = chunks.peek(); chunk != null; chunk = chunks.peek()) {
            if (current == null) {
                current = new Copy(chunk, segment.getJdkChunkFile(copyCount++));
            }
            boolean isFinished = chunks.size() > 1;
            current.update();
            if (!isFinished) {
                return;
            }
            current = null;
            chunks.remove().close();
        }
    }

    private final class Copy {
        final RepositoryChunk source;
        final Path target;
        final ChunkRewriter rewriter = new ChunkRewriter(EventFilter.JDK_WITH_SAMPLES);
        long copiedSize;

        Copy(RepositoryChunk source, Path target) {
            this.source = source;
            this.target = target;
            rewriter.setDurationListener(durationListener);
        }

        void update() throws IOException {
            Optional<ChunkHeader> header = ChunkHeader.readStable(source.file(), 0);
            if (header.isPresent()) {
                rewriter.rewrite(source.file(), 0, header.get(), this::write);
                copiedSize = header.get().size();
            }
        }

        private void write(ChunkHeader header, long offset, byte[] events) throws IOException {
            try (RandomAccessFile file = new RandomAccessFile(target.toFile(), "rw")) {
                file.seek(offset);
                file.write(events);
                file.seek(0);
                file.write(header.trimStart(startEpochNanos).toBytes());
            }
        }
    }
}
