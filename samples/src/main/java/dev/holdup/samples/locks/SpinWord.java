package dev.holdup.samples.locks;

import dev.holdup.probe.Wait;

/** Test-and-test-and-set on a word that is 1 while held: the core of a {@link SpinLock} and of a {@link Guard}. */
record SpinWord(String lockName, Word word, Backoff backoff) {
    boolean tryLock() {
        return word.getAndSet(1) == 0;
    }

    /** Reads before the exchange, because each exchange invalidates the holder's copy of the cache line. */
    boolean tryLockIfFree() {
        return word.getOpaque() == 0 && tryLock();
    }

    void spinUntilLocked(Wait wait) {
        try (SpinDelay delay = new SpinDelay(lockName, backoff, wait)) {
            do {
                delay.spin();
            } while (!tryLockIfFree());
        }
    }
}
