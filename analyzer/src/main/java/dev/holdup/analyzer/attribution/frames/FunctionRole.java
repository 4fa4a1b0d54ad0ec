package dev.holdup.analyzer.attribution.frames;

/** What the presence of a function on a stack implies about the thread. */
enum FunctionRole {
    /** Not in the table. */
    APPLICATION,
    /** The main loop of a worker, which is idle unless it has called application code. */
    WORKER_LOOP,
    /** A worker that waits for a task. */
    IDLE,
    /** JDK code, which is the call site only if the stack has no application frame. */
    RUNTIME,
    /** A frame without a symbol. */
    UNRESOLVED,
    /** Part of a lock's implementation that does not indicate a wait. */
    INTERNAL,
    /** A sleep, which is a lock wait only if a lock function called it. */
    SLEEP,
    /** A futex wait, which is a lock wait unless a {@link #SLEEP} called it. */
    FUTEX,
    /** The entry point of a lock, which also contains the uncontended fast path. */
    ACQUIRE,
    RELEASE,
    /** Reached only after a failed attempt to acquire. */
    SLOW_PATH,
    /** One name for two overloads: the entry point and the slow path. */
    AQS_ACQUIRE,
    /** A spin loop, including its back-off sleeps. */
    SPIN,
    /** Blocks until the lock is released. */
    PARK,
    /** Uses the slow path of a lock, but is not a lock. */
    LATCH,
    /** Matches {@code --lock-frames}. */
    WRAPPER;

    /** Returns false for the functions that are, or might be, part of a lock. */
    boolean canBeCallSite() {
        return this == APPLICATION || this == WORKER_LOOP || this == IDLE || this == RUNTIME;
    }
}
