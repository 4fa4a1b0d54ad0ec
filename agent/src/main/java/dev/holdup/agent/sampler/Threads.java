package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.DaemonThreads;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a thread's fields directly. A subclass can override the accessors, and the program's code must not run. */
public final class Threads {
    private static final VarHandle ID = JdkAccess.findField(Thread.class, "tid");
    private static final @Nullable Class<?> VIRTUAL_THREAD = JdkAccess.findClass("java.lang.VirtualThread");
    private static final @Nullable VarHandle CARRIER =
            VIRTUAL_THREAD == null ? null : JdkAccess.findField(VIRTUAL_THREAD, "carrierThread");

    private static final @Nullable VarHandle TIMEOUT_TASK =
            VIRTUAL_THREAD == null || Runtime.version().feature() < 24
                    ? null
                    : JdkAccess.findField(VIRTUAL_THREAD, "timeoutTask");

    /** A timeout that is this late is not explained by timer slack. */
    private static final long MIN_OVERDUE_MILLIS = 10;

    private Threads() {}

    static long getId(Thread thread) {
        return (long) ID.get(thread);
    }

    public static boolean isVirtual(Thread thread) {
        return thread.getClass() == VIRTUAL_THREAD;
    }

    public static boolean isCarrier(Thread thread) {
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
    }

    /** Returns {@code thread} if it is a platform thread, else its carrier, or null while it is unmounted. */
    static @Nullable Thread getPlatformThread(Thread thread) {
        return CARRIER != null && isVirtual(thread) ? (Thread) CARRIER.getVolatile(thread) : thread;
    }

    /** A carrier runs the task that ends a virtual thread's sleep, so with no free carrier the thread stays asleep. */
    static boolean isTimeoutOverdue(Thread thread) {
        return TIMEOUT_TASK != null
                && isVirtual(thread)
                && TIMEOUT_TASK.getVolatile(thread) instanceof Delayed timeout
                && timeout.getDelay(TimeUnit.MILLISECONDS) < -MIN_OVERDUE_MILLIS;
    }

    /** Whether the thread belongs to Holdup or to JFR, whose waits are not the program's. */
    public static boolean isInternal(Thread thread) {
        String name = thread.getName();
        return name.startsWith(DaemonThreads.NAME_PREFIX) || name.startsWith("JFR ");
    }
}
