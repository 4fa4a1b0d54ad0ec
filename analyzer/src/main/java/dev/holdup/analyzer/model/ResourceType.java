package dev.holdup.analyzer.model;

/** What a thread with work in hand waits for, if it is not a lock. */
public enum ResourceType {
    /** An object that other threads borrow and return. */
    POOL,
    /** Space in a full queue or ring buffer. */
    QUEUE,
    /** A result that another thread computes. */
    FUTURE,
    /** A class that another thread loads or initializes. */
    CLASS,
    /** Any other notification. */
    SIGNAL
}
