package dev.holdup.samples.workloads;

import dev.holdup.samples.locks.Backoff;
import dev.holdup.samples.locks.SpinLock;

/** Statistics that every request updates under one spinlock, which has a high utilization. */
public final class HotSpinLock implements Workload {
    private static final int TABLE_COUNT = 32;

    private final SpinLock lock;
    private final CheckedCounters scansByTable = new CheckedCounters(TABLE_COUNT);

    public HotSpinLock(Backoff backoff) {
        lock = new SpinLock("statsLock", backoff, SpinLock.UnlockOrdering.RELEASE);
    }

    @Override
    public Runnable createClient() {
        return new Client() {
            @Override
            public void run() {
                simulateWork(countScan(nextRandomInt(TABLE_COUNT)), 40);
            }
        };
    }

    @Override
    public void verify(long requestCount) {
        CheckedData.checkEquals("the count of scans", scansByTable.sumAndVerify(), requestCount);
    }

    private long countScan(int table) {
        lock.lock();
        scansByTable.add(table, 1);
        long scans = scansByTable.sumAndVerify();
        lock.unlock();
        return scans;
    }
}
