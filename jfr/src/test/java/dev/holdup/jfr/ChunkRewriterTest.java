package dev.holdup.jfr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JDK's own reader checks the output. */
class ChunkRewriterTest {
    private static final String ALLOWED = "test.Allowed";

    // JFR pools a string of this length when it recurs.
    private static final String SECRET = "a secret that only excluded events use";
    private static final String COMMON = "a string that both event types use";

    @Name(ALLOWED)
    @SuppressWarnings("UnusedVariable") // JFR reads the field.
    static final class AllowedEvent extends jdk.jfr.Event {
        String text;
    }

    @Name("test.Excluded")
    @SuppressWarnings("UnusedVariable")
    static final class ExcludedEvent extends jdk.jfr.Event {
        String text;
    }

    @TempDir
    Path directory;

    private final ChunkRewriter rewriter = new ChunkRewriter(ALLOWED::equals);

    @Test
    void copiesAGrowingChunkWithStringsThatWereWithheldEarlier() throws IOException {
        try (Recording recording = new Recording()) {
            recording.start();
            try (RandomAccessFile chunk =
                    new RandomAccessFile(findCurrentChunk().toFile(), "r")) {
                emitExcluded(SECRET);
                emitExcluded(COMMON);
                emitAllowed("first");
                await().pollInSameThread()
                        .atMost(Duration.ofMinutes(1))
                        .until(() -> rewrite(chunk) && !readTexts().isEmpty());
                assertThat(readOutput()).doesNotContain(COMMON);

                emitAllowed(COMMON);
                emitAllowed(COMMON);
                recording.stop();
                rewrite(chunk);
            }
        }

        assertThat(readTexts()).containsExactly("first", COMMON, COMMON);
        assertThat(readOutput()).doesNotContain(SECRET);
        assertThat(readEvents())
                .allMatch(event -> event.getStackTrace()
                        .getFrames()
                        .get(0)
                        .getMethod()
                        .getName()
                        .equals("emitAllowed"));
    }

    @Test
    void failedWriteCanBeRepeated() throws IOException {
        rewriter.addEvent(ALLOWED, Map.of("text", "added"));
        try (RandomAccessFile chunk = recordChunk()) {
            ChunkHeader header = ChunkHeader.readStable(chunk, 0).orElseThrow();
            assertThatIOException()
                    .isThrownBy(() -> rewriter.rewrite(chunk, 0, header, (unused, offset, events) -> {
                        throw new IOException();
                    }));
            rewrite(chunk);
        }

        assertThat(readTexts()).containsExactly(COMMON, COMMON, COMMON, "added");
    }

    @Test
    void adoptsTypeIdsAndReportsDurations() throws IOException {
        List<Long> durations = new ArrayList<>();
        rewriter.setDurationListener((typeName, nanos) -> durations.add(nanos));
        rewriter.adoptTypeIds(Map.of(ALLOWED, 5L));
        try (RandomAccessFile chunk = recordChunk()) {
            rewrite(chunk);
        }

        List<RecordedEvent> events = readEvents();
        assertThat(events)
                .hasSameSizeAs(durations)
                .allMatch(event -> event.getEventType().getId() == 5);
        for (int i = 0; i < events.size(); i++) {
            assertThat(Math.abs(events.get(i).getDuration().toNanos() - durations.get(i)))
                    .isLessThanOrEqualTo(1);
        }
        assertThat(readTexts()).containsExactly(COMMON, COMMON, COMMON);
    }

    private RandomAccessFile recordChunk() throws IOException {
        Path file = directory.resolve("input.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            for (int i = 0; i < 3; i++) {
                emitAllowed(COMMON);
            }
            recording.stop();
            recording.dump(file);
        }
        return new RandomAccessFile(file.toFile(), "r");
    }

    private static Path findCurrentChunk() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("jdk.jfr.repository")))) {
            return files.max(Comparator.naturalOrder()).orElseThrow();
        }
    }

    private static void emitAllowed(String text) {
        AllowedEvent event = new AllowedEvent();
        event.begin();
        event.text = text;
        event.commit();
    }

    private static void emitExcluded(String text) {
        for (int i = 0; i < 3; i++) {
            ExcludedEvent event = new ExcludedEvent();
            event.text = text;
            event.commit();
        }
    }

    /** Returns false if the chunk is not readable yet. */
    private boolean rewrite(RandomAccessFile chunk) throws IOException {
        Optional<ChunkHeader> header = ChunkHeader.readStable(chunk, 0);
        if (header.isPresent()) {
            rewriter.rewrite(chunk, 0, header.get(), this::writeOutput);
        }
        return header.isPresent();
    }

    private void writeOutput(ChunkHeader header, long offset, byte[] events) throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(directory.resolve("output.jfr").toFile(), "rw")) {
            file.write(header.toBytes());
            file.seek(offset);
            file.write(events);
        }
    }

    private String readOutput() throws IOException {
        return Files.readString(directory.resolve("output.jfr"), ISO_8859_1);
    }

    private List<RecordedEvent> readEvents() throws IOException {
        return RecordingFile.readAllEvents(directory.resolve("output.jfr"));
    }

    private List<String> readTexts() throws IOException {
        return readEvents().stream().map(event -> event.getString("text")).toList();
    }
}
