package dev.holdup.agent.naming;

import dev.holdup.probe.runtime.DaemonThreads;
import dev.holdup.probe.runtime.FailureCounter;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Runs tasks on a thread of its own. Reading a class file runs the program's class loader, which can block, so neither
 * the program's threads nor the sampler do it.
 */
public final class BackgroundExecutor implements AutoCloseable {
    private static final long POLL_INTERVAL_NANOS = 200_000_000;
    private static final long DRAIN_TIMEOUT_NANOS = 500_000_000;

    /** A task whose failure is counted. */
    public interface Task {
        void run() throws AnalyzerException;
    }

    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final FailureCounter failures;
    private final Thread thread;
    private volatile boolean isClosed;

    public BackgroundExecutor(FailureCounter failures) {
        this.failures = failures;
        thread = DaemonThreads.start("sites", this::runUntilClosed);
    }

    /** Queues a task for the next poll, which spares the calling thread a system call. */
    void submit(Task task) {
        tasks.add(task);
    }

    public void execute(Task task) {
        submit(task);
        LockSupport.unpark(thread);
    }

    /** Waits until the queued tasks have run, or for half a second. */
    public void drain() {
        long start = System.nanoTime();
        while (!tasks.isEmpty() && System.nanoTime() - start < DRAIN_TIMEOUT_NANOS) {
            LockSupport.unpark(thread);
            LockSupport.parkNanos(1_000_000);
        }
    }

    private void runUntilClosed() {
        while (!isClosed) {
            try {
                runNextTask();
            } catch (AnalyzerException | RuntimeException | Error e) {
                failures.add(e);
            }
        }
        tasks.clear();
    }

    private void runNextTask() throws AnalyzerException {
        Task task = tasks.peek();
        if (task == null) {
            LockSupport.parkNanos(POLL_INTERVAL_NANOS);
            Thread.interrupted();
            return;
        }
        try {
            task.run();
        } finally {
            tasks.remove();
        }
    }

    @Override
    public void close() {
        isClosed = true;
        LockSupport.unpark(thread);
    }
}
