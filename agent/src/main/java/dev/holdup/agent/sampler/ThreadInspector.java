package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.StackTable;
import java.lang.invoke.VarHandle;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the JVM about another thread, in the cheapest way that this JDK offers. */
final class ThreadInspector {
    /** What {@code jcmd Thread.dump_to_file} uses from JDK 25. It stops only one thread, and handles virtual ones. */
    private static final class HandshakeReader {
        private final Method create;
        private final Method getFrames;
        private final Method getLockDepth;
        private final Method getLockObject;
        private final Method getBlocker;
        private final VarHandle locks;
        private final Object waitingToLock;

        HandshakeReader(Class<?> snapshotClass) {
            Class<?> lockClass = JdkAccess.requireClass(snapshotClass.getName() + "$ThreadLock");
            Class<?> blockerType = JdkAccess.requireClass(snapshotClass.getName() + "$BlockerLockType");
            create = JdkAccess.findMethod(snapshotClass, "of", Thread.class);
            getFrames = JdkAccess.findMethod(snapshotClass, "stackTrace");
            getBlocker = JdkAccess.findMethod(snapshotClass, "getBlocker", blockerType);
            getLockDepth = JdkAccess.findMethod(lockClass, "depth");
            getLockObject = JdkAccess.findMethod(lockClass, "lockObject");
            locks = JdkAccess.findField(snapshotClass, "locks");
            waitingToLock = JdkAccess.findField(blockerType, "WAITING_TO_LOCK").get();
        }

        ThreadSnapshot read(Thread thread) {
            Object snapshot = JdkAccess.invoke(create, null, thread);
            if (snapshot == null) {
                return TERMINATED;
            }
            Map<MonitorId, Integer> ownedMonitors = new HashMap<>();
            for (Object lock : (Object[]) locks.get(snapshot)) {
                Object monitor = JdkAccess.invoke(getLockObject, lock);
                if (monitor != null) {
                    ownedMonitors.merge(MonitorId.of(monitor), (int) JdkAccess.invoke(getLockDepth, lock), Math::max);
                }
            }
            Object blocker = JdkAccess.invoke(getBlocker, snapshot, waitingToLock);
            StackTraceElement[] frames = (StackTraceElement[]) JdkAccess.invoke(getFrames, snapshot);
            return ThreadSnapshot.of(frames, blocker == null ? null : MonitorId.of(blocker), ownedMonitors);
        }
    }

    private static final ThreadSnapshot TERMINATED = ThreadSnapshot.of(new StackTraceElement[0]);

    /** Before JDK 21 each call of {@code Thread.getStackTrace} for another thread stops all threads. */
    private static final boolean STACK_NEEDS_SAFEPOINT = Runtime.version().feature() < 21;

    private final ThreadMXBean threadBean = ManagementFactory.getThreadMXBean();
    private final @Nullable HandshakeReader handshakeReader = createHandshakeReader();

    private static @Nullable HandshakeReader createHandshakeReader() {
        try {
            return new HandshakeReader(JdkAccess.requireClass("jdk.internal.vm.ThreadSnapshot"));
        } catch (LinkageError | RuntimeException e) {
            // The class is internal: it is absent before JDK 25, and a later JDK may change it.
            return null;
        }
    }

    boolean canReadMonitorsOfVirtualThreads() {
        return handshakeReader != null;
    }

    /** Returns a platform thread's state and the owner of what it waits for, without stopping any thread. */
    @Nullable
    ThreadInfo getInfo(Thread platformThread) {
        return threadBean.getThreadInfo(Threads.getId(platformThread));
    }

    /** Returns -1 if the thread has terminated, or the program has disabled the measurement. */
    long getCpuNanos(Thread platformThread) {
        return threadBean.getThreadCpuTime(Threads.getId(platformThread));
    }

    /** Takes the stack with its monitors. Before JDK 25 that needs a safepoint, and a virtual thread shows none. */
    ThreadSnapshot takeSnapshot(Thread thread) {
        if (handshakeReader != null) {
            return handshakeReader.read(thread);
        } else if (Threads.isVirtual(thread)) {
            return ThreadSnapshot.of(thread.getStackTrace());
        }
        long[] ids = {Threads.getId(thread)};
        ThreadInfo info = threadBean.getThreadInfo(ids, true, false, StackTable.MAX_FRAMES)[0];
        if (info == null) {
            return TERMINATED;
        }
        Map<MonitorId, Integer> ownedMonitors = new HashMap<>();
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            ownedMonitors.merge(MonitorId.fromLockInfo(monitor), monitor.getLockedStackDepth(), Math::max);
        }
        LockInfo blocker = info.getThreadState() == Thread.State.BLOCKED ? info.getLockInfo() : null;
        return ThreadSnapshot.of(
                info.getStackTrace(), blocker == null ? null : MonitorId.fromLockInfo(blocker), ownedMonitors);
    }

    /** Takes the stacks of many threads, with one safepoint at most. */
    List<StackTraceElement[]> takeStacks(List<Thread> threads) {
        if (!STACK_NEEDS_SAFEPOINT) {
            return threads.stream().map(Thread::getStackTrace).toList();
        }
        long[] ids = threads.stream().mapToLong(Threads::getId).toArray();
        return Arrays.stream(threadBean.getThreadInfo(ids, StackTable.MAX_FRAMES))
                .map(info -> info == null ? TERMINATED.frames() : info.getStackTrace())
                .toList();
    }
}
