package dev.holdup.analyzer.attribution.frames;

import dev.holdup.analyzer.model.Lock;

/** A lock implementation, such as {@code ReentrantLock} or {@code kernel spinlock}. */
record LockType(String name, Lock.Kind kind, boolean inKernel) {
    /** For a futex wait with no known lock function among its callers. */
    static final LockType FUTEX = new LockType("futex", Lock.Kind.LOCK, false);
}
