package dev.holdup.probe.runtime;

/** Starts Holdup's threads where the program does not notice them. */
public final class DaemonThreads {
    public static final String NAME_PREFIX = "holdup-";

    private DaemonThreads() {}

    /** The thread joins the root group, because programs count and interrupt the threads of their own groups. */
    public static Thread start(String name, Runnable task) {
        Thread thread = new Thread(getRootGroup(), task, NAME_PREFIX + name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
        // The default handler belongs to the program, and may print or exit.
        thread.setUncaughtExceptionHandler((failedThread, failure) -> {});
        thread.start();
        return thread;
    }

    public static ThreadGroup getRootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }
}
