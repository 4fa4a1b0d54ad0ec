package dev.holdup.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/**
 * Many threads on one lock, each of which takes a quick path and now and then a slow one. It times its own waits.
 *
 * <p>Usage: {@code RareSlowPath seconds threads option... lockKind...}. Options: {@code sleeping} or {@code busy} (the slow path;
 * with neither there is none), {@code deep} (200 frames) and {@code virtual}. Each kind of lock runs in turn, and prints a line
 * for its quick site as {@link KnownContention} does. The slow path holds a lock for over 99% of the time that it is held.
 */
@SuppressWarnings("LockNotBeforeTry") // Nothing between lock and unlock throws.
public final class RareSlowPath {
    private static final int SLOW_ONE_IN = 400;
    private static final long SLOW_NANOS = 5_000_000;

    private final Object monitor = new Object();
    private final Lock reentrant = new ReentrantLock();
    private final Mutex mutex = new Mutex();
    private final ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
    private final Semaphore semaphore = new Semaphore(1);
    private final AtomicBoolean flag = new AtomicBoolean();

    private final List<String> options;
    private volatile boolean running;

    private static final class Mutex {
        private final Sync sync = new Sync();

        void lock() {
            sync.acquire(1);
        }

        void unlock() {
            sync.release(1);
        }

        @SuppressWarnings("serial")
        private static final class Sync extends AbstractQueuedLongSynchronizer {
            @Override
            protected boolean tryAcquire(long unused) {
                return compareAndSetState(0, 1);
            }

            @Override
            protected boolean tryRelease(long unused) {
                setState(0);
                return true;
            }
        }
    }

    static final class SiteTotals {
        long operations;
        long waited;
        long start;
        long work;

        void begin() {
            start = System.nanoTime();
        }

        void end() {
            waited += System.nanoTime() - start;
            operations++;
        }
    }

    private RareSlowPath(List<String> options) {
        this.options = options;
    }

    void monitorQuick(SiteTotals totals) {
        totals.begin();
        synchronized (monitor) {
            runQuickPath(totals);
        }
    }

    void monitorSlow(SiteTotals totals) {
        totals.begin();
        synchronized (monitor) {
            runSlowPath(totals);
        }
    }

    void reentrantQuick(SiteTotals totals) {
        totals.begin();
        reentrant.lock();
        runQuickPath(totals);
        reentrant.unlock();
    }

    void reentrantSlow(SiteTotals totals) {
        totals.begin();
        reentrant.lock();
        runSlowPath(totals);
        reentrant.unlock();
    }

    void mutexQuick(SiteTotals totals) {
        totals.begin();
        mutex.lock();
        runQuickPath(totals);
        mutex.unlock();
    }

    void mutexSlow(SiteTotals totals) {
        totals.begin();
        mutex.lock();
        runSlowPath(totals);
        mutex.unlock();
    }

    void readWriteQuick(SiteTotals totals) {
        totals.begin();
        readWrite.writeLock().lock();
        runQuickPath(totals);
        readWrite.writeLock().unlock();
    }

    void readWriteSlow(SiteTotals totals) {
        totals.begin();
        readWrite.readLock().lock();
        runSlowPath(totals);
        readWrite.readLock().unlock();
    }

    void semaphoreQuick(SiteTotals totals) {
        totals.begin();
        semaphore.acquireUninterruptibly();
        runQuickPath(totals);
        semaphore.release();
    }

    void semaphoreSlow(SiteTotals totals) {
        totals.begin();
        semaphore.acquireUninterruptibly();
        runSlowPath(totals);
        semaphore.release();
    }

    @SuppressWarnings("ThreadPriorityCheck") // The yield is the back-off under test.
    void flagQuick(SiteTotals totals) {
        totals.begin();
        while (!flag.compareAndSet(false, true)) {
            Thread.yield();
        }
        runQuickPath(totals);
        flag.set(false);
    }

    /** About 100 ns. */
    private static void runQuickPath(SiteTotals totals) {
        totals.end();
        compute(totals, 40);
    }

    private void runSlowPath(SiteTotals totals) {
        totals.end();
        long end = System.nanoTime() + SLOW_NANOS;
        try {
            if (options.contains("sleeping")) {
                Thread.sleep(SLOW_NANOS / 1_000_000);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        while (System.nanoTime() < end) {
            compute(totals, 1000);
        }
    }

    private static void compute(SiteTotals totals, int steps) {
        long value = totals.work;
        for (int i = 0; i < steps; i++) {
            value = (value ^ value >>> 7) * 31 + i;
        }
        totals.work = value;
    }

    private Consumer<SiteTotals> getStep(String lockKind, boolean slow) {
        return switch (lockKind) {
            case "monitor" -> slow ? this::monitorSlow : this::monitorQuick;
            case "reentrant" -> slow ? this::reentrantSlow : this::reentrantQuick;
            case "mutex" -> slow ? this::mutexSlow : this::mutexQuick;
            case "readWrite" -> slow ? this::readWriteSlow : this::readWriteQuick;
            case "semaphore" -> slow ? this::semaphoreSlow : this::semaphoreQuick;
            case "flag" -> this::flagQuick;
            default -> null;
        };
    }

    private void repeat(int depth, String lockKind, SiteTotals quick) {
        if (depth > 0) {
            repeat(depth - 1, lockKind, quick);
            return;
        }
        Consumer<SiteTotals> quickStep = getStep(lockKind, false);
        Consumer<SiteTotals> slowStep = getStep(lockKind, true);
        boolean hasSlowPath = options.contains("sleeping") || options.contains("busy");
        SiteTotals slow = new SiteTotals();
        while (running) {
            if (hasSlowPath && ThreadLocalRandom.current().nextInt(SLOW_ONE_IN) == 0) {
                slowStep.accept(slow);
            } else {
                quickStep.accept(quick);
            }
            compute(quick, 40);
        }
    }

    private void run(String lockKind, int threadCount, double seconds) throws Exception {
        ThreadFactory factory = options.contains("virtual") ? TestThreads.createVirtualThreadFactory() : Thread::new;
        List<SiteTotals> allTotals = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        // The first sleep loads classes, which can pin a virtual thread, so it is kept out of the slow path.
        Thread first = factory.newThread(new FutureTask<>(() -> {
            Thread.sleep(1);
            return null;
        }));
        first.start();
        first.join();
        running = true;
        for (int i = 0; i < threadCount; i++) {
            SiteTotals totals = new SiteTotals();
            allTotals.add(totals);
            threads.add(factory.newThread(() -> repeat(options.contains("deep") ? 200 : 0, lockKind, totals)));
        }
        threads.forEach(Thread::start);
        Thread.sleep((long) (seconds * 1000));
        running = false;
        long operations = 0;
        long waited = 0;
        for (int i = 0; i < threadCount; i++) {
            threads.get(i).join();
            operations += allTotals.get(i).operations;
            waited += allTotals.get(i).waited;
        }
        System.out.println("truth\t" + lockKind + "Quick\t" + operations + "\t" + waited + "\t0");
    }

    public static void main(String[] args) throws Exception {
        List<String> arguments = List.of(args).subList(2, args.length);
        RareSlowPath program = new RareSlowPath(arguments);
        for (String word : arguments) {
            if (program.getStep(word, false) != null) {
                program.run(word, Integer.parseInt(args[1]), Double.parseDouble(args[0]));
            }
        }
    }
}
