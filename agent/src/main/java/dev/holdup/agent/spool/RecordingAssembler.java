package dev.holdup.agent.spool;

import dev.holdup.agent.spool.JvmDirectory.Segment;
import dev.holdup.jfr.ChunkHeader;
import dev.holdup.jfr.ChunkRewriter;
import dev.holdup.jfr.MalformedChunkException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Concatenates the chunks of a spool into one JFR file. Readers tell JVMs apart by the order: for each JVM, the JDK's
 * chunks and then the sampler's, oldest first.
 */
public final class RecordingAssembler {
    private static final String NOTICE_EVENT = "holdup.Notice";

    private record Chunk(Path file, long offset, ChunkHeader header, EventFilter filter, Jvm jvm) {
        boolean isEventAllowed(String typeName) {
            return filter.test(typeName) || (jvm.isAgentless() && EventFilter.AGENTLESS_EVENTS.contains(typeName));
        }
    }

    private record Jvm(int index, boolean isAgentless) {}

    private final List<Chunk> chunks = new ArrayList<>();
    private final Map<String, Notice> noticesByCode = new LinkedHashMap<>();

    /** Indexes directories that no longer change. If they exceed {@code maxBytes}, the newest segments are kept. */
    public RecordingAssembler(List<JvmDirectory> jvmDirectories, long maxBytes) throws IOException {
        Set<Segment> selected = selectNewestSegments(jvmDirectories, maxBytes);
        for (int index = 0; index < jvmDirectories.size(); index++) {
            JvmDirectory directory = jvmDirectories.get(index);
            Jvm jvm = new Jvm(index, directory.isAgentless());
            directory.readNotices().forEach(this::addNotice);
            List<Segment> segments =
                    directory.listSegments().stream().filter(selected::contains).toList();
            for (Segment segment : segments) {
                boolean hasSamples = Files.exists(segment.getSamplesFile());
                for (Path file : segment.listJdkChunkFiles()) {
                    indexChunks(file, hasSamples ? EventFilter.JDK : EventFilter.JDK_WITH_SAMPLES, jvm);
                }
            }
            for (Segment segment : segments) {
                indexChunks(segment.getSamplesFile(), EventFilter.SAMPLER, jvm);
            }
        }
    }

    public static Notice createSizeCapNotice(long maxBytes) {
        return new Notice(
                "size-cap",
                "The recording exceeded its size cap of " + (maxBytes >> 20) + " MB, so its oldest part was dropped.");
    }

    private Set<Segment> selectNewestSegments(List<JvmDirectory> jvmDirectories, long maxBytes) {
        List<Segment> newestFirst = jvmDirectories.stream()
                .flatMap(directory -> directory.listSegments().stream())
                .sorted(Comparator.comparingLong(Segment::getStartMillis).reversed())
                .toList();
        Set<Segment> selected = new HashSet<>();
        long totalBytes = 0;
        // A new segment may have only samples, and no wait events.
        boolean hasJdkChunk = false;
        for (Segment segment : newestFirst) {
            totalBytes += segment.getSize();
            if (totalBytes > maxBytes && hasJdkChunk) {
                addNotice(createSizeCapNotice(maxBytes));
                break;
            }
            selected.add(segment);
            hasJdkChunk |= !segment.listJdkChunkFiles().isEmpty();
        }
        return selected;
    }

    private void indexChunks(Path path, EventFilter filter, Jvm jvm) throws IOException {
        if (!Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            long offset = 0;
            Optional<ChunkHeader> header = ChunkHeader.readStable(file, offset);
            while (header.isPresent()) {
                chunks.add(new Chunk(path, offset, header.get(), filter, jvm));
                offset += header.get().size();
                header = ChunkHeader.readStable(file, offset);
            }
        }
    }

    /** Whether {@code path} is a file whose first chunk is complete. */
    public static boolean startsWithCompleteChunk(Path path) {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            return ChunkHeader.readStable(file, 0).isPresent();
        } catch (IOException e) {
            return false;
        }
    }

    /** Adds a notice, unless one with the same code exists. */
    public void addNotice(Notice notice) {
        noticesByCode.putIfAbsent(notice.code(), notice);
    }

    public List<Notice> getNotices() {
        return List.copyOf(noticesByCode.values());
    }

    public boolean isEmpty() {
        return chunks.isEmpty();
    }

    /** Returns the path of the written file. */
    public Path writeTo(RecordingOutput output) throws IOException {
        return output.write(this::copyChunks);
    }

    private void copyChunks(OutputStream out) throws IOException {
        Set<Notice> writtenNotices = new HashSet<>();
        Map<String, Long> firstTypeIds = Map.of();
        for (Chunk chunk : chunks) {
            ChunkRewriter rewriter = new ChunkRewriter(chunk::isEventAllowed);
            rewriter.setProcessIndex(chunk.jvm().index());
            if (chunk.filter() == EventFilter.SAMPLER) {
                rewriter.adoptTypeIds(firstTypeIds);
            }
            for (Notice notice : noticesByCode.values()) {
                if (!writtenNotices.contains(notice)) {
                    rewriter.addEvent(NOTICE_EVENT, Map.of("code", notice.code(), "message", notice.message()));
                }
            }
            try (RandomAccessFile file = new RandomAccessFile(chunk.file().toFile(), "r")) {
                rewriter.rewrite(file, chunk.offset(), chunk.header(), (header, offset, events) -> {
                    out.write(header.toBytes());
                    out.write(events);
                });
            } catch (MalformedChunkException e) {
                addNotice(new Notice("damaged-chunk", "A damaged chunk was omitted: " + e.getMessage() + "."));
            }
            Map<String, Long> typeIds = rewriter.getTypeIds();
            if (typeIds.containsKey(NOTICE_EVENT)) {
                writtenNotices.addAll(noticesByCode.values());
            }
            firstTypeIds = firstTypeIds.isEmpty() ? typeIds : firstTypeIds;
        }
    }
}
