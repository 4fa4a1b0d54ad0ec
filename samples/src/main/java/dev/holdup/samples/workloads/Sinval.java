package dev.holdup.samples.workloads;

import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.LWLock;
import dev.holdup.samples.locks.LWLockDesign;
import dev.holdup.samples.locks.OptimisticLock;
import dev.holdup.samples.locks.PaddedMemory;
import dev.holdup.samples.locks.SpinLock;
import dev.holdup.samples.locks.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The shared invalidation queue. One writer appends messages to a ring buffer. Before each request a reader polls the
 * message count. It then invalidates the cache entries of the new messages, under a shared lock that excludes the
 * writer's cleanup. The variants differ in how the count is guarded.
 */
public final class Sinval implements Workload {
    public enum Variant {
        SPINLOCK,
        OPTIMISTIC,
        ATOMIC
    }

    private static final int RING_SIZE = 4096;
    private static final int CACHE_SIZE = 256;

    private final Variant variant;
    private final SpinLock spinLock = new SpinLock("msgnumLock");
    private final OptimisticLock optimisticLock = new OptimisticLock("msgnumLock");
    private final LWLock readLock = LWLockDesign.CAS.create("SInvalReadLock");
    private final Word maxMsgNum = PaddedMemory.allocatePaddedWord();
    private final LongSupplier readMaxMsgNum = maxMsgNum::getOpaque;
    private final long[] ring = new long[RING_SIZE];
    private final List<Reader> readers = new ArrayList<>();

    /** The oldest message that a reader may still need. Only the writer accesses it. */
    private long minMsgNum;

    public Sinval(Variant variant) {
        this.variant = variant;
    }

    @Override
    public Runnable createClient() {
        Reader reader = new Reader();
        readers.add(reader);
        return reader;
    }

    @Override
    public Map<String, Runnable> createBackgroundTasks() {
        return Map.of("writer", new Writer());
    }

    @Override
    public void verify(long requestCount) {
        for (Reader reader : readers) {
            reader.bind();
            CheckedData.checkEquals(
                    "a reader's count of messages", reader.appliedCount + reader.skippedCount, maxMsgNum.getPlain());
        }
    }

    private long readQueue() {
        return switch (variant) {
            case SPINLOCK -> {
                spinLock.lock();
                long max = maxMsgNum.getPlain();
                spinLock.unlock();
                yield max;
            }
            case OPTIMISTIC -> optimisticLock.read(readMaxMsgNum);
            case ATOMIC -> maxMsgNum.getAcquire();
        };
    }

    private void addMessage() {
        long number = maxMsgNum.getPlain();
        if (number - minMsgNum == RING_SIZE) {
            cleanQueue(number);
        }
        ring[(int) (number % RING_SIZE)] = CheckedData.hashKey(number);
        switch (variant) {
            case SPINLOCK -> {
                spinLock.lock();
                maxMsgNum.setPlain(number + 1);
                spinLock.unlock();
            }
            case OPTIMISTIC -> {
                optimisticLock.lock();
                maxMsgNum.setOpaque(number + 1);
                optimisticLock.unlock();
            }
            case ATOMIC -> maxMsgNum.setRelease(number + 1);
        }
    }

    /** Frees at least half of the ring. A reader that lags further skips its messages and clears its whole cache. */
    private void cleanQueue(long max) {
        readLock.acquire(Mode.EXCLUSIVE);
        long min = max;
        for (Reader reader : readers) {
            if (max - reader.nextMsgNum > RING_SIZE / 2) {
                reader.needsReset = true;
            } else {
                min = Math.min(min, reader.nextMsgNum);
            }
        }
        minMsgNum = min;
        readLock.release(Mode.EXCLUSIVE);
    }

    private final class Writer extends Client {
        @Override
        public void run() {
            alterTable();
            addMessage();
        }

        private void alterTable() {
            simulateWork(1, 1000);
        }
    }

    private final class Reader extends Client {
        private final long[] cache = new long[CACHE_SIZE];
        private long nextMsgNum;
        private boolean needsReset;
        private long appliedCount;
        private long skippedCount;

        @Override
        public void run() {
            bind();
        }

        void bind() {
            applyMessages(readQueue());
            lookUpTable();
        }

        private void applyMessages(long max) {
            readLock.acquire(Mode.SHARED);
            if (needsReset) {
                // The cleanup may have freed messages beyond the count that the caller read.
                long latest = readQueue();
                Arrays.fill(cache, 0);
                skippedCount += latest - nextMsgNum;
                nextMsgNum = latest;
                needsReset = false;
            }
            for (; nextMsgNum < max; nextMsgNum++) {
                long message = ring[(int) (nextMsgNum % RING_SIZE)];
                CheckedData.checkEquals("a message", message, CheckedData.hashKey(nextMsgNum));
                cache[Math.floorMod(message, CACHE_SIZE)] = 0;
                appliedCount++;
            }
            readLock.release(Mode.SHARED);
        }

        private void lookUpTable() {
            int table = nextRandomInt(CACHE_SIZE);
            if (cache[table] == 0) {
                cache[table] = CheckedData.hashRepeatedly(table, 20);
            }
            simulateWork(cache[table], 40);
        }
    }
}
