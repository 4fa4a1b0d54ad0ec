package dev.holdup.samples.workloads;

import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.LWLock;
import dev.holdup.samples.locks.LWLockDesign;
import java.util.List;
import java.util.stream.Stream;

/**
 * Serializable transactions. Each registers itself, takes predicate locks on the rows that it reads, checks for
 * conflicts, commits and cleans up. One global lock is used in both modes, one only exclusively and one only shared.
 */
public final class Ssi implements Workload {
    private static final int PARTITION_COUNT = 16;
    private static final int ROW_COUNT = 1024;
    private static final int READS_PER_TRANSACTION = 4;

    private final LWLock xactHashLock;
    private final LWLock finishedListLock;
    private final LWLock predicateListLock;
    private final List<Partition> partitions;
    private final CheckedCounters running = new CheckedCounters(16);
    private final CheckedCounters finished = new CheckedCounters(16);

    private record Partition(LWLock lock, CheckedCounters predicateLocks) {}

    public Ssi(LWLockDesign design) {
        xactHashLock = design.create("SerializableXactHashLock");
        finishedListLock = design.create("SerializableFinishedListLock");
        predicateListLock = design.create("SerializablePredicateListLock");
        partitions = Stream.generate(() -> new Partition(design.create("PredicateLockManager"), new CheckedCounters(8)))
                .limit(PARTITION_COUNT)
                .toList();
    }

    @Override
    public Runnable createClient() {
        return new Client() {
            @Override
            public void run() {
                int firstRow = nextRandomInt(ROW_COUNT);
                begin(firstRow);
                for (int row = firstRow; row < firstRow + READS_PER_TRANSACTION; row++) {
                    lockRow(row);
                    simulateWork(row, 40);
                }
                simulateWork(checkConflicts(), 40);
                commit(firstRow);
                cleanUp(firstRow);
            }
        };
    }

    @Override
    public void verify(long requestCount) {
        CheckedData.checkEquals("the count of running transactions", running.sumAndVerify(), 0);
        CheckedData.checkEquals("the count of finished transactions", finished.sumAndVerify(), requestCount);
        for (Partition partition : partitions) {
            CheckedData.checkEquals("the count of predicate locks", partition.predicateLocks.sumAndVerify(), 0);
        }
    }

    private void begin(int transaction) {
        xactHashLock.acquire(Mode.EXCLUSIVE);
        running.add(transaction, 1);
        xactHashLock.release(Mode.EXCLUSIVE);
    }

    private void lockRow(int row) {
        predicateListLock.acquire(Mode.SHARED);
        updatePartition(row, 1);
        predicateListLock.release(Mode.SHARED);
    }

    private long checkConflicts() {
        xactHashLock.acquire(Mode.SHARED);
        long runningCount = running.sumAndVerify();
        xactHashLock.release(Mode.SHARED);
        return runningCount;
    }

    private void commit(int transaction) {
        xactHashLock.acquire(Mode.EXCLUSIVE);
        running.add(transaction, -1);
        xactHashLock.release(Mode.EXCLUSIVE);
    }

    private void cleanUp(int firstRow) {
        finishedListLock.acquire(Mode.EXCLUSIVE);
        finished.add(firstRow, 1);
        unlockRows(firstRow);
        finishedListLock.release(Mode.EXCLUSIVE);
    }

    private void unlockRows(int firstRow) {
        predicateListLock.acquire(Mode.SHARED);
        for (int row = firstRow; row < firstRow + READS_PER_TRANSACTION; row++) {
            updatePartition(row, -1);
        }
        predicateListLock.release(Mode.SHARED);
    }

    private void updatePartition(int row, int change) {
        Partition partition = partitions.get(row % PARTITION_COUNT);
        partition.lock.acquire(Mode.EXCLUSIVE);
        partition.predicateLocks.add(row / PARTITION_COUNT, change);
        partition.lock.release(Mode.EXCLUSIVE);
    }
}
