package dev.holdup.programs.matrix;

/** How the long hold ends. */
public enum HoldEnd {
    RETURN,
    EXCEPTION,
    /** {@code Object.wait}, until a short holder notifies. The re-entry is a wait. */
    WAIT,
    /** {@code Condition.await}, until a short holder signals. The re-entry is a wait. */
    AWAIT,
    /** The lock is still held when the JVM exits. */
    NEVER
}
