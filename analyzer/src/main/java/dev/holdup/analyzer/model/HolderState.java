package dev.holdup.analyzer.model;

/** What the holder of a contended lock was doing, or that the lock had no holder. */
public enum HolderState {
    RUNNING,
    /** Ready to run, but without a CPU. */
    RUNNABLE,
    /** A virtual thread that is ready to run, but has no carrier. */
    UNMOUNTED,
    /** Sleeping, parked or in I/O. */
    OFF_CPU,
    GC_PAUSE,
    /** Waiting for another lock. */
    WAITING,
    /** The thread ended without releasing the lock. */
    TERMINATED,
    /** No thread held the lock: the next owner was not yet awake or scheduled. */
    HANDOFF,
    UNKNOWN
}
