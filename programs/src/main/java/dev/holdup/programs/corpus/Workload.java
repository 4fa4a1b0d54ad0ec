package dev.holdup.programs.corpus;

import java.time.Duration;

/** A small service on a real library. Its constructor starts it, and it runs until the JVM exits. */
public interface Workload {
    /** The duration of the {@link SlowMethod}. */
    Duration DELAY = Duration.ofMillis(60);

    /** Handles one request, which calls the {@link SlowMethod} if {@code isSlow}. */
    void handleRequest(boolean isSlow) throws Exception;
}
