package dev.holdup.samples.locks;

import static org.assertj.core.api.Assertions.fail;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;

/** A thread that a test can suspend at a {@link Step} inside a {@link InstrumentedLock}, to force one interleaving. */
final class SteppableThread extends Thread {
    enum Step {
        BEFORE_QUEUE_UPDATE,
        AFTER_QUEUE_UPDATE,
        BEFORE_UNDO_INCREMENT
    }

    /** Only a failing test waits this long. */
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Semaphore resumed = new Semaphore(0);
    private volatile Step breakpoint;
    private volatile boolean suspended;
    private volatile Throwable failure;

    private SteppableThread(Step breakpoint, Runnable task) {
        super(task);
        this.breakpoint = breakpoint;
        setDaemon(true);
        setUncaughtExceptionHandler((_, cause) -> failure = cause);
    }

    static SteppableThread startTask(Runnable task) {
        SteppableThread thread = new SteppableThread(null, task);
        thread.start();
        return thread;
    }

    static SteppableThread startUntilParked(Runnable task) {
        SteppableThread thread = startTask(task);
        thread.awaitCondition("park", thread::isParked);
        return thread;
    }

    static SteppableThread startUntilStep(Step step, Runnable task) {
        SteppableThread thread = new SteppableThread(step, task);
        thread.start();
        thread.awaitCondition("reach " + step, () -> thread.suspended);
        return thread;
    }

    static void onStep(Step step) {
        if (currentThread() instanceof SteppableThread thread && thread.breakpoint == step) {
            thread.suspended = true;
            thread.resumed.acquireUninterruptibly();
        }
    }

    void resumeTask() {
        breakpoint = null;
        resumed.release();
    }

    /** Resumes until {@code step}. Returns false if the task ended first. */
    boolean resumeUntilStep(Step step) {
        breakpoint = step;
        suspended = false;
        resumed.release();
        awaitCondition("reach " + step + " or end", () -> suspended || !isAlive());
        return suspended;
    }

    /** Runs {@code unparker}, which must unpark this thread, and waits until the thread parks again. */
    void awaitParkAfter(Runnable unparker) {
        awaitCondition("park", this::isParked);
        long initialParkCount = getParkCount();
        unparker.run();
        awaitCondition("park again", () -> isParked() && getParkCount() > initialParkCount);
    }

    void awaitMethod(String... methods) {
        awaitCondition(
                "be in " + List.of(methods),
                () -> Arrays.stream(getStackTrace())
                        .anyMatch(frame -> List.of(methods).contains(frame.getMethodName())));
    }

    void awaitCompletion() {
        awaitCondition("finish", () -> !isAlive());
        if (failure != null) {
            fail("The thread failed", failure);
        }
    }

    private boolean isParked() {
        return LockSupport.getBlocker(this) instanceof LWLock && getState() == State.WAITING;
    }

    private long getParkCount() {
        return ManagementFactory.getThreadMXBean().getThreadInfo(threadId()).getWaitedCount();
    }

    private void awaitCondition(String description, BooleanSupplier condition) {
        Awaitility.await("the thread to " + description)
                .atMost(TIMEOUT)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .dontCatchUncaughtExceptions()
                .until(() -> !isAlive() || condition.getAsBoolean());
        if (!isAlive() && !condition.getAsBoolean()) {
            fail("The thread ended, but was expected to " + description, failure);
        }
    }
}
