package dev.holdup.analyzer.reader.jfr;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.options.Filter;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Recordings past the limits that the manual states, or past their own. */
class ReaderLimitsTest {
    @Test
    void truncatesALongName() {
        TestRecordingBuilder recording = new TestRecordingBuilder(100, 1);
        recording.addMonitorEnter("a", "A." + "x".repeat(100_000) + ":1", 1, 0, 10);

        assertThat(sumWaitTime(recording.load(), row -> getCallSiteMethod(row.stack()))
                        .keySet())
                .singleElement()
                .asString()
                .startsWith("A.xxx")
                .hasSizeBetween(4_000, 4_200);
    }

    @Test
    void rejectsDeeplyNestedMetadata() {
        int depth = 100_000;
        // The event's type, time, duration and id, and a table of one string.
        ByteBuffer event = ByteBuffer.allocate(8 + 3 * depth).put(new byte[] {0, 0, 0, 0, 1, 3, 1, 'a'});
        while (event.hasRemaining()) {
            // An element of that name, with no attributes and one child.
            event.put(new byte[] {0, 0, 1});
        }

        assertRejected(event.array(), "nests more than 32 levels deep");
    }

    @Test
    void rejectsMetadataThatEndsWithinAVarint() {
        assertRejected(new byte[] {0, 0, 0, (byte) 0x80}, "extends past the end");
    }

    private static void assertRejected(byte[] metadata, String reason) {
        byte[] valid = ChunkWriter.jdk(0, 100).toBytes();
        int offset = (int) ByteBuffer.wrap(valid).getLong(24);
        int length = 3 + metadata.length;
        ByteBuffer chunk = ByteBuffer.allocate(offset + length)
                .put(valid, 0, offset)
                .put(new byte[] {(byte) (length | 0x80), (byte) (length >> 7 | 0x80), (byte) (length >> 14)})
                .put(metadata)
                .putLong(8, offset + length);

        assertThatThrownBy(() -> TestRecordingBuilder.load(Filter.ALL, chunk.array()))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(reason);
    }
}
