package dev.holdup.samples.locks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OptimisticLockTest {
    @Test
    void retriesAReadUntilNoWriterOverlapsIt() {
        OptimisticLock lock = new OptimisticLock("lock");
        AtomicLong attemptCount = new AtomicLong();

        long result = lock.read(() -> {
            if (attemptCount.incrementAndGet() < 3) {
                lock.lock();
                lock.unlock();
            }
            return attemptCount.get();
        });

        assertThat(result).isEqualTo(3);
    }
}
