package dev.holdup.probe.runtime;

import dev.holdup.probe.event.CountersEvent;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The exact counts of a named lock. Each thread counts in its own memory, and the sums are committed as deltas.
 *
 * <p>A program can create any number of locks, so only the first instances of a name have their own counters, and only the
 * first names. The rest are pooled.
 */
public final class LockCounters {
    public static final int SHARED = 0;
    public static final int EXCLUSIVE = 1;
    public static final int PARKS = 2;
    public static final int SPIN_DELAYS = 3;
    private static final int COUNTER_COUNT = 4;

    private static final int MAX_INSTANCES = 128;
    private static final int MAX_NAMES = 1024;
    private static final int CACHE_SIZE = 64;
    private static final String POOLED_NAME = "(locks beyond the first " + MAX_NAMES + " names)";

    private static final Map<String, List<LockCounters>> BY_NAME = new ConcurrentHashMap<>();
    private static final Queue<ThreadCounts> THREAD_COUNTS = new ConcurrentLinkedQueue<>();

    private final Class<?> lockType;
    private final String name;
    private final String kind;
    private final int id;
    private final ThreadLocal<ThreadCounts> threadCounts = ThreadLocal.withInitial(this::createThreadCounts);

    /** A direct-mapped cache of {@code threadCounts}. A race can only leave a thread to use the slower lookup. */
    private final @Nullable ThreadCounts[] cache = new ThreadCounts[CACHE_SIZE];

    /** One thread's counts for one lock. */
    public static final class ThreadCounts {
        /** Keeps other threads' counts off these cache lines. */
        private static final int PADDING = 8;

        private static final VarHandle COUNT = MethodHandles.arrayElementVarHandle(long[].class);

        private final Thread thread = Thread.currentThread();
        private final long[] counts = new long[PADDING + COUNTER_COUNT + PADDING];
        private final long[] committed = new long[COUNTER_COUNT];
        private final LockCounters lock;

        /** A lock that is only waited for counts nothing, yet must be named. */
        private volatile boolean isUsed;

        private ThreadCounts(LockCounters lock) {
            this.lock = lock;
        }

        public void increment(int counter) {
            COUNT.setOpaque(counts, PADDING + counter, counts[PADDING + counter] + 1);
        }

        private long getCount(int counter) {
            return (long) COUNT.getVolatile(counts, PADDING + counter);
        }

        private long takeDelta(int counter) {
            long delta = getCount(counter) - committed[counter];
            committed[counter] += delta;
            return delta;
        }

        private boolean hasChanged() {
            boolean changed = isUsed;
            for (int counter = 0; counter < COUNTER_COUNT; counter++) {
                changed |= getCount(counter) != committed[counter];
            }
            return changed;
        }
    }

    private LockCounters(Class<?> lockType, String name, String kind, int id) {
        this.lockType = lockType;
        this.name = name;
        this.kind = kind;
        this.id = id;
    }

    public static LockCounters of(Class<?> lockType, String name, String kind, int id) {
        String effectiveName = BY_NAME.size() < MAX_NAMES || BY_NAME.containsKey(name) ? name : POOLED_NAME;
        List<LockCounters> instances = BY_NAME.computeIfAbsent(effectiveName, unused -> new ArrayList<>());
        synchronized (instances) {
            if (instances.size() <= MAX_INSTANCES) {
                instances.add(
                        new LockCounters(lockType, effectiveName, kind, instances.size() < MAX_INSTANCES ? id : 0));
            }
            return instances.get(instances.size() - 1);
        }
    }

    /** Never 0, and the same in every JVM. */
    public int getNameKey() {
        int hash = 0;
        for (int i = 0; i < name.length(); i++) {
            // String.hashCode's small multiplier gives short names such as "Aa" and "BB" the same key.
            hash = (hash + name.charAt(i)) * 0x9E3779B1;
            hash ^= hash >>> 15;
        }
        return hash >>> 1 | 1;
    }

    /** Returns the current thread's counts. An acquisition calls it while it holds the lock, so each load matters. */
    public ThreadCounts getThreadCounts() {
        Thread thread = Thread.currentThread();
        int slot = getCacheSlot(thread);
        ThreadCounts cached = cache[slot];
        if (cached != null && cached.thread == thread) {
            return cached;
        }
        ThreadCounts entry = threadCounts.get();
        if (cached == null) {
            cache[slot] = entry;
        }
        return entry;
    }

    /** Returns the current thread's counts for a wait, and has the lock's name committed. */
    public ThreadCounts getThreadCountsForWait() {
        ThreadCounts entry = getThreadCounts();
        if (!entry.isUsed) {
            entry.isUsed = true;
        }
        return entry;
    }

    private static int getCacheSlot(Thread thread) {
        return System.identityHashCode(thread) & (CACHE_SIZE - 1);
    }

    private ThreadCounts createThreadCounts() {
        ThreadCounts entry = new ThreadCounts(this);
        THREAD_COUNTS.add(entry);
        return entry;
    }

    /** Commits an event for each lock that was used since the last call. */
    public static synchronized void commitAll(EventSink sink) {
        Map<LockCounters, CountersEvent> events = new HashMap<>();
        for (Iterator<ThreadCounts> iterator = THREAD_COUNTS.iterator(); iterator.hasNext(); ) {
            ThreadCounts entry = iterator.next();
            if (!entry.thread.isAlive()) {
                iterator.remove();
                entry.lock.cache[getCacheSlot(entry.thread)] = null;
            }
            if (entry.hasChanged()) {
                entry.isUsed = false;
                CountersEvent event = events.computeIfAbsent(entry.lock, LockCounters::createEvent);
                event.sharedAcquires += entry.takeDelta(SHARED);
                event.exclusiveAcquires += entry.takeDelta(EXCLUSIVE);
                event.parks += entry.takeDelta(PARKS);
                event.spinDelays += entry.takeDelta(SPIN_DELAYS);
            }
        }
        for (CountersEvent event : events.values()) {
            sink.commit(event);
        }
    }

    private CountersEvent createEvent() {
        CountersEvent event = new CountersEvent();
        event.lockClass = lockType;
        event.lock = id;
        event.nameKey = getNameKey();
        event.name = name;
        event.kind = kind;
        return event;
    }
}
