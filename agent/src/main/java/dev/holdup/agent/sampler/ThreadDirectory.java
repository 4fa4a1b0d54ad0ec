package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.Clock;
import dev.holdup.probe.runtime.DaemonThreads;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the JVM's threads. Each list is cached for a multiple of the time that it took to build. */
final class ThreadDirectory {
    private static final int CACHE_TIME_PER_BUILD_TIME = 100;

    /** Enumerates virtual threads as a thread dump does, through the JDK's tree of thread containers. */
    private static final class ContainerReader {
        private final Class<?> containerClass = JdkAccess.requireClass("jdk.internal.vm.ThreadContainer");
        private final Method getRoot =
                JdkAccess.findMethod(JdkAccess.requireClass("jdk.internal.vm.ThreadContainers"), "root");
        private final Method getChildren = JdkAccess.findMethod(containerClass, "children");
        private final Method getThreads = JdkAccess.findMethod(containerClass, "threads");

        List<Thread> listVirtualThreads() {
            List<Thread> threads = new ArrayList<>();
            addVirtualThreads(JdkAccess.invoke(getRoot, null), threads);
            return threads;
        }

        private void addVirtualThreads(Object container, List<Thread> threads) {
            ((Stream<?>) JdkAccess.invoke(getThreads, container))
                    .map(Thread.class::cast)
                    .filter(Threads::isVirtual)
                    .forEach(threads::add);
            ((Stream<?>) JdkAccess.invoke(getChildren, container)).forEach(child -> addVirtualThreads(child, threads));
        }
    }

    private final Clock clock;
    private final ThreadMXBean threadBean = ManagementFactory.getThreadMXBean();
    private final @Nullable ContainerReader containers =
            Runtime.version().feature() >= 21 ? new ContainerReader() : null;

    private List<Thread> platformThreads = List.of();
    private Map<Long, Thread> platformThreadsById = Map.of();
    private long startedThreadCount = -1;
    private long platformExpiryNanos;
    private boolean hasSeenVirtualThreads;

    private @Nullable List<Thread> virtualThreads;
    private long virtualExpiryNanos;

    ThreadDirectory(Clock clock) {
        this.clock = clock;
        platformExpiryNanos = clock.getNanos();
    }

    /** Returns the same list until a thread has started or {@link #releaseTerminatedThreads} has found one that ended. */
    List<Thread> getPlatformThreads() {
        long start = clock.getNanos();
        long startedCount = threadBean.getTotalStartedThreadCount();
        if (startedCount != startedThreadCount && start - platformExpiryNanos >= 0) {
            Thread[] threads = new Thread[threadBean.getThreadCount() + 64];
            platformThreads = Arrays.stream(
                            threads, 0, DaemonThreads.getRootGroup().enumerate(threads))
                    .toList();
            platformThreadsById = platformThreads.stream().collect(Collectors.toMap(Threads::getId, thread -> thread));
            hasSeenVirtualThreads |= platformThreads.stream().anyMatch(Threads::isCarrier);
            startedThreadCount = startedCount;
            platformExpiryNanos = computeExpiry(start);
        }
        return platformThreads;
    }

    @Nullable
    Thread findPlatformThread(long id) {
        return platformThreadsById.get(id);
    }

    boolean hasSeenVirtualThreads() {
        return hasSeenVirtualThreads;
    }

    List<Thread> getVirtualThreads() {
        long start = clock.getNanos();
        if (virtualThreads == null || start - virtualExpiryNanos >= 0) {
            virtualThreads = containers == null ? List.of() : containers.listVirtualThreads();
            hasSeenVirtualThreads |= !virtualThreads.isEmpty();
            virtualExpiryNanos = computeExpiry(start);
        }
        return virtualThreads;
    }

    @Nullable
    Thread findVirtualThread(long id) {
        return getVirtualThreads().stream()
                .filter(thread -> Threads.getId(thread) == id)
                .findAny()
                .orElse(null);
    }

    /** The first builds run interpreted, so the time that is charged is capped by the number of threads. */
    private long computeExpiry(long buildStartNanos) {
        long threadCount = (long) platformThreads.size() + (virtualThreads == null ? 0 : virtualThreads.size());
        return buildStartNanos
                + Math.min(clock.getNanos() - buildStartNanos, 200 * threadCount) * CACHE_TIME_PER_BUILD_TIME;
    }

    void releaseTerminatedThreads() {
        if (threadBean.getThreadCount() != platformThreads.size()) {
            startedThreadCount = -1;
        }
        if (clock.getNanos() - virtualExpiryNanos >= 0) {
            virtualThreads = null;
        }
    }
}
