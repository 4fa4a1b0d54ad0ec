package dev.holdup.agent.session;

import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.JvmDirectory.Segment;
import dev.holdup.agent.spool.Notice;
import dev.holdup.agent.spool.RecordingAssembler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Creates and deletes segments, to keep a JVM's directory within its size cap and its retention period. */
final class SegmentRotator {
    private static final int SEGMENTS_PER_SIZE_CAP = 8;
    private static final int SEGMENTS_PER_RETENTION = 5;
    private static final long MIN_SEGMENT_MILLIS = 1_000;

    /** async-profiler retains every distinct stack until it restarts, which it does with each segment. */
    private static final long MAX_SEGMENT_MILLIS = Duration.ofMinutes(10).toMillis();

    private final JvmDirectory jvmDirectory;
    private final long maxBytes;
    private final long retentionMillis;
    private final LongSupplier epochMillis;
    private Segment current;

    /** @param retention how much history to keep, or null to keep all of it */
    SegmentRotator(JvmDirectory jvmDirectory, long maxBytes, @Nullable Duration retention, LongSupplier epochMillis)
            throws IOException {
        this.jvmDirectory = jvmDirectory;
        this.maxBytes = maxBytes;
        this.retentionMillis = retention == null ? Long.MAX_VALUE : retention.toMillis();
        this.epochMillis = epochMillis;
        current = jvmDirectory.createSegment(epochMillis.getAsLong());
    }

    Segment getCurrentSegment() {
        return current;
    }

    boolean isRotationDue() {
        long ageMillis = epochMillis.getAsLong() - current.getStartMillis();
        long maxAgeMillis = Math.min(MAX_SEGMENT_MILLIS, retentionMillis / SEGMENTS_PER_RETENTION);
        return ageMillis >= MIN_SEGMENT_MILLIS
                && (ageMillis >= maxAgeMillis || current.getSize() >= maxBytes / SEGMENTS_PER_SIZE_CAP);
    }

    /** Starts a segment, and deletes those that have expired or that leave it no space under the cap. */
    void rotate() throws IOException {
        current = jvmDirectory.createSegment(epochMillis.getAsLong());
        List<Segment> segments = jvmDirectory.listSegments();
        long totalBytes = segments.stream().mapToLong(Segment::getSize).sum() + maxBytes / SEGMENTS_PER_SIZE_CAP;
        // The segment that has just ended is kept regardless of its size.
        for (int i = 0; i < segments.size() - 2; i++) {
            long millisSinceEnd = current.getStartMillis() - segments.get(i + 1).getStartMillis();
            if (millisSinceEnd < retentionMillis) {
                if (totalBytes <= maxBytes) {
                    break;
                }
                Notice notice = RecordingAssembler.createSizeCapNotice(maxBytes);
                jvmDirectory.writeNotice(notice.code(), notice.message());
            }
            totalBytes -= segments.get(i).getSize();
            Directories.deleteRecursively(segments.get(i).directory());
        }
    }

    /** Copies the segments and the notices. */
    void copyTo(JvmDirectory target) throws IOException {
        jvmDirectory.readNotices().forEach(notice -> target.writeNotice(notice.code(), notice.message()));
        for (Segment segment : jvmDirectory.listSegments()) {
            Path directory = target.createSegment(segment.getStartMillis()).directory();
            for (Path file : Directories.listEntries(segment.directory(), "")) {
                Files.copy(file, directory.resolve(file.getFileName()));
            }
        }
    }
}
