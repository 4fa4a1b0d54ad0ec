package dev.holdup.programs;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;

/**
 * Programs on which an agent could impose memory or pauses. Each prints one figure.
 * Usage: {@code ResourceUse unloadsClasses|uncontendedMonitors|parkedVirtualThreads|idlePlatformThreads [count]}.
 */
public final class ResourceUse {
    private static final long TIMEOUT_NANOS = 20_000_000_000L;
    private static final Object[] ESCAPED = new Object[64];

    /** A monitor that no two threads ever want at once. */
    public static final class Uncontended {}

    /** Contends for a monitor and a synchronizer whose classes belong to a class loader that is then dropped. */
    public static final class Plugin implements Runnable {
        private final Mutex mutex = new Mutex();

        @SuppressWarnings("serial")
        private static final class Mutex extends AbstractQueuedSynchronizer {
            @Override
            protected boolean tryAcquire(int unused) {
                return compareAndSetState(0, 1);
            }

            @Override
            protected boolean tryRelease(int unused) {
                setState(0);
                return true;
            }
        }

        @Override
        public void run() {
            for (int i = 0; i < 10; i++) {
                mutex.acquire(1);
                TestThreads.sleep(10);
                mutex.release(1);
            }
            for (int i = 0; i < 10; i++) {
                synchronized (this) {
                    TestThreads.sleep(10);
                }
            }
        }
    }

    private ResourceUse() {}

    /** Returns 1 if the plugin's class loader is collected while the threads that ran it live on. */
    private static long unloadPlugin() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        WeakReference<ClassLoader> loader = runPlugin(pool);
        for (long start = System.nanoTime(); loader.get() != null && System.nanoTime() - start < TIMEOUT_NANOS; ) {
            TestThreads.sleep(200);
            System.gc();
        }
        pool.shutdown();
        return loader.get() == null ? 1 : 0;
    }

    private static WeakReference<ClassLoader> runPlugin(ExecutorService pool) throws Exception {
        URL[] classPath = {
            ResourceUse.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (URLClassLoader loader = new URLClassLoader(classPath, null)) {
            Runnable plugin = (Runnable)
                    loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
            for (Future<?> task : List.of(pool.submit(plugin), pool.submit(plugin))) {
                task.get();
            }
            return new WeakReference<>(loader);
        }
    }

    /** Enters {@code count} new monitors while another monitor of their class is contended, and returns the count. */
    private static long enterUncontendedMonitors(int count) {
        Uncontended contended = new Uncontended();
        for (int i = 0; i < 2; i++) {
            TestThreads.startDaemon("contender", () -> {
                synchronized (contended) {
                    TestThreads.sleep(60_000);
                }
            });
        }
        TestThreads.sleep(200);
        for (int i = 0; i < count; i++) {
            Uncontended monitor = new Uncontended();
            synchronized (monitor) {
                ESCAPED[i % ESCAPED.length] = monitor;
            }
        }
        return count;
    }

    /** Returns the live heap, in bytes, of each of {@code count} parked virtual threads. */
    private static long parkVirtualThreads(int count) {
        long initialBytes = measureLiveHeap();
        ThreadFactory factory = TestThreads.createVirtualThreadFactory();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(TestThreads.start(factory, "", LockSupport::park));
        }
        TestThreads.waitUntil(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
        return (measureLiveHeap() - initialBytes) / threads.size();
    }

    private static long measureLiveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Leaves {@code count} pool threads idle for 4 s, and returns the process's CPU milliseconds in that time. */
    private static long idlePlatformThreads(int count) {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(count);
        pool.prestartAllCoreThreads();
        Duration start = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        TestThreads.sleep(4000);
        Duration end = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        pool.shutdown();
        return end.minus(start).toMillis();
    }

    public static void main(String[] args) throws Exception {
        long figure = switch (args[0]) {
            case "unloadsClasses" -> unloadPlugin();
            case "uncontendedMonitors" -> enterUncontendedMonitors(Integer.parseInt(args[1]));
            case "parkedVirtualThreads" -> parkVirtualThreads(Integer.parseInt(args[1]));
            case "idlePlatformThreads" -> idlePlatformThreads(Integer.parseInt(args[1]));
            default -> throw new IllegalArgumentException("Unknown scenario: " + args[0]);
        };
        System.out.println(figure);
    }
}
