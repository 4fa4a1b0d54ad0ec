package dev.holdup.analyzer.reader.event;

/**
 * A range of source lines whose use of a lock the agent found in the bytecode.
 *
 * @param firstLine 0 if the site is the whole method
 * @param lockName the lock's field, or empty if the code does not show one
 */
public record CodeSite(Role role, String method, int firstLine, int lastLine, String lockName) {
    /** What the lines do. */
    public enum Role {
        /** They hold a monitor. */
        MONITOR,
        /** They hold a {@code java.util.concurrent} lock, which the first line acquires. */
        HOLD,
        /** They call a lock's method. */
        CALL,
        /** They use a lock that the caller passed in. */
        PASSED,
        SPIN,
        RETRY,
        /** They park in a loop, after the method has claimed a slot or while it offers an object. */
        POLL,
        /** They spin in a method that makes no atomic update, and so acquires nothing. */
        WATCH,
        /** They are the public method of one of the program's own synchronizers. */
        WRAPPER,
        /** A later version of the agent wrote the role. */
        UNKNOWN
    }

    public boolean containsLine(int line) {
        return firstLine == 0 || (line >= firstLine && line <= lastLine);
    }
}
