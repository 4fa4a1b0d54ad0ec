package dev.holdup.agent.sampler;

import org.jspecify.annotations.Nullable;

/** What is known about a monitor's owner at one tick. The constants are compared by identity. */
final class MonitorOwner {
    /** The monitor is free. */
    static final MonitorOwner NONE = new MonitorOwner(null);

    /** The JVM names no platform thread, so the monitor is free unless a virtual thread owns it. */
    static final MonitorOwner NONE_OR_VIRTUAL = new MonitorOwner(null);

    /** The JVM names a carrier, so a virtual thread owns the monitor. */
    static final MonitorOwner VIRTUAL = new MonitorOwner(null);

    /** Only virtual threads wait, for which the JVM does not report the owner. */
    static final MonitorOwner UNREPORTED = new MonitorOwner(null);

    /** A search for the owner failed, or is impossible. */
    static final MonitorOwner UNKNOWN = new MonitorOwner(null);

    private final @Nullable Thread thread;

    MonitorOwner(@Nullable Thread thread) {
        this.thread = thread;
    }

    @Nullable
    Thread thread() {
        return thread;
    }
}
