package dev.holdup.analyzer.reader.jfr;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.report.WarningText;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class DamagedRecordingTest {
    private final byte[] first = createChunk(0, "A.first:1");
    private final byte[] second = createChunk(1_000, "A.second:1");
    private final byte[] third = createChunk(2_000, "A.third:1");

    @Test
    void aTruncatedFileYieldsEveryWholeChunk() {
        for (int retained : new int[] {3, 40, 100, second.length - 1}) {
            Profile profile = TestRecordingBuilder.load(Filter.ALL, first, Arrays.copyOf(second, retained));
            assertThat(getCallSites(profile)).containsExactly("A.first");
            assertThat(formatDamageWarnings(profile)).contains("offset " + first.length, retained + " bytes");
        }
    }

    @Test
    void readingContinuesAfterATruncatedChunk() {
        Profile profile =
                TestRecordingBuilder.load(Filter.ALL, first, Arrays.copyOf(second, second.length - 20), third);
        assertThat(getCallSites(profile)).containsExactly("A.first", "A.third");
        assertThat(formatDamageWarnings(profile)).contains("offset " + first.length, "truncated by the next chunk");
    }

    @Test
    void equalStackBytesWithDifferentMethodPoolsAreDifferentStacks() {
        assertThat(getCallSites(TestRecordingBuilder.load(Filter.ALL, first, second, third, first)))
                .containsExactly("A.first", "A.second", "A.third");
    }

    @Test
    void anEventOfLengthZeroLosesOnlyItsChunk() {
        Arrays.fill(second, 68, 72, (byte) 0);
        Profile profile = TestRecordingBuilder.load(Filter.ALL, first, second, third);
        assertThat(getCallSites(profile)).containsExactly("A.first", "A.third");
        assertThat(formatDamageWarnings(profile)).contains("offset " + first.length, "event length 0 is outside");
    }

    @Test
    void anEventThatIsShorterThanItsFieldsLosesOnlyItsChunk() {
        int length = second[68] & 0x7f;
        // The bytes that are cut off become an event of a type that nobody reads.
        ByteBuffer.wrap(second)
                .putInt(68, 0x87808000)
                .put(75, (byte) (length - 7))
                .put(76, (byte) 127);

        Profile profile = TestRecordingBuilder.load(Filter.ALL, first, second, third);

        assertThat(getCallSites(profile)).containsExactly("A.first", "A.third");
        assertThat(formatDamageWarnings(profile)).contains("offset " + first.length, "past the end of its event");
    }

    @Test
    void anUnfinishedAsyncProfilerChunkIsReported() {
        ByteBuffer.wrap(second).putLong(8, 1 << 30).putLong(16, 0).putLong(24, 0);
        assertThat(formatDamageWarnings(TestRecordingBuilder.load(Filter.ALL, first, second)))
                .contains("never finished");
    }

    @Test
    void aCorruptCountIsRejectedBeforeAllocation() {
        int strings = (int) ByteBuffer.wrap(first).getLong(24) + 8;
        System.arraycopy(new byte[] {-1, -1, -1, -1, 7}, 0, first, strings, 5);
        assertThatThrownBy(() -> TestRecordingBuilder.load(Filter.ALL, first))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("element count 2147483647 exceeds");
    }

    private static byte[] createChunk(double start, String stack) {
        ChunkWriter chunk = ChunkWriter.jdk(start, start + 1_000);
        chunk.addEvent("jdk.JavaMonitorEnter", start)
                .withMillis("duration", 5)
                .with("eventThread", "a")
                .with("stackTrace", stack);
        return chunk.toBytes();
    }

    private static Iterable<String> getCallSites(Profile profile) {
        return sumWaitTime(profile, row -> getCallSiteMethod(row.stack())).keySet();
    }

    private static String formatDamageWarnings(Profile profile) {
        return profile.warnings().stream()
                .filter(warning -> warning.code().equals("damaged"))
                .map(WarningText::format)
                .toList()
                .toString();
    }
}
