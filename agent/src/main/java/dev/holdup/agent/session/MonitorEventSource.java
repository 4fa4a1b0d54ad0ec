package dev.holdup.agent.session;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Measures the rate of the JDK's monitor events from the recording itself, so that they can be sampled. */
final class MonitorEventSource {
    static final String SHARING_MESSAGE =
            "Another JFR recording ran in the same JVM, and also contains Holdup's events."
                    + " To limit its growth, Holdup recorded fewer monitor events, so their estimates are less precise.";

    /** While another recording receives the events too, each one counts this many times against the event budget. */
    private static final int SHARED_EVENT_WEIGHT = 10;

    /** Half of one of JFR's global buffers. */
    private static final long BUSY_BACKLOG_BYTES = 256 << 10;

    private static final long MAX_FLUSH_INTERVAL_NANOS = 2_000_000_000;

    private final JdkInternals internals;
    private final SpoolWriter writer;
    private final MonitorEventCounter counter;
    private final BooleanSupplier isShared;
    private final Consumer<Throwable> failureHandler;
    private volatile long lastFlushNanos = System.nanoTime();

    MonitorEventSource(
            JdkInternals internals,
            SpoolWriter writer,
            MonitorEventCounter counter,
            BooleanSupplier isShared,
            Consumer<Throwable> failureHandler) {
        this.internals = internals;
        this.writer = writer;
        this.counter = counter;
        this.isShared = isShared;
        this.failureHandler = failureHandler;
    }

    /** Whether events arrive fast enough to fill JFR's buffers. This is much cheaper than {@link #countEvents}. */
    boolean isBusy() {
        try {
            return writer.estimateBacklogBytes() > BUSY_BACKLOG_BYTES;
        } catch (IOException e) {
            failureHandler.accept(e);
            return false;
        }
    }

    /** Flushes JFR, and returns the histogram of the monitor events since the previous call. */
    long[] countEvents() {
        try {
            flush();
            writer.copyJdkChunks();
        } catch (IOException | RuntimeException e) {
            failureHandler.accept(e);
        }
        return counter.takeCounts(isShared.getAsBoolean() ? SHARED_EVENT_WEIGHT : 1);
    }

    void flush() throws IOException {
        writer.reserveSpace();
        internals.flushJfr();
        lastFlushNanos = System.nanoTime();
    }

    /** An {@link OutOfMemoryError} can terminate the threads that usually flush, including JFR's own. */
    void flushIfStale() throws IOException {
        if (System.nanoTime() - lastFlushNanos > MAX_FLUSH_INTERVAL_NANOS) {
            flush();
        }
    }
}
