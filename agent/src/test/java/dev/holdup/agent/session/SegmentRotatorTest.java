package dev.holdup.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.agent.spool.JvmDirectory;
import dev.holdup.agent.spool.JvmDirectory.Segment;
import dev.holdup.agent.spool.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentRotatorTest {
    private static final long START_MILLIS = 1_800_000_000_000L;

    @TempDir
    Path directory;

    private long nowMillis = START_MILLIS;

    @Test
    void keepsTheRetentionPeriodAndAtMostTwoFifthsMore() throws IOException {
        JvmDirectory jvm = new JvmDirectory(directory);
        SegmentRotator rotator = new SegmentRotator(jvm, 1 << 20, Duration.ofSeconds(100), () -> nowMillis);

        for (int second = 1; second <= 400; second++) {
            advanceOneSecond(rotator);
            long keptSeconds = (nowMillis - jvm.listSegments().get(0).getStartMillis()) / 1000;
            assertThat(keptSeconds).isBetween(Math.min(second, 100L), 140L);
        }
        assertThat(jvm.readNotices()).isEmpty();
    }

    @Test
    void staysWithinTheSizeCapAndWritesANotice() throws IOException {
        JvmDirectory jvm = new JvmDirectory(directory);
        SegmentRotator rotator = new SegmentRotator(jvm, 8_000, null, () -> nowMillis);

        for (int second = 1; second <= 20; second++) {
            Files.write(rotator.getCurrentSegment().getSamplesFile(), new byte[1_000]);
            assertThat(jvm.listSegments().stream().mapToLong(Segment::getSize).sum())
                    .isEqualTo(Math.min(second, 8) * 1_000L);
            advanceOneSecond(rotator);
        }
        assertThat(jvm.readNotices()).extracting(Notice::code).containsExactly("size-cap");
    }

    private void advanceOneSecond(SegmentRotator rotator) throws IOException {
        nowMillis += 1000;
        if (rotator.isRotationDue()) {
            rotator.rotate();
        }
    }
}
