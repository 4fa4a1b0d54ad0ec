package dev.holdup.programs;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Programs that survive a {@code StackOverflowError} or an {@code OutOfMemoryError} inside a lock or a park.
 * Usage: {@code ErrorsInLocks overflowInLock|overflowInPark|outOfMemoryInPark}.
 */
@SuppressWarnings("LockNotBeforeTry") // Nothing between lock and unlock throws.
public final class ErrorsInLocks {
    public static final int WAIT_COUNT = 20;

    private static final int OVERFLOW_COUNT = 500;
    private static final int STACK_BYTES = 256 << 10;
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final ReentrantReadWriteLock READ_WRITE = new ReentrantReadWriteLock();
    private static Object allocations;

    private ErrorsInLocks() {}

    private static void recurseThroughLock(int paddingDepth, int remainingDepth) {
        if (paddingDepth <= 0) {
            READ_WRITE.writeLock().lock();
            READ_WRITE.writeLock().unlock();
        }
        if (remainingDepth > 0) {
            recurseThroughLock(paddingDepth - 1, remainingDepth - 1);
        }
    }

    /** Prints the share of overflows that leave the write lock held, while another thread contends for it. */
    private static void overflowInLock() {
        TestThreads.startDaemon("contender", () -> {
            while (true) {
                TestThreads.holdLock(READ_WRITE.writeLock(), 1);
                TestThreads.sleep(2);
            }
        });
        // Until the optimizing compiler has inlined the lock, the JDK's own code leaks it in most overflows.
        for (int i = 0; i < 2000; i++) {
            recurseThroughLock(i % 17, 1000);
        }
        int leakCount = 0;
        for (int i = 0; i < OVERFLOW_COUNT; i++) {
            try {
                recurseThroughLock(i % 17, Integer.MAX_VALUE);
            } catch (StackOverflowError expected) {
                leakCount += READ_WRITE.isWriteLockedByCurrentThread() ? 1 : 0;
            }
            while (READ_WRITE.isWriteLockedByCurrentThread()) {
                READ_WRITE.writeLock().unlock();
            }
        }
        System.out.println((double) leakCount / OVERFLOW_COUNT);
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void recurseThroughPark() {
        LockSupport.parkNanos(ErrorsInLocks.class, 1);
        recurseThroughPark();
    }

    private static void overflowInPark() {
        try {
            recurseThroughPark();
        } catch (StackOverflowError expected) {
            waitForSlowHolder();
        }
    }

    /** Keeps the heap full for longer than the period of any of the agent's threads. */
    private static void exhaustHeapInPark() {
        LockSupport.parkNanos(ErrorsInLocks.class, 1);
        for (long start = System.nanoTime(); System.nanoTime() - start < 1_200_000_000; ) {
            fillHeap();
            LockSupport.parkNanos(ErrorsInLocks.class, 100_000_000);
        }
        allocations = null;
        System.gc();
        waitForSlowHolder();
    }

    private static void fillHeap() {
        for (int length = 1 << 18; length > 0; ) {
            try {
                Object[] block = new Object[length];
                block[0] = allocations;
                allocations = block;
            } catch (OutOfMemoryError expected) {
                length /= 8;
            }
        }
    }

    private static void holdUntilContended() {
        LOCK.lock();
        try {
            TestThreads.waitUntil(LOCK::hasQueuedThreads);
            TestThreads.sleep(30);
        } finally {
            LOCK.unlock();
        }
    }

    private static void waitForSlowHolder() {
        for (int i = 0; i < WAIT_COUNT; i++) {
            Thread holder = TestThreads.startDaemon("holder", ErrorsInLocks::holdUntilContended);
            TestThreads.waitUntil(LOCK::isLocked);
            LOCK.lock();
            LOCK.unlock();
            TestThreads.join(holder);
        }
    }

    public static void main(String[] args) {
        Runnable scenario = switch (args[0]) {
            case "overflowInLock" -> ErrorsInLocks::overflowInLock;
            case "overflowInPark" -> ErrorsInLocks::overflowInPark;
            case "outOfMemoryInPark" -> ErrorsInLocks::exhaustHeapInPark;
            default -> throw new IllegalArgumentException("Unknown scenario: " + args[0]);
        };
        new Thread(null, scenario, "victim", STACK_BYTES).start();
    }
}
