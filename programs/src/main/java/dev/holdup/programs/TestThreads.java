package dev.holdup.programs;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;

/** Starts and pauses the threads of the test programs. */
final class TestThreads {
    private TestThreads() {}

    static Thread startDaemon(String name, Runnable task) {
        return start(Thread::new, name, task);
    }

    static Thread start(ThreadFactory factory, String name, Runnable task) {
        Thread thread = factory.newThread(task);
        thread.setName(name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** By reflection, since the programs are compiled for Java 17. */
    static ThreadFactory createVirtualThreadFactory() {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("JDK " + Runtime.version() + " has no virtual threads", e);
        }
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void waitUntil(BooleanSupplier condition) {
        do {
            sleep(10);
        } while (!condition.getAsBoolean());
    }

    static void holdLock(Lock lock, long millis) {
        lock.lock();
        try {
            sleep(millis);
        } finally {
            lock.unlock();
        }
    }
}
