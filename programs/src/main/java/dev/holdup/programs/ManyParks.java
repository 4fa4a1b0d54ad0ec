package dev.holdup.programs;

import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/**
 * Writes a large, genuine JFR recording: jdk.ThreadPark events on a ReentrantLock from a
 * skewed mix of call paths. Usage: {@code ManyParks out.jfr events distinctStacks}. Two million events
 * make about 75 MB; concatenate recordings for more.
 */
@SuppressWarnings("LockNotBeforeTry") // Nothing between lock and unlock throws.
public final class ManyParks {
    private static Object blocker;

    public static void main(String[] args) throws Exception {
        long events = Long.parseLong(args[1]);
        int stacks = Integer.parseInt(args[2]);
        blocker = syncOfAReentrantLock();
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ThreadPark").withThreshold(Duration.ZERO).withStackTrace();
            recording.start();
            Thread[] threads = new Thread[2];
            for (int t = 0; t < threads.length; t++) {
                SplittableRandom random = new SplittableRandom(t);
                threads[t] = new Thread(
                        () -> {
                            for (long i = 0; i < events / threads.length; i++) {
                                int path = (int) (stacks * Math.pow(random.nextDouble(), 4));
                                descend(path * 0x9E3779B97F4A7C15L, 16);
                            }
                        },
                        "worker-" + t);
                threads[t].start();
            }
            for (Thread thread : threads) {
                thread.join();
            }
            recording.dump(Path.of(args[0]));
        }
    }

    private static Object syncOfAReentrantLock() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Thread waiter = new Thread(lock::lock);
        waiter.start();
        Object sync;
        while ((sync = LockSupport.getBlocker(waiter)) == null) {
            Thread.sleep(1);
        }
        lock.unlock();
        return sync;
    }

    private static void descend(long path, int depth) {
        if (depth == 0) {
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park(blocker);
            return;
        }
        switch ((int) (path >>> 62)) {
            case 0 -> north(path << 2, depth - 1);
            case 1 -> east(path << 2, depth - 1);
            case 2 -> south(path << 2, depth - 1);
            default -> west(path << 2, depth - 1);
        }
    }

    private static void north(long path, int depth) {
        descend(path, depth);
    }

    private static void east(long path, int depth) {
        descend(path, depth);
    }

    private static void south(long path, int depth) {
        descend(path, depth);
    }

    private static void west(long path, int depth) {
        descend(path, depth);
    }
}
