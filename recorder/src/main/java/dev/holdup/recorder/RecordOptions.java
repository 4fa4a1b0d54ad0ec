package dev.holdup.recorder;

import dev.holdup.agent.spool.RecordingOutput;
import dev.holdup.agent.spool.Spool;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What to record into, and how much.
 *
 * @param duration how long to record; null means until the program ends or the user interrupts
 * @param maxBytes the size above which the oldest data is dropped
 */
public record RecordOptions(
        RecordingOutput output, @Nullable Duration duration, long maxBytes) {
    /** The whole run, into a file that it may replace. */
    public static RecordOptions of(Path file) {
        return new RecordOptions(new RecordingOutput(file, true), null, Spool.DEFAULT_MAX_BYTES);
    }
}
