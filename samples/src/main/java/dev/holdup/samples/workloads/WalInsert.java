package dev.holdup.samples.workloads;

import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.Backoff;
import dev.holdup.samples.locks.LWLock;
import dev.holdup.samples.locks.LWLockDesign;
import dev.holdup.samples.locks.PaddedMemory;
import dev.holdup.samples.locks.SpinLock;
import dev.holdup.samples.locks.Word;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The write-ahead log. A writer acquires an insert lock, reserves a position under a spinlock, and copies its record
 * into a ring buffer. If the ring is full, it waits for the copies in progress and flushes, which verifies each record.
 */
public final class WalInsert implements Workload {
    private static final int RING_RECORDS = 8192;
    private static final int RECORD_WORDS = 8;

    /** Not 0, which in an insert lock's variable means that the holder has not yet published its position. */
    private static final long FIRST_POSITION = 1;

    private final boolean bare;
    private final List<LWLock> insertLocks;
    private final SpinLock positionLock;
    private final LWLock writeLock = LWLockDesign.CAS.create("WALWriteLock");
    private final long[] ring = new long[RING_RECORDS * RECORD_WORDS];

    /** The end positions of the reserved and of the flushed records. */
    private final Word reserved = PaddedMemory.allocatePaddedWord();

    private final Word flushed = PaddedMemory.allocatePaddedWord();
    private int clientCount;

    public WalInsert(SpinLock.UnlockOrdering unlock, int insertLocks, boolean bare) {
        this.bare = bare;
        this.insertLocks = Stream.generate(() -> LWLockDesign.CAS.create("WALInsertLock"))
                .limit(insertLocks)
                .toList();
        positionLock = new SpinLock("insertPosLock", Backoff.DEFAULT, unlock);
        reserved.setPlain(FIRST_POSITION);
        flushed.setPlain(FIRST_POSITION);
    }

    @Override
    public Runnable createClient() {
        LWLock insertLock = insertLocks.get(clientCount++ % insertLocks.size());
        return new Client() {
            @Override
            public void run() {
                if (bare) {
                    reservePosition();
                } else {
                    simulateWork(1, 20);
                    insertRecord(insertLock);
                }
            }
        };
    }

    @Override
    public void verify(long requestCount) {
        CheckedData.checkEquals("the count of reserved records", reserved.getPlain() - FIRST_POSITION, requestCount);
        if (!bare) {
            flush(reserved.getPlain());
        }
    }

    private void insertRecord(LWLock insertLock) {
        insertLock.acquire(Mode.EXCLUSIVE);
        long position = reservePosition();
        if (position - flushed.getAcquire() >= RING_RECORDS) {
            // Publish the position first, or every flush would deadlock waiting for this insertion.
            insertLock.updateVariable(position);
            flush(position - RING_RECORDS + 1);
        }
        for (long word = position * RECORD_WORDS; word < (position + 1) * RECORD_WORDS; word++) {
            ring[(int) (word % ring.length)] = CheckedData.hashKey(word);
        }
        insertLock.release(Mode.EXCLUSIVE);
    }

    private long reservePosition() {
        positionLock.lock();
        long position = reserved.getPlain();
        reserved.setPlain(position + 1);
        positionLock.unlock();
        return position;
    }

    private void flush(long requiredPosition) {
        while (flushed.getAcquire() < requiredPosition) {
            long completePosition = waitForInsertions(requiredPosition);
            // A concurrent flush will probably cover the required position.
            if (writeLock.acquireOrWait(Mode.EXCLUSIVE)) {
                writeRecords(completePosition);
                writeLock.release(Mode.EXCLUSIVE);
            }
        }
    }

    /** Returns a position, at least {@code requiredPosition}, before which every record is complete. */
    private long waitForInsertions(long requiredPosition) {
        positionLock.lock();
        long completePosition = reserved.getPlain();
        positionLock.unlock();
        for (LWLock insertLock : insertLocks) {
            OptionalLong insertPosition = insertLock.waitForVariable(0);
            while (insertPosition.isPresent() && insertPosition.getAsLong() < requiredPosition) {
                insertPosition = insertLock.waitForVariable(insertPosition.getAsLong());
            }
            completePosition = Math.min(completePosition, insertPosition.orElse(completePosition));
        }
        return completePosition;
    }

    private void writeRecords(long end) {
        long start = flushed.getPlain();
        for (long word = start * RECORD_WORDS; word < end * RECORD_WORDS; word++) {
            CheckedData.checkEquals("a word of the log", ring[(int) (word % ring.length)], CheckedData.hashKey(word));
        }
        flushed.setRelease(Math.max(start, end));
    }
}
