package dev.holdup.agent.session;

import dev.holdup.probe.runtime.DaemonThreads;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Computes an optional part of the session on a daemon thread. {@code CompletableFuture} would initialize the common
 * pool before the program can configure it, and {@code FutureTask} can be interrupted by the program.
 */
final class BackgroundTask<T> {
    private final Thread thread;
    private volatile @Nullable T result;

    BackgroundTask(String threadName, Callable<T> task, Consumer<Throwable> failureHandler) {
        thread = DaemonThreads.start(threadName, () -> {
            try {
                result = task.call();
            } catch (Exception | Error e) {
                failureHandler.accept(e);
            }
        });
    }

    /** Waits for the task. The result is empty if it failed. */
    Optional<T> awaitResult() {
        boolean wasInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        return Optional.ofNullable(result);
    }
}
