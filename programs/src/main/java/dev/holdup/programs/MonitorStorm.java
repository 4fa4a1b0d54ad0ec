package dev.holdup.programs;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * Blocks on monitors as often as it can, and prints the JVM's own count of that and the nanoseconds that it measured.
 * Usage: {@code THREADS MILLIS [BLOCKS]}, where it goes on until it has blocked that often.
 */
public final class MonitorStorm {
    private static final int THREADS_PER_MONITOR = 4;
    private static final LongAdder WAITED = new LongAdder();

    private static volatile boolean over;

    private MonitorStorm() {}

    public static void main(String[] args) throws InterruptedException {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        long leastBlocks = args.length > 2 ? Long.parseLong(args[2]) : 0;
        List<Thread> workers = new ArrayList<>();
        Object shared = null;
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Object counter = i % THREADS_PER_MONITOR == 0 ? new Object() : shared;
            shared = counter;
            workers.add(new Thread(() -> {
                while (!over) {
                    increment(counter);
                    giveWay();
                }
            }));
        }
        workers.forEach(Thread::start);
        Thread.sleep(Long.parseLong(args[1]));
        long blocks;
        do {
            Thread.sleep(20);
            blocks = workers.stream()
                    .map(worker -> bean.getThreadInfo(worker.getId()))
                    .mapToLong(ThreadInfo::getBlockedCount)
                    .sum();
        } while (blocks < leastBlocks);
        over = true;
        for (Thread worker : workers) {
            worker.join();
        }
        System.out.println(blocks + " " + WAITED);
    }

    private static void increment(Object counter) {
        long start = System.nanoTime();
        long waited;
        synchronized (counter) {
            waited = System.nanoTime() - start;
            giveWay();
        }
        WAITED.add(waited);
    }

    /** Gives the others a turn even on one CPU. A yield would give any busy process a whole time slice. */
    private static void giveWay() {
        LockSupport.parkNanos(1);
    }
}
