package dev.holdup.programs;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One lock with a critical section of about 100 ns, taken from three sites in the ratio 6:3:1. Prints its
 * {@link Throughput}. Usage: {@code SaturatedLock seconds threads}.
 */
@SuppressWarnings("LockNotBeforeTry") // Nothing between lock and unlock throws.
public final class SaturatedLock {
    private final ReentrantLock lock = new ReentrantLock();
    private long value;
    private long operations;

    void runFrequentSite() {
        lock.lock();
        compute();
        lock.unlock();
    }

    void runOccasionalSite() {
        lock.lock();
        compute();
        lock.unlock();
    }

    void runRareSite() {
        lock.lock();
        compute();
        lock.unlock();
    }

    private void compute() {
        long next = value;
        for (int i = 0; i < 60; i++) {
            next = (next ^ next >>> 7) * 31 + i;
        }
        value = next;
        operations++;
    }

    private void runRandomSite() {
        int choice = ThreadLocalRandom.current().nextInt(10);
        if (choice < 6) {
            runFrequentSite();
        } else if (choice < 9) {
            runOccasionalSite();
        } else {
            runRareSite();
        }
    }

    private long getOperationCount() {
        lock.lock();
        long count = operations;
        lock.unlock();
        return count;
    }

    public static void main(String[] args) throws InterruptedException {
        SaturatedLock program = new SaturatedLock();
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            Thread thread = new Thread(() -> {
                while (true) {
                    program.runRandomSite();
                }
            });
            thread.setDaemon(true);
            thread.start();
        }
        Throughput.print(Double.parseDouble(args[0]), program::getOperationCount);
    }
}
