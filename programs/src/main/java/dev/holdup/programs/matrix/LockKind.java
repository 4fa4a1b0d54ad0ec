package dev.holdup.programs.matrix;

/** A scenario's lock. Where it has two modes, the long holder takes the named mode and the short holders the other. */
public enum LockKind {
    MONITOR,
    STRIPED_MONITOR,
    UNFAIR_LOCK,
    FAIR_LOCK,
    STRIPED_LOCK,
    READ_LOCK,
    WRITE_LOCK,
    STAMPED_READ_LOCK,
    STAMPED_WRITE_LOCK,
    SEMAPHORE;

    int getStripeCount() {
        return this == STRIPED_MONITOR || this == STRIPED_LOCK ? 8 : 1;
    }

    boolean isMonitor() {
        return this == MONITOR || this == STRIPED_MONITOR;
    }

    /** {@code WRITE_LOCK} has no {@code AWAIT}, because its short holders are readers and cannot signal. */
    boolean supportsHoldEnd(HoldEnd holdEnd) {
        return switch (holdEnd) {
            case RETURN, EXCEPTION, NEVER -> true;
            case WAIT -> isMonitor();
            case AWAIT -> this == UNFAIR_LOCK || this == FAIR_LOCK || this == STRIPED_LOCK;
        };
    }
}
