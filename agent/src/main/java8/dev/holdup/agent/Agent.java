package dev.holdup.agent;

import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * The only class of Holdup that the program's own class loader loads. The rest lives in a loader of its own, so what
 * the JDK opens to the agent stays closed to the program.
 *
 * <p>It is compiled for Java 8: a JVM refuses to start if it cannot load an agent, and a recorded build may well start
 * an old one.
 */
public final class Agent {
    /** Kept for later attaches, since a native library can be loaded only once. */
    private static ClassLoader loader;

    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        agentmain(options, instrumentation);
    }

    public static synchronized void agentmain(String options, Instrumentation instrumentation) {
        try {
            if (System.getProperty("java.specification.version").matches("1\\.8|9|1[0-6]")) {
                reportFailure(options, "the agent needs JDK 17 or later");
                return;
            }
            if (loader == null) {
                initializeFilePermission();
                URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
                ClassLoader platform = (ClassLoader)
                        ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
                loader = new URLClassLoader(new URL[] {jar}, platform);
            }
            loader.loadClass("dev.holdup.agent.session.Requests")
                    .getMethod("handle", String.class, Instrumentation.class)
                    .invoke(null, options == null ? "" : options, instrumentation);
        } catch (Throwable failure) {
            // An exception from here would stop the JVM.
            reportFailure(options, String.valueOf(failure.getCause() == null ? failure : failure.getCause()));
        }
    }

    /** Under the CLI, which names every unrecorded JVM itself, the program's standard error stays unchanged. */
    private static void reportFailure(String options, String cause) {
        if (options == null || !options.contains("spool=")) {
            System.err.println("holdup: not recording: " + cause);
        }
    }

    /**
     * Before JDK 24, class loaders and the management API need {@code FilePermission}, whose initializer fails if the
     * locale cannot encode the working directory. It uses that path only under a security manager.
     */
    private static void initializeFilePermission() {
        String workingDirectory = System.getProperty("user.dir");
        if (workingDirectory.contains("\uFFFD")) {
            System.setProperty("user.dir", "/");
            try {
                Class.forName("java.io.FilePermission");
            } catch (ClassNotFoundException | LinkageError unused) {
                // Later JDKs ignore the property, and do not need the class.
            } finally {
                System.setProperty("user.dir", workingDirectory);
            }
        }
    }
}
