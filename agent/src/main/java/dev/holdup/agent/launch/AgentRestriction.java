package dev.holdup.agent.launch;

import java.util.Optional;

/**
 * Why a JVM would not start with {@code -javaagent}, or would not be recorded by it.
 *
 * @param cause a clause for the user that names the flag or the module
 */
public record AgentRestriction(String cause, Fallback fallback) {
    /** What can record the JVM instead. */
    public enum Fallback {
        /** HotSpot refuses every agent, and disables JFR, while it writes a class-data archive or an AOT cache. */
        NONE,
        ASYNC_PROFILER,
        ASYNC_PROFILER_AND_JFR
    }

    public static Optional<AgentRestriction> find(JvmConfiguration jvm) {
        return findArchiveWriter(jvm)
                .map(option -> new AgentRestriction(
                        "it can start neither an agent nor JFR while it writes class data for " + option,
                        Fallback.NONE))
                .or(() -> findAgentCause(jvm).map(cause -> new AgentRestriction(cause, chooseFallback(jvm))));
    }

    private static Optional<String> findArchiveWriter(JvmConfiguration jvm) {
        return jvm.findLastOption("-XX:(ArchiveClassesAtExit|AOTCacheOutput)=.+|-Xshare:dump")
                .or(() -> jvm.findLastOption("-XX:AOTMode=.*").filter(option -> option.matches(".*=(record|create)")))
                .or(() -> jvm.findLastOption("-XX:[-+]AutoCreateSharedArchive").filter(option -> option.contains("+")))
                .or(() -> jvm.findLastOption("-XX:[-+]RecordDynamicDumpInfo").filter(option -> option.contains("+")))
                .map(option -> option.startsWith("-XX:AOTMode") ? option : option.replaceFirst("=.*", ""));
    }

    private static Optional<String> findAgentCause(JvmConfiguration jvm) {
        if (jvm.findLastOption("-Djava\\.system\\.class\\.loader=.+").isPresent()) {
            return Optional.of("the class loader of -Djava.system.class.loader may be unable to load a Java agent");
        } else if (jvm.findLastOption("-XX:AOTCache=.+").isPresent() && !jvm.hasAllModules()) {
            return Optional.of(
                    "a Java agent invalidates -XX:AOTCache, unless Holdup starts java itself on a class path");
        } else if (jvm.image() != null && jvm.image().lacksModule("java.instrument")) {
            return Optional.of("its runtime image lacks the module java.instrument");
        } else if (!hasJfr(jvm)) {
            return Optional.of("it lacks the module jdk.jfr");
        } else if (!jvm.hasModule("java.management", "java.se", "jdk.management", "jdk.management.jfr")) {
            return Optional.of("it lacks the module java.management");
        }
        return Optional.empty();
    }

    /** JFR's flag is given to one known JVM only: it stops any JVM that lacks JFR, or that starts after the recording. */
    private static Fallback chooseFallback(JvmConfiguration jvm) {
        boolean takesJfrFlag = jvm.isJavaCommand()
                && jvm.image() != null
                && jvm.image().isSupported()
                && hasJfr(jvm)
                && jvm.findLastOption("-XX:AOTCache=.+|-XX:-FlightRecorder").isEmpty();
        return takesJfrFlag ? Fallback.ASYNC_PROFILER_AND_JFR : Fallback.ASYNC_PROFILER;
    }

    private static boolean hasJfr(JvmConfiguration jvm) {
        return jvm.hasModule("jdk.jfr", "jdk.management.jfr");
    }
}
