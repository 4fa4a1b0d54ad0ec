package dev.holdup.samples;

import dev.holdup.probe.Operations;
import dev.holdup.samples.locks.PaddedMemory;
import dev.holdup.samples.locks.Word;
import dev.holdup.samples.workloads.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs a workload on its threads: warms up, measures throughput, stops, and verifies the invariants. */
final class WorkloadRunner {
    /** Far longer than the longest back-off sleep, which is one second. */
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration WARMUP_BURST = Duration.ofMillis(15);
    private static final Duration WARMUP_PAUSE = Duration.ofMillis(70);
    private static final Duration WARMUP_STEADY_PHASE = Duration.ofMillis(60);
    private static final Duration REPORT_INTERVAL = Duration.ofMillis(250);

    private final Workload workload;
    private final List<Thread> threads = new ArrayList<>();
    private final List<Word> requestCounters = new ArrayList<>();
    private final CountDownLatch startSignal = new CountDownLatch(1);
    private volatile boolean running = true;
    private volatile boolean paused;
    private volatile @Nullable Throwable failure;

    WorkloadRunner(Workload workload, int clientCount) {
        this.workload = workload;
        for (int i = 0; i < clientCount; i++) {
            requestCounters.add(addThread("client-" + i, workload.createClient()));
        }
        workload.createBackgroundTasks().forEach(this::addThread);
    }

    /** Returns client requests per second. Throws if an invariant is violated or a thread hangs. */
    double measureThroughput(Duration warmup, Duration duration) throws InterruptedException {
        start();
        warmUp(warmup);
        double rate = measureRequestRate(duration);
        stopAndVerify(SHUTDOWN_TIMEOUT);
        return rate;
    }

    void start() {
        threads.forEach(Thread::start);
        startSignal.countDown();
    }

    /**
     * Alternates bursts of work with pauses, and then runs continuously. With more threads than CPUs, the JIT compiler
     * would otherwise get so little CPU time that the measurement would run unoptimized code.
     */
    private void warmUp(Duration warmup) throws InterruptedException {
        long end = System.nanoTime() + warmup.toNanos();
        while (end - System.nanoTime()
                > WARMUP_BURST.plus(WARMUP_PAUSE).plus(WARMUP_STEADY_PHASE).toNanos()) {
            Thread.sleep(WARMUP_BURST);
            paused = true;
            Thread.sleep(WARMUP_PAUSE);
            paused = false;
        }
        TimeUnit.NANOSECONDS.sleep(end - System.nanoTime());
    }

    /** Reports operations periodically, so that a partial or truncated recording also has a count. */
    private double measureRequestRate(Duration duration) throws InterruptedException {
        Operations operations = Operations.start();
        long startNanos = System.nanoTime();
        long initialCount = getRequestCount();
        long reportedCount = initialCount;
        long elapsedNanos = 0;
        do {
            TimeUnit.NANOSECONDS.sleep(Math.min(REPORT_INTERVAL.toNanos(), duration.toNanos() - elapsedNanos));
            long count = getRequestCount();
            elapsedNanos = System.nanoTime() - startNanos;
            operations.completed(count - reportedCount);
            reportedCount = count;
        } while (elapsedNanos < duration.toNanos() && running);
        return (reportedCount - initialCount) * 1e9 / elapsedNanos;
    }

    private Word addThread(String name, Runnable task) {
        Word iterationCounter = PaddedMemory.allocatePaddedWord();
        Thread thread = new Thread(() -> runLoop(task, iterationCounter), name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((_, cause) -> {
            failure = cause;
            running = false;
        });
        threads.add(thread);
        return iterationCounter;
    }

    private void runLoop(Runnable task, Word iterationCounter) {
        try {
            // Otherwise the first threads would starve the thread that starts the others.
            startSignal.await();
            for (long count = 1; running; count++) {
                while (paused) {
                    Thread.sleep(WARMUP_BURST.dividedBy(3));
                }
                task.run();
                iterationCounter.setOpaque(count);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    long getRequestCount() {
        long sum = 0;
        for (Word count : requestCounters) {
            sum += count.getOpaque();
        }
        return sum;
    }

    void stopAndVerify(Duration timeout) throws InterruptedException {
        running = false;
        long deadline = System.nanoTime() + timeout.toNanos();
        for (Thread thread : threads) {
            // A thread that failed may still hold a lock, so the others might never finish.
            if (failure == null) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        }
        if (failure != null) {
            throw new IllegalStateException("The sample failed", failure);
        }
        List<String> hungThreads = threads.stream()
                .filter(Thread::isAlive)
                .map(WorkloadRunner::describeHungThread)
                .toList();
        if (!hungThreads.isEmpty()) {
            throw new IllegalStateException("The sample hangs:\n" + String.join("\n", hungThreads));
        }
        workload.verify(getRequestCount());
    }

    private static String describeHungThread(Thread thread) {
        Object lock = LockSupport.getBlocker(thread);
        return thread.getName()
                + (lock != null ? " is parked on " + lock : " is at " + List.of(thread.getStackTrace()));
    }
}
