package dev.holdup.programs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/**
 * A JDK-only program with known contention that times its own waits.
 *
 * <p>Usage: {@code KnownContention [seconds per scenario] [scenario...]}. In each lock scenario one thread
 * holds the lock for a long time ({@code <name>Holder}) and another needs it briefly
 * ({@code <name>Waiter}). Prints one tab-separated line per call site: method, operations,
 * nanoseconds waited, failed compare-and-sets. An idle pool runs throughout and is not contention.
 * The scenario {@code prelude} contends for other locks for a minute, which brings a recorder to its steady rates.
 */
@SuppressWarnings("LockNotBeforeTry") // Nothing between lock and unlock throws.
public final class KnownContention {
    private static final long HOLD_NANOS = 200_000;
    private static final long PAUSE_NANOS = 100_000;
    private static final int PRELUDE_SECONDS = 60;

    private final Object monitor = new Object();
    private final ReentrantLock reentrant = new ReentrantLock();
    private final ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
    private final StampedLock stamped = new StampedLock();
    private final Semaphore semaphore = new Semaphore(1);
    private final AtomicBoolean spinFlag = new AtomicBoolean();
    private final AtomicLong counter = new AtomicLong();

    private final ReentrantLock preludeLock = new ReentrantLock();
    private final AtomicLong preludeCounter = new AtomicLong();

    private static volatile boolean running;

    static final class SiteTotals {
        long operations;
        long waitedNanos;
        long failedCas;
    }

    private interface Step {
        void run(SiteTotals totals);
    }

    private record Site(String method, Step step) {}

    void monitorHolder(SiteTotals totals) {
        long start = System.nanoTime();
        synchronized (monitor) {
            totals.waitedNanos += System.nanoTime() - start;
            computeFor(HOLD_NANOS);
        }
    }

    void monitorWaiter(SiteTotals totals) {
        long start = System.nanoTime();
        synchronized (monitor) {
            totals.waitedNanos += System.nanoTime() - start;
        }
    }

    void reentrantHolder(SiteTotals totals) {
        long start = System.nanoTime();
        reentrant.lock();
        totals.waitedNanos += System.nanoTime() - start;
        computeFor(HOLD_NANOS);
        reentrant.unlock();
    }

    void reentrantWaiter(SiteTotals totals) {
        long start = System.nanoTime();
        reentrant.lock();
        totals.waitedNanos += System.nanoTime() - start;
        reentrant.unlock();
    }

    void readWriteHolder(SiteTotals totals) {
        long start = System.nanoTime();
        readWrite.writeLock().lock();
        totals.waitedNanos += System.nanoTime() - start;
        computeFor(HOLD_NANOS);
        readWrite.writeLock().unlock();
    }

    void readWriteWaiter(SiteTotals totals) {
        long start = System.nanoTime();
        readWrite.readLock().lock();
        totals.waitedNanos += System.nanoTime() - start;
        readWrite.readLock().unlock();
    }

    void stampedHolder(SiteTotals totals) {
        long start = System.nanoTime();
        long stamp = stamped.writeLock();
        totals.waitedNanos += System.nanoTime() - start;
        computeFor(HOLD_NANOS);
        stamped.unlockWrite(stamp);
    }

    void stampedWaiter(SiteTotals totals) {
        long start = System.nanoTime();
        long stamp = stamped.readLock();
        totals.waitedNanos += System.nanoTime() - start;
        stamped.unlockRead(stamp);
    }

    void semaphoreHolder(SiteTotals totals) {
        long start = System.nanoTime();
        semaphore.acquireUninterruptibly();
        totals.waitedNanos += System.nanoTime() - start;
        computeFor(HOLD_NANOS);
        semaphore.release();
    }

    void semaphoreWaiter(SiteTotals totals) {
        long start = System.nanoTime();
        semaphore.acquireUninterruptibly();
        totals.waitedNanos += System.nanoTime() - start;
        semaphore.release();
    }

    void spinHolder(SiteTotals totals) {
        long start = System.nanoTime();
        while (spinFlag.get() || !spinFlag.compareAndSet(false, true)) {
            Thread.onSpinWait();
        }
        totals.waitedNanos += System.nanoTime() - start;
        computeFor(HOLD_NANOS);
        spinFlag.set(false);
    }

    void spinWaiter(SiteTotals totals) {
        long start = System.nanoTime();
        while (spinFlag.get() || !spinFlag.compareAndSet(false, true)) {
            Thread.onSpinWait();
        }
        totals.waitedNanos += System.nanoTime() - start;
        spinFlag.set(false);
    }

    void casSlow(SiteTotals totals) {
        while (true) {
            long seen = counter.get();
            computeFor(20_000);
            if (counter.compareAndSet(seen, seen + 1)) {
                return;
            }
            totals.failedCas++;
        }
    }

    void casQuick(SiteTotals totals) {
        while (true) {
            long seen = counter.get();
            if (counter.compareAndSet(seen, seen + 1)) {
                return;
            }
            totals.failedCas++;
        }
    }

    void contendInEveryWay(SiteTotals totals) {
        preludeLock.lock();
        computeFor(PAUSE_NANOS);
        preludeLock.unlock();
        synchronized (preludeCounter) {
            computeFor(PAUSE_NANOS);
        }
        preludeCounter.updateAndGet(value -> {
            computeFor(PAUSE_NANOS);
            return value + 1;
        });
    }

    private List<Site> getSites(String scenario) {
        return switch (scenario) {
            case "monitor" ->
                List.of(new Site("monitorHolder", this::monitorHolder), new Site("monitorWaiter", this::monitorWaiter));
            case "reentrant" ->
                List.of(
                        new Site("reentrantHolder", this::reentrantHolder),
                        new Site("reentrantWaiter", this::reentrantWaiter));
            case "readWrite" ->
                List.of(
                        new Site("readWriteHolder", this::readWriteHolder),
                        new Site("readWriteWaiter", this::readWriteWaiter));
            case "stamped" ->
                List.of(new Site("stampedHolder", this::stampedHolder), new Site("stampedWaiter", this::stampedWaiter));
            case "semaphore" ->
                List.of(
                        new Site("semaphoreHolder", this::semaphoreHolder),
                        new Site("semaphoreWaiter", this::semaphoreWaiter));
            case "spin" -> List.of(new Site("spinHolder", this::spinHolder), new Site("spinWaiter", this::spinWaiter));
            case "cas" -> List.of(new Site("casQuick", this::casQuick), new Site("casSlow", this::casSlow));
            case "prelude" -> Collections.nCopies(4, new Site("prelude", this::contendInEveryWay));
            default -> throw new IllegalArgumentException("unknown scenario: " + scenario);
        };
    }

    private static void computeFor(long nanos) {
        long end = System.nanoTime() + nanos;
        while (System.nanoTime() < end) {
            // Work, not waiting: no spin hint here.
        }
    }

    private static void run(List<Site> sites, double seconds) throws InterruptedException {
        running = true;
        List<Thread> threads = new ArrayList<>();
        for (Site site : sites) {
            Thread thread = new Thread(() -> repeat(site), site.method());
            thread.start();
            threads.add(thread);
        }
        Thread.sleep((long) (seconds * 500));
        System.gc(); // Moves the locks, so an address is no identity.
        Thread.sleep((long) (seconds * 500));
        running = false;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void repeat(Site site) {
        SiteTotals totals = new SiteTotals();
        SplittableRandom random = new SplittableRandom(site.method().hashCode());
        while (running) {
            site.step().run(totals);
            totals.operations++;
            computeFor(random.nextLong(2 * PAUSE_NANOS));
        }
        System.out.print(String.format(
                Locale.ROOT,
                "truth\t%s\t%d\t%d\t%d%n",
                site.method(),
                totals.operations,
                totals.waitedNanos,
                totals.failedCas));
    }

    public static void main(String[] args) throws Exception {
        double seconds = args.length > 0 ? Double.parseDouble(args[0]) : 2;
        List<String> scenarios = args.length > 1
                ? List.of(args).subList(1, args.length)
                : List.of("monitor", "reentrant", "readWrite", "stamped", "semaphore", "spin", "cas");
        ExecutorService idle = Executors.newFixedThreadPool(8);
        for (int i = 0; i < 8; i++) {
            idle.execute(() -> {});
        }
        KnownContention program = new KnownContention();
        for (String scenario : scenarios) {
            run(program.getSites(scenario), scenario.equals("prelude") ? PRELUDE_SECONDS : seconds);
        }
        idle.shutdown();
    }
}
