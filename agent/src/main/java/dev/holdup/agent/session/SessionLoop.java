package dev.holdup.agent.session;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The session's thread. A step that throws {@link OutOfMemoryError} is repeated, because the program may recover, and
 * that period is worth recording. Any other failure stops the recording with a notice.
 *
 * <p>The loop allocates nothing, so that it cannot fail itself.
 */
final class SessionLoop implements Runnable {
    private static final long POLL_INTERVAL_NANOS = 100_000_000;
    private static final int POLLS_PER_UPDATE = 4;

    /** Each step must be safe to repeat after it has thrown. */
    interface Steps {
        /** Runs the cheap checks. Returns false to stop. */
        boolean poll() throws IOException;

        /** Updates the spool. Returns false to stop. */
        boolean update() throws IOException;

        void reportEarlyStop(Throwable cause);

        /** Stops the recording. */
        void stop();

        /** Delivers the spool, and removes the instrumentation. */
        void close();
    }

    private final Steps steps;
    private final long durationNanos;
    private final LongSupplier nanoTime;
    private final LongConsumer sleeper;
    private final Runnable[] shutdownSteps;
    private boolean isFailureReported;
    private volatile boolean isStopRequested;
    private volatile @Nullable Throwable failure;

    /** @param duration the time after which to stop, or null for no limit */
    SessionLoop(Steps steps, @Nullable Duration duration, LongSupplier nanoTime, LongConsumer sleeper) {
        this.steps = steps;
        this.durationNanos = duration == null ? Long.MAX_VALUE : duration.toNanos();
        this.nanoTime = nanoTime;
        this.sleeper = sleeper;
        shutdownSteps =
                new Runnable[] {this::reportPendingFailure, steps::stop, this::reportPendingFailure, steps::close};
    }

    /** Sleeps for at most {@code nanos}, and discards an interrupt from the program. */
    static void sleep(long nanos) {
        LockSupport.parkNanos(nanos);
        Thread.interrupted();
    }

    void requestStop() {
        isStopRequested = true;
    }

    /** Takes the failure of any thread. The first one that is not transient stops the recording. */
    void reportFailure(Throwable cause) {
        if (!isTransient(cause) && failure == null) {
            failure = cause;
        }
    }

    @Override
    public void run() {
        runUntilStop();
        // A failure after the recording has stopped is a consequence of the stop.
        if (isStopRequested) {
            failure = null;
        }
        shutDown();
    }

    /** Runs the last steps. A failure of one does not prevent the next. */
    void shutDown() {
        for (Runnable step : shutdownSteps) {
            while (!runStep(step)) {
                sleeper.accept(POLL_INTERVAL_NANOS);
            }
        }
    }

    /** Returns false if the step must be repeated. */
    private boolean runStep(Runnable step) {
        try {
            step.run();
            return true;
        } catch (RuntimeException | Error e) {
            reportFailure(e);
            return !isTransient(e);
        }
    }

    private void reportPendingFailure() {
        Throwable cause = failure;
        if (cause != null && !isFailureReported) {
            steps.reportEarlyStop(cause);
            isFailureReported = true;
        }
    }

    /** Reflection and lambda linkage wrap the error. A class whose initializer failed stays unusable. */
    private static boolean isTransient(Throwable cause) {
        return cause instanceof OutOfMemoryError
                || (cause.getCause() instanceof OutOfMemoryError && !(cause instanceof LinkageError));
    }

    private void runUntilStop() {
        long startNanos = nanoTime.getAsLong();
        for (long pollIndex = 0; !isStopRequested && failure == null; pollIndex++) {
            long remainingNanos = durationNanos - (nanoTime.getAsLong() - startNanos);
            try {
                if (remainingNanos <= 0 || !steps.poll() || (pollIndex % POLLS_PER_UPDATE == 0 && !steps.update())) {
                    return;
                }
            } catch (IOException | RuntimeException | Error e) {
                reportFailure(e);
            }
            if (failure == null) {
                sleeper.accept(Math.min(POLL_INTERVAL_NANOS, remainingNanos));
            }
        }
    }
}
