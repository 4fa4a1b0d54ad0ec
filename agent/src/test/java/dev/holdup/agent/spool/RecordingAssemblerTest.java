package dev.holdup.agent.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.agent.spool.JvmDirectory.Segment;
import dev.holdup.jfr.ChunkHeader;
import dev.holdup.probe.event.NoticeEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingAssemblerTest {
    private static final int FILE_STATE_OFFSET = 64;

    /** An unfiltered chunk with one notice, and the system properties. */
    private static byte[] chunk;

    @TempDir
    Path directory;

    @BeforeAll
    static void recordChunk(@TempDir Path temporary) throws IOException {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.InitialSystemProperty");
            recording.start();
            NoticeEvent.emit("recorded", "");
            recording.stop();
            recording.dump(temporary.resolve("chunk.jfr"));
        }
        chunk = Files.readAllBytes(temporary.resolve("chunk.jfr"));
    }

    @Test
    void sizeCapNeverKeepsOnlyASegmentWithoutWaits() throws IOException {
        JvmDirectory jvm = new JvmDirectory(directory);
        Files.write(jvm.createSegment(1000).getJdkChunkFile(0), chunk);
        Files.createFile(jvm.createSegment(2000).getSamplesFile());

        RecordingAssembler assembler = new RecordingAssembler(List.of(jvm), chunk.length / 2);

        assertThat(assembler.isEmpty()).isFalse();
        assertThat(assembler.getNotices()).isEmpty();
    }

    /** The first release copied chunks unfiltered, and kept their unfinished state. */
    @Test
    void readsTheSpoolLayoutOfTheFirstRelease() throws IOException {
        Path segment = Files.createDirectories(directory.resolve("jvm-1700000000000-42/segment-1700000000001"));
        byte[] unfinished = Arrays.copyOf(chunk, chunk.length + 100);
        unfinished[FILE_STATE_OFFSET] = 3;
        Files.write(segment.resolve("jdk-1000000000.jfr"), unfinished);
        Files.writeString(segment.resolveSibling("notice-sampler"), "message");
        Files.createFile(segment.resolveSibling("ballast"));

        assertThat(assembleNoticeCodes(Spool.open(directory).listJvmDirectories()))
                .containsExactly("recorded", "sampler");
    }

    @Test
    void replacesADamagedChunkByANotice() throws IOException {
        JvmDirectory jvm = new JvmDirectory(directory);
        Segment segment = jvm.createSegment(1000);
        byte[] damaged = chunk.clone();
        damaged[ChunkHeader.BYTES] = 0;
        Files.write(segment.getJdkChunkFile(0), damaged);
        Files.write(segment.getJdkChunkFile(1), chunk);

        assertThat(assembleNoticeCodes(List.of(jvm))).containsExactly("recorded", "damaged-chunk");
    }

    @Test
    void worksOnAnInterruptedThread() throws IOException {
        Path output;
        Thread.currentThread().interrupt();
        try {
            Spool spool = Spool.create(directory, "spool");
            JvmDirectory jvm = JvmDirectory.create(spool);
            jvm.writeNotice("written", "message");
            Files.write(jvm.createSegment().getJdkChunkFile(0), chunk);
            output = assemble(List.of(jvm));
            spool.delete();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }

        assertThat(RecordingFile.readAllEvents(output)).hasSize(2);
    }

    private Path assemble(List<JvmDirectory> jvms) throws IOException {
        return new RecordingAssembler(jvms, Spool.DEFAULT_MAX_BYTES)
                .writeTo(new RecordingOutput(directory.resolve("output.jfr"), true));
    }

    /** Fails if the output has any other event than a notice. */
    private List<String> assembleNoticeCodes(List<JvmDirectory> jvms) throws IOException {
        List<RecordedEvent> events = RecordingFile.readAllEvents(assemble(jvms));
        return events.stream().map(event -> event.getString("code")).toList();
    }
}
