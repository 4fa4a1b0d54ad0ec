package dev.holdup.samples.workloads;

import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.LWLock;
import dev.holdup.samples.locks.LWLockDesign;
import dev.holdup.samples.locks.PaddedMemory;
import java.util.List;
import java.util.stream.Stream;

/**
 * The table that maps pages to buffers, with a lock for each partition. Most lookups are for a few pages, such as an
 * index's root. A miss takes the partition exclusively, and replaces the page that was in the slot.
 */
public final class BufferMapping implements Workload {
    public enum Variant {
        /** Spinlock-based LWLocks, four to a cache line. */
        UNPADDED,
        PADDED,
        WAIT_FREE
    }

    private static final int SLOT_COUNT = 1024;
    private static final int HOT_PAGE_COUNT = 3;
    private static final double HOT_RATE = 0.9;

    private final List<LWLock> partitions;
    private final double missRate;
    private final int[] pages = new int[SLOT_COUNT];
    private final long[] buffers = new long[SLOT_COUNT];

    public BufferMapping(Variant variant, int partitions, double missRate) {
        LWLockDesign design = variant == Variant.WAIT_FREE ? LWLockDesign.WAIT_FREE : LWLockDesign.SPINLOCK;
        PaddedMemory packed = new PaddedMemory(partitions * LWLockDesign.WORDS_PER_LOCK);
        this.partitions = Stream.generate(() -> variant == Variant.UNPADDED
                        ? design.create("BufMappingLock", LWLock.WakePolicy.DEFAULT, packed)
                        : design.create("BufMappingLock"))
                .limit(partitions)
                .toList();
        this.missRate = missRate;
        for (int page = 0; page < SLOT_COUNT; page++) {
            storePage(page);
        }
    }

    @Override
    public Runnable createClient() {
        return new Client() {
            @Override
            public void run() {
                int page = occursWithProbability(missRate)
                        ? SLOT_COUNT + nextRandomInt(Integer.MAX_VALUE - SLOT_COUNT)
                        : nextRandomInt(occursWithProbability(HOT_RATE) ? HOT_PAGE_COUNT : SLOT_COUNT);
                if (!lookUpPage(page)) {
                    loadPage(page);
                }
                simulateWork(page, 30);
            }
        };
    }

    @Override
    public void verify(long requestCount) {
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            checkSlot(slot);
        }
    }

    private boolean lookUpPage(int page) {
        LWLock lock = getPartitionLock(page);
        lock.acquire(Mode.SHARED);
        checkSlot(page % SLOT_COUNT);
        boolean found = pages[page % SLOT_COUNT] == page;
        lock.release(Mode.SHARED);
        return found;
    }

    private void loadPage(int page) {
        LWLock lock = getPartitionLock(page);
        lock.acquire(Mode.EXCLUSIVE);
        storePage(page);
        lock.release(Mode.EXCLUSIVE);
    }

    private void storePage(int page) {
        pages[page % SLOT_COUNT] = page;
        buffers[page % SLOT_COUNT] = CheckedData.hashKey(page);
    }

    private void checkSlot(int slot) {
        CheckedData.checkEquals("a page's buffer", buffers[slot], CheckedData.hashKey(pages[slot]));
    }

    private LWLock getPartitionLock(int page) {
        return partitions.get(page % SLOT_COUNT % partitions.size());
    }
}
