package dev.holdup.samples.workloads;

import java.util.Map;

/** Shared data and the tasks that access it. A violated invariant throws an {@link IllegalStateException}. */
public interface Workload {
    /** Creates a task that one thread runs once per request. All clients are created before any runs. */
    Runnable createClient();

    /** Returns tasks that additional threads repeat, by thread name. They do not count as requests. */
    default Map<String, Runnable> createBackgroundTasks() {
        return Map.of();
    }

    /** Checks the invariants after all threads have ended. */
    void verify(long requestCount);
}
