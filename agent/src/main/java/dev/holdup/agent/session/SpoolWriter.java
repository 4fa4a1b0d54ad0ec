package dev.holdup.agent.session;

import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.Failures;
import dev.holdup.agent.spool.JvmDirectory;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the output of JFR and of the stack sampler to the spool, often enough that a killed JVM loses little. It never
 * calls JFR, so JFR may call it while holding its recorder lock. Any method that fails can be called again.
 */
final class SpoolWriter {
    /** Released when the recording stops, so that a full file system has space for the last events and a notice. */
    private static final int RESERVED_BYTES = 1 << 20;

    /** Reads the segments while none is modified. */
    interface SnapshotReader {
        void read(SegmentRotator segments) throws IOException;
    }

    private final JvmDirectory jvmDirectory;
    private final JfrRepository repository;
    private final SegmentRotator segments;
    private final ChunkCopier copier;
    private final Path reservation;
    private @Nullable StackSampler sampler;
    private boolean isFinished;

    SpoolWriter(
            JvmDirectory jvmDirectory,
            JfrRepository repository,
            SegmentRotator segments,
            ObjLongConsumer<String> durationListener)
            throws IOException {
        this.jvmDirectory = jvmDirectory;
        this.repository = repository;
        this.segments = segments;
        copier = new ChunkCopier(repository.openedChunks(), durationListener);
        reservation = jvmDirectory.directory().resolve("reservation");
        try (OutputStream out = new FileOutputStream(reservation.toFile())) {
            RepositoryChunk.writeZeros(out, RESERVED_BYTES);
        }
    }

    /** Starts the sampler last, so that the agent's start-up is not in the profile. The spool is then readable. */
    synchronized void start(@Nullable StackSampler loadedSampler) throws IOException {
        copier.setStartTime(System.currentTimeMillis() * 1_000_000);
        copyJdkChunks();
        sampler = loadedSampler;
        updateSampler();
    }

    /** Throws if the spool's or the repository's file system is nearly full. */
    synchronized void reserveSpace() throws IOException {
        if (!isFinished) {
            Directories.requireFreeSpace(jvmDirectory.directory());
            repository.requireFreeSpace();
            copier.reserveSpace();
        }
    }

    synchronized long estimateBacklogBytes() throws IOException {
        return isFinished ? 0 : copier.estimateBacklogBytes();
    }

    synchronized void copyJdkChunks() throws IOException {
        if (!isFinished) {
            copier.copyNewData(segments.getCurrentSegment());
        }
    }

    /** Returns true once if the sampler has stopped for good. */
    synchronized boolean updateSampler() throws IOException {
        if (isFinished
                || sampler == null
                || sampler.update(segments.getCurrentSegment().getSamplesFile())) {
            return false;
        }
        sampler = null;
        return true;
    }

    /**
     * Starts a segment if one is due, and returns true. JFR must then start a chunk. In the opposite order, the new chunk
     * could be assigned to the old segment, and grow there beyond the size cap.
     */
    synchronized boolean rotateSegmentIfDue() throws IOException {
        if (isFinished || !segments.isRotationDue()) {
            return false;
        }
        copyJdkChunks();
        segments.rotate();
        return true;
    }

    synchronized void readSnapshot(SnapshotReader reader) throws IOException {
        if (!isFinished) {
            copyJdkChunks();
            if (sampler != null) {
                sampler.flush();
                sampler.detectConflict();
            }
            reader.read(segments);
        }
    }

    void releaseReservation() {
        Directories.deleteRecursively(reservation);
    }

    /** Must be called after JFR has stopped. */
    synchronized void finish() {
        if (isFinished) {
            return;
        }
        releaseReservation();
        try (repository) {
            try {
                if (sampler != null) {
                    sampler.stop();
                    sampler.detectConflict();
                }
            } finally {
                copyJdkChunks();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            jvmDirectory.writeNotice(
                    "lost-end", "The last second of the recording is missing: " + Failures.describe(e) + ".");
        }
        isFinished = true;
    }
}
