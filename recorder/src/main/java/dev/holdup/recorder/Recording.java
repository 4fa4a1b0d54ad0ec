package dev.holdup.recorder;

import dev.holdup.recorder.process.ChildProcess;
import dev.holdup.recorder.process.Polling;
import dev.holdup.recorder.process.ProcessSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A recording in progress, of JVMs or of native processes. The message of each {@code IOException} is one line for the
 * user.
 *
 * <pre>{@code
 * try (Recording recording = new JvmRecording(RecordOptions.of(file))) {
 *     ChildProcess process = recording.launch(command);
 *     process.waitForExit();
 *     SavedRecording saved = recording.save();
 * }
 * }</pre>
 */
public interface Recording extends AutoCloseable {
    /** Starts a command, and records it and its descendants. */
    ChildProcess launch(ProcessSpec command) throws IOException;

    /** Whether any process has begun to record. */
    boolean hasStarted();

    /** Whether any process still records. */
    boolean isRunning();

    /** Stops recording, and writes the output file. */
    SavedRecording save() throws IOException;

    /** Stops recording, and deletes the temporary files. */
    @Override
    void close() throws IOException;

    /** Waits until {@code stopCondition} is true or {@code duration} has been recorded. Start-up does not count. */
    default void recordUntil(BooleanSupplier stopCondition, @Nullable Duration duration) {
        if (duration != null) {
            Polling.waitUntil(() -> stopCondition.getAsBoolean() || hasStarted(), null);
        }
        Polling.waitUntil(stopCondition, duration);
    }
}
