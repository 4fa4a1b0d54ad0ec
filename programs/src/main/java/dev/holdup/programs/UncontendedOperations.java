package dev.holdup.programs;

import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * One thread uses locks that no other thread wants, while mostly sleeping threads contend for other locks, as in any
 * service. Prints a line for each operation: its name, its CPU nanoseconds, and the bytes that it allocates.
 */
public final class UncontendedOperations {
    private static final int BATCH_SIZE = 10_000;
    private static final int BATCHES_PER_ROUND = 200;
    private static final int ROUND_COUNT = 9;
    private static final long WARMUP_NANOS = 1_000_000_000;

    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final AtomicLong ATOMIC = new AtomicLong();
    private static final Map<Integer, Integer> MAP = new ConcurrentHashMap<>();

    /** Not private, so that the results count as used. */
    static int sum;

    private static final class Accumulator {
        private int total;

        synchronized Accumulator add(int value) {
            total += value;
            return this;
        }
    }

    private UncontendedOperations() {}

    // Each operation has its own loop, so that the JIT compiles it in place.
    private static void enterMonitor() {
        for (int i = 0; i < BATCH_SIZE; i++) {
            synchronized (MONITOR) {
                sum += i;
            }
        }
    }

    private static void acquireLock() {
        for (int i = 0; i < BATCH_SIZE; i++) {
            LOCK.lock();
            try {
                sum += i;
            } finally {
                LOCK.unlock();
            }
        }
    }

    private static void updateAtomic() {
        for (int i = 0; i < BATCH_SIZE; i++) {
            sum += (int) ATOMIC.updateAndGet(value -> value + 1);
        }
    }

    private static void mergeIntoMap() {
        for (int i = 0; i < BATCH_SIZE; i++) {
            sum += MAP.merge(i & 63, 1, (previous, increment) -> (previous + increment) & 63);
        }
    }

    /** The JIT removes this lock and its object, unless something makes the object escape. */
    private static void enterElidedMonitor() {
        for (int i = 0; i < BATCH_SIZE; i++) {
            sum += new Accumulator().add(i).add(1).total;
        }
    }

    private static void writeLocalStream() {
        for (int i = 0; i < BATCH_SIZE; i++) {
            ByteArrayOutputStream out = new ByteArrayOutputStream(8);
            for (int j = 0; j < 4; j++) {
                out.write(i);
            }
            sum += out.size();
        }
    }

    private static void startContendingThreads() {
        Object monitor = new Object();
        Semaphore permit = new Semaphore(1);
        Lock writeLock = new ReentrantReadWriteLock().writeLock();
        List<Runnable> holds = List.of(
                () -> {
                    synchronized (monitor) {
                        TestThreads.sleep(20);
                    }
                },
                () -> {
                    permit.acquireUninterruptibly();
                    TestThreads.sleep(20);
                    permit.release();
                },
                () -> TestThreads.holdLock(writeLock, 20));
        for (int i = 0; i < 9; i++) {
            Runnable hold = holds.get(i % holds.size());
            TestThreads.startDaemon("contender-" + i, () -> {
                while (true) {
                    hold.run();
                    TestThreads.sleep(1);
                }
            });
        }
    }

    private static void printCost(String name, Runnable batch) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (long end = System.nanoTime() + WARMUP_NANOS; System.nanoTime() < end; ) {
            batch.run();
        }
        double[] nanos = new double[ROUND_COUNT];
        long startBytes = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < ROUND_COUNT; round++) {
            long start = threads.getCurrentThreadCpuTime();
            for (int i = 0; i < BATCHES_PER_ROUND; i++) {
                batch.run();
            }
            nanos[round] = (double) (threads.getCurrentThreadCpuTime() - start) / (BATCHES_PER_ROUND * BATCH_SIZE);
        }
        long bytes = threads.getCurrentThreadAllocatedBytes() - startBytes;
        Arrays.sort(nanos);
        long operationCount = (long) ROUND_COUNT * BATCHES_PER_ROUND * BATCH_SIZE;
        System.out.println(name + '\t' + nanos[ROUND_COUNT / 2] + '\t' + bytes / operationCount);
    }

    public static void main(String[] args) {
        startContendingThreads();
        printCost("monitor", UncontendedOperations::enterMonitor);
        printCost("ReentrantLock", UncontendedOperations::acquireLock);
        printCost("CAS loop", UncontendedOperations::updateAtomic);
        printCost("ConcurrentHashMap.merge", UncontendedOperations::mergeIntoMap);
        printCost("elided monitor", UncontendedOperations::enterElidedMonitor);
        printCost("local ByteArrayOutputStream", UncontendedOperations::writeLocalStream);
    }
}
