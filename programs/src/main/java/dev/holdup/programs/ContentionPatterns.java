package dev.holdup.programs;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Contention in many patterns, each forced to happen so that its counts are known. Usage: {@code ContentionPatterns pattern...}.
 *
 * <p>A compare-and-set is made to fail by changing the value between the read and the attempt.
 */
@SuppressWarnings({"LockNotBeforeTry", "ThreadPriorityCheck"}) // The patterns under test.
public final class ContentionPatterns {
    public static final int FAILURES = 300;
    public static final int TRIES = 25;

    private static final VarHandle HANDLED = findHandle();
    private static final AtomicLongFieldUpdater<ContentionPatterns> UPDATER =
            AtomicLongFieldUpdater.newUpdater(ContentionPatterns.class, "updated");

    private final AtomicLong atomic = new AtomicLong();
    private final AtomicLong exchanged = new AtomicLong();
    private final AtomicLong functional = new AtomicLong();
    private final AtomicLong idle = new AtomicLong();
    private final AtomicLong rare = new AtomicLong();
    private final AtomicBoolean started = new AtomicBoolean(true);
    private final Root root = new Root();
    private volatile long handled;
    private volatile long updated;
    private int attemptCount;

    private final ReentrantLock first = new ReentrantLock();
    private final ReentrantLock second = new ReentrantLock();
    private final ReentrantLock busy = new ReentrantLock();
    private final Object left = new Object();
    private final Object right = new Object();
    private final CountDownLatch startLatch = new CountDownLatch(1);
    private volatile boolean ready;

    private static final class Root {
        private final AtomicLong version = new AtomicLong();

        boolean tryAdvance(long seen) {
            return version.compareAndSet(seen, seen + 1);
        }
    }

    private static VarHandle findHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(ContentionPatterns.class, "handled", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ContentionPatterns.handled", e);
        }
    }

    /** Makes two attempts in three expect a stale value. */
    private long getExpectedValue(long seen) {
        return attemptCount++ % 3 == 2 ? seen : seen - 1;
    }

    void viaAtomic() {
        long seen;
        do {
            seen = getExpectedValue(atomic.get());
        } while (!atomic.compareAndSet(seen, seen + 1));
    }

    void viaHandle() {
        while (true) {
            long seen = getExpectedValue(handled);
            if (HANDLED.compareAndSet(this, seen, seen + 1)) {
                return;
            }
        }
    }

    void viaUpdater() {
        boolean done = false;
        while (!done) {
            long seen = getExpectedValue(updated);
            done = UPDATER.compareAndSet(this, seen, seen + 1);
        }
    }

    void viaExchange() {
        long seen;
        do {
            seen = getExpectedValue(exchanged.get());
        } while (exchanged.compareAndExchange(seen, seen + 1) != seen);
    }

    void viaFunction() {
        functional.updateAndGet(seen -> getExpectedValue(seen) == seen ? seen : functional.incrementAndGet());
    }

    void viaWrapper() {
        while (!root.tryAdvance(getExpectedValue(root.version.get()))) {
            ready = false;
        }
    }

    void retryOccasionally() {
        for (int i = 0; i < 3 * FAILURES; i++) {
            long seen = rare.get() - (i % 3 == 0 ? 1 : 0);
            if (!rare.compareAndSet(seen, seen + 1)) {
                ready = false;
            }
        }
    }

    void spinInConsecutiveLoops() {
        int spinCount = 0;
        while (ready) {
            Thread.onSpinWait();
        }
        while (idle.get() < 0 || spinCount++ < TRIES) {
            Thread.onSpinWait();
        }
    }

    boolean startOnce() {
        return started.compareAndSet(false, true);
    }

    void setFlagsOnce() {
        for (int i = 0; i < FAILURES; i++) {
            if (started.compareAndSet(false, true) || startOnce()) {
                attemptCount++;
            }
        }
    }

    void workAndYield() {
        List<Integer> done = new ArrayList<>();
        while (done.size() < FAILURES) {
            done.add(0);
            Thread.yield();
        }
    }

    private void failCompareAndSets() {
        for (int i = 0; i < FAILURES / 2; i++) {
            viaAtomic();
            viaHandle();
            viaUpdater();
            viaExchange();
            viaFunction();
            viaWrapper();
        }
        retryOccasionally();
        spinInConsecutiveLoops();
        setFlagsOnce();
        workAndYield();
    }

    void failedTries() {
        for (int i = 0; i < TRIES; i++) {
            if (busy.tryLock()) {
                throw new AssertionError();
            }
        }
    }

    void timedOut() throws InterruptedException {
        if (busy.tryLock(50, TimeUnit.MILLISECONDS)) {
            throw new AssertionError();
        }
    }

    void interrupted() {
        try {
            busy.lockInterruptibly();
        } catch (InterruptedException expected) {
            ready = true;
        }
    }

    private void tryBusyLock() throws InterruptedException {
        startThread(busy::lock).join();
        failedTries();
        timedOut();
        Thread waiter = waitUntilQueued(busy, startThread(this::interrupted));
        for (int i = 0; i < 3; i++) {
            long parks = getParkCount(waiter);
            LockSupport.unpark(waiter);
            TestThreads.waitUntil(() -> getParkCount(waiter) > parks);
        }
        waiter.interrupt();
        waiter.join();
    }

    private static void withLock(ReentrantLock lock) {
        lock.lock();
        lock.unlock();
    }

    private static void contend(ReentrantLock lock, Runnable waiter) throws InterruptedException {
        lock.lock();
        Thread thread = waitUntilQueued(lock, startThread(waiter));
        lock.unlock();
        thread.join();
    }

    private void contendTwoLocks() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            contend(first, () -> withLock(first));
            contend(second, () -> withLock(second));
            System.gc();
        }
    }

    /** A lock that has been waited for but is not kept would show as a leak in a small heap. */
    private void waitForShortLivedLocks() {
        for (int i = 0; i < 1_000_000; i++) {
            if (new Semaphore(0).tryAcquire()) {
                throw new AssertionError();
            }
        }
    }

    void abandonedSpin() {
        int spinCount = 0;
        while (!ready) {
            checkSpinLimit(spinCount++);
            Thread.onSpinWait();
        }
    }

    private static void checkSpinLimit(int spinCount) {
        if (spinCount == TRIES) {
            throw new IllegalStateException();
        }
    }

    private void leaveSpinByException() {
        ready = false;
        for (int i = 0; i < 2; i++) {
            try {
                abandonedSpin();
            } catch (IllegalStateException expected) {
                TestThreads.sleep(200);
            }
        }
    }

    synchronized void reenter() {
        attemptCount++;
    }

    synchronized void holdAndReenter(Runnable whileHeld) {
        whileHeld.run();
        for (int i = 0; i < 30; i++) {
            TestThreads.sleep(10);
            reenter();
        }
    }

    private void reenterMonitor() throws InterruptedException {
        Thread waiter = new Thread(this::reenter);
        holdAndReenter(() -> {
            waiter.start();
            TestThreads.waitUntil(() -> waiter.getState() == Thread.State.BLOCKED);
        });
        waiter.join();
    }

    private void awaitLatch() throws InterruptedException {
        Thread waiter = Thread.currentThread();
        startThread(() -> {
            TestThreads.waitUntil(() -> LockSupport.getBlocker(waiter) != null);
            TestThreads.sleep(100);
            startLatch.countDown();
        });
        startLatch.await();
    }

    void leftThenLock() {
        synchronized (left) {
            ready = true;
            while (!busy.isLocked()) {
                TestThreads.sleep(1);
            }
            busy.lock();
        }
    }

    void lockThenLeft() {
        while (!ready) {
            TestThreads.sleep(1);
        }
        busy.lock();
        synchronized (left) {
            synchronized (right) {
                throw new AssertionError();
            }
        }
    }

    void spinForever() {
        while (started.get()) {
            Thread.onSpinWait();
        }
    }

    private void startLivelock() {
        startThread(this::spinForever);
        TestThreads.sleep(1000);
    }

    private void startDeadlock() {
        Thread one = startThread(this::leftThenLock);
        Thread other = startThread(this::lockThenLeft);
        waitUntilQueued(busy, one);
        TestThreads.waitUntil(() -> other.getState() == Thread.State.BLOCKED);
        TestThreads.sleep(1500);
    }

    private static Thread startThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static Thread waitUntilQueued(ReentrantLock lock, Thread thread) {
        TestThreads.waitUntil(() -> lock.hasQueuedThread(thread) && thread.getState() == Thread.State.WAITING);
        return thread;
    }

    private static long getParkCount(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).getWaitedCount();
    }

    public static void main(String[] args) throws Exception {
        ContentionPatterns program = new ContentionPatterns();
        for (String pattern : args) {
            switch (pattern) {
                case "cas" -> program.failCompareAndSets();
                case "tries" -> program.tryBusyLock();
                case "twoLocks" -> program.contendTwoLocks();
                case "shortLived" -> program.waitForShortLivedLocks();
                case "exception" -> program.leaveSpinByException();
                case "reentry" -> program.reenterMonitor();
                case "latch" -> program.awaitLatch();
                case "livelock" -> program.startLivelock();
                case "deadlock" -> program.startDeadlock();
                default -> throw new IllegalArgumentException("Unknown pattern: " + pattern);
            }
        }
        TestThreads.sleep(100);
    }
}
