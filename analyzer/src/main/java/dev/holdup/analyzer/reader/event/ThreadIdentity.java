package dev.holdup.analyzer.reader.event;

/**
 * A thread of one process.
 *
 * @param id the operating system's thread id, which all profilers share; for a virtual thread, its negated Java id
 */
public record ThreadIdentity(long id, String name, boolean virtual) {
    public static final ThreadIdentity UNKNOWN = new ThreadIdentity(0, "", false);

    /** Whether the thread belongs to Holdup, JFR or async-profiler. */
    public boolean isProfiler() {
        return name.startsWith("holdup-") || name.startsWith("JFR ") || name.startsWith("Async-profiler");
    }
}
