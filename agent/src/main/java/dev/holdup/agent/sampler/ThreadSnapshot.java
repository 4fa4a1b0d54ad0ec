package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.StackTable;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A thread's stack and monitors at one instant.
 *
 * @param text the frames as {@link StackTable#format} writes them
 * @param blockedOn the monitor that the thread waits to enter, if it does and the JVM says which
 * @param ownedMonitors for each monitor that the thread owns, the depth of the outermost frame that entered it
 */
@SuppressWarnings("ArrayRecordComponent") // The JVM returns an array, and snapshots are never compared.
record ThreadSnapshot(
        StackTraceElement[] frames, String text, @Nullable MonitorId blockedOn, Map<MonitorId, Integer> ownedMonitors) {
    static ThreadSnapshot of(StackTraceElement[] frames) {
        return of(frames, null, Map.of());
    }

    static ThreadSnapshot of(
            StackTraceElement[] frames, @Nullable MonitorId blockedOn, Map<MonitorId, Integer> ownedMonitors) {
        return new ThreadSnapshot(frames, StackTable.format(frames), blockedOn, ownedMonitors);
    }

    /** Whether the thread is in {@code Object.wait()} with no timeout, which calls its timed overload. */
    boolean isInUntimedWait() {
        return Arrays.stream(frames)
                        .limit(3)
                        .filter(frame -> frame.getClassName().equals("java.lang.Object")
                                && frame.getMethodName().equals("wait"))
                        .count()
                == 2;
    }
}
