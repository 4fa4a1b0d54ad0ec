package dev.holdup.recorder.process;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a condition that another process changes. The interval grows with the wait, because on a busy machine each
 * poll preempts a thread of the recorded program, which may be holding a lock.
 */
public final class Polling {
    private static final long MIN_INTERVAL_NANOS = 5_000_000;
    private static final long MAX_INTERVAL_NANOS = 200_000_000;
    private static final int ELAPSED_TO_INTERVAL_RATIO = 10;

    private Polling() {}

    /** Returns whether {@code condition} became true within {@code timeout}. A null timeout is infinite. */
    public static boolean waitUntil(BooleanSupplier condition, @Nullable Duration timeout) {
        long start = System.nanoTime();
        long timeoutNanos = timeout == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(timeout);
        while (!condition.getAsBoolean()) {
            long elapsed = System.nanoTime() - start;
            if (elapsed >= timeoutNanos) {
                return false;
            }
            long interval = Math.clamp(elapsed / ELAPSED_TO_INTERVAL_RATIO, MIN_INTERVAL_NANOS, MAX_INTERVAL_NANOS);
            LockSupport.parkNanos(Math.min(interval, timeoutNanos - elapsed));
        }
        return true;
    }
}
