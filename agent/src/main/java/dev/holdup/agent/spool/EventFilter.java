package dev.holdup.agent.spool;

import java.util.Set;
import java.util.function.Predicate;

/**
 * The event types that Holdup stores. All recordings in a JVM share their chunks, so a chunk can hold the environment
 * that another recording requested. These are allow-lists, so that the events of a future JDK and of the program are
 * excluded by default.
 */
public enum EventFilter implements Predicate<String> {
    /** For the JDK's chunks, while async-profiler samples. The JDK's samples are then another recording's. */
    JDK,
    /** For the JDK's chunks, while JFR's sampler replaces async-profiler. */
    JDK_WITH_SAMPLES,
    /** For async-profiler's chunks. */
    SAMPLER;

    /** Without the agent's events, these are the only record of waits. */
    static final Set<String> AGENTLESS_EVENTS = Set.of("jdk.JavaMonitorEnter", "jdk.ThreadPark");

    private static final Set<String> JDK_EVENTS = Set.of(
            "jdk.JavaMonitorEnter",
            "jdk.JavaMonitorWait",
            "jdk.VirtualThreadPinned",
            "jdk.GCPhasePause",
            "jdk.ThreadStart",
            "jdk.ThreadEnd",
            "jdk.DataLoss");
    private static final Set<String> JDK_SAMPLES = Set.of("jdk.ExecutionSample", "jdk.NativeMethodSample");
    private static final Set<String> SAMPLER_EVENTS =
            Set.of("jdk.ExecutionSample", "profiler.WallClockSample", "jdk.ActiveSetting", "jdk.ActiveRecording");

    @Override
    public boolean test(String typeName) {
        return switch (this) {
            case JDK -> typeName.startsWith("holdup.") || JDK_EVENTS.contains(typeName);
            case JDK_WITH_SAMPLES -> JDK.test(typeName) || JDK_SAMPLES.contains(typeName);
            case SAMPLER -> SAMPLER_EVENTS.contains(typeName);
        };
    }
}
