package dev.holdup.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Four threads take turns at two locks, and sleep while they hold them. */
public final class SlowHolder {
    private static final int THREADS = 4;
    private static final int ROUNDS = 25;

    private final ReentrantLock journal = new ReentrantLock(true);
    private final Object index = new Object();
    private boolean allCame;

    public static void main(String[] args) throws InterruptedException {
        SlowHolder shared = new SlowHolder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            threads.add(new Thread(shared::work, "</script>锁-" + i));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void work() {
        for (int round = 0; round < ROUNDS; round++) {
            append();
        }
        for (int round = 0; round < ROUNDS; round++) {
            reindex();
        }
    }

    private void append() {
        journal.lock();
        try {
            // The first hold lasts until all have come. The lock is fair, so from then on every thread waits.
            do {
                LockSupport.parkNanos(5_000_000);
                allCame |= journal.getQueueLength() == THREADS - 1;
            } while (!allCame);
        } finally {
            journal.unlock();
        }
    }

    private void reindex() {
        synchronized (index) {
            LockSupport.parkNanos(2_000_000);
        }
    }
}
