package dev.holdup.samples.locks;

import dev.holdup.probe.Wait;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * The back-off of one wait, for all spinning locks: spin, sleep, and repeat with a longer sleep. If a lock is still
 * held after many spins, its holder is descheduled, and further spinning only denies it a CPU.
 */
final class SpinDelay implements AutoCloseable {
    /** About two minutes of sleep, although a spinlock should be held for a few instructions. */
    private static final int MAX_DELAYS = 1000;

    private static final long MIN_DELAY_MICROS = 1_000;
    private static final long MAX_DELAY_MICROS = 1_000_000;

    private final String lockName;
    private final Backoff backoff;
    private final Wait wait;
    private final LongConsumer sleepMicros;
    private final long spinsPerDelay;
    private long spinCount;
    private int delayCount;
    private long delayMicros = MIN_DELAY_MICROS;

    SpinDelay(String lockName, Backoff backoff, Wait wait) {
        this(lockName, backoff, wait, SpinDelay::sleepUninterruptibly);
    }

    SpinDelay(String lockName, Backoff backoff, Wait wait, LongConsumer sleepMicros) {
        this.lockName = lockName;
        this.backoff = backoff;
        this.wait = wait;
        this.sleepMicros = sleepMicros;
        spinsPerDelay = backoff.getSpinsPerDelay();
    }

    /** Call this after each failed attempt. */
    void spin() {
        Thread.onSpinWait();
        wait.spun();
        if (++spinCount >= spinsPerDelay) {
            spinCount = 0;
            backOff();
        }
    }

    private void backOff() {
        if (++delayCount > MAX_DELAYS) {
            throw new IllegalStateException("stuck spinlock: " + lockName);
        }
        wait.delayed();
        sleepMicros.accept(delayMicros);
        // Random growth desynchronizes waiters. Unlike a cap, wrapping lets a long waiter retry frequently again.
        delayMicros += Math.round(delayMicros * ThreadLocalRandom.current().nextDouble());
        if (delayMicros > MAX_DELAY_MICROS) {
            delayMicros = MIN_DELAY_MICROS;
        }
    }

    @Override
    public void close() {
        if (spinCount > 0 || delayCount > 0) {
            backoff.adapt(delayCount > 0);
        }
    }

    /** Ignores interrupts, or an interrupted waiter would exhaust its delays at once and report a stuck lock. */
    private static void sleepUninterruptibly(long micros) {
        long remainingNanos = TimeUnit.MICROSECONDS.toNanos(micros);
        long deadline = System.nanoTime() + remainingNanos;
        boolean interrupted = false;
        for (; remainingNanos > 0; remainingNanos = deadline - System.nanoTime()) {
            try {
                TimeUnit.NANOSECONDS.sleep(remainingNanos);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
