package dev.holdup.agent.instrumentation;

import dev.holdup.agent.naming.ClassFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which hooks a class may get. */
enum InstrumentationScope {
    NONE,
    KNOWN_METHODS,
    MONITORS,
    ALL;

    /**
     * The JDK's libraries whose monitors programs contend for. The rest of the JDK is the runtime that the hooks stand
     * on. Waits for its monitors are still recorded, by JFR.
     */
    private static final List<String> JDK_LIBRARIES = List.of(
            "java/util/",
            "java/io/",
            "java/net/",
            "java/security/",
            "java/text/",
            "java/sql/",
            "javax/",
            "sun/security/");

    /** A scheduler's retries are how it looks for work, and virtual threads run them in the midst of mounting. */
    private static final List<String> SCHEDULERS =
            List.of("java/util/concurrent/ForkJoin", "java/util/concurrent/DelayScheduler");

    static InstrumentationScope of(String className, @Nullable ClassLoader loader) {
        if (loader == InstrumentationScope.class.getClassLoader() || className.startsWith("dev/holdup/agent/")) {
            return NONE;
        } else if (className.equals("java/lang/StringBuffer")) {
            return MONITORS;
        } else if (className.startsWith(KnownMethodInstrumenter.PROBE_API) || isRuntime(className)) {
            return KnownMethodInstrumenter.isKnownClass(className) ? KNOWN_METHODS : NONE;
        } else if (!ClassFiles.isJdk(loader)) {
            return ALL;
        } else if (startsWithAny(className, SCHEDULERS) || className.startsWith("javax/management/")) {
            return NONE;
        } else if (className.startsWith("java/util/concurrent/") || className.equals("java/util/Random")) {
            return ALL;
        }
        return startsWithAny(className, JDK_LIBRARIES) ? MONITORS : NONE;
    }

    private static boolean isRuntime(String className) {
        return className.startsWith("java/lang/") || className.startsWith("jdk/");
    }

    private static boolean startsWithAny(String name, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
