package dev.holdup.samples.workloads;

import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.LWLock;
import dev.holdup.samples.locks.LWLockDesign;
import dev.holdup.samples.locks.PaddedMemory;
import java.util.ArrayList;
import java.util.List;

/** The session array. Each request reads it twice in shared mode, and a few requests commit in exclusive mode. */
public final class Snapshot implements Workload {
    private final LWLock lock;
    private final double exclusiveRate;
    private final CheckedCounters commitsBySession = new CheckedCounters(16);
    private final List<Session> sessions = new ArrayList<>();

    public Snapshot(LWLockDesign design, LWLock.WakePolicy wakePolicy, double exclusiveRate) {
        this.lock = design.create("ProcArrayLock", wakePolicy, new PaddedMemory(LWLockDesign.WORDS_PER_LOCK));
        this.exclusiveRate = exclusiveRate;
    }

    @Override
    public Runnable createClient() {
        Session session = new Session(sessions.size());
        sessions.add(session);
        return session;
    }

    @Override
    public void verify(long requestCount) {
        long commitCount =
                sessions.stream().mapToLong(session -> session.commitCount).sum();
        CheckedData.checkEquals("the count of commits", commitsBySession.sumAndVerify(), commitCount);
    }

    private long snapshotForPlanning() {
        lock.acquire(Mode.SHARED);
        long committed = commitsBySession.sumAndVerify();
        lock.release(Mode.SHARED);
        return committed;
    }

    /** Returns the number of transactions that have committed since planning. */
    private long snapshotForExecution(long planned) {
        lock.acquire(Mode.SHARED);
        long newer = commitsBySession.sumAndVerify() - planned;
        lock.release(Mode.SHARED);
        return newer;
    }

    private void commit(int session) {
        lock.acquire(Mode.EXCLUSIVE);
        commitsBySession.add(session, 1);
        lock.release(Mode.EXCLUSIVE);
    }

    private final class Session extends Client {
        private final int id;
        private long commitCount;

        Session(int id) {
            this.id = id;
        }

        @Override
        public void run() {
            long planned = snapshotForPlanning();
            simulateWork(planned, 40);
            simulateWork(snapshotForExecution(planned), 40);
            if (occursWithProbability(exclusiveRate)) {
                commit(id);
                commitCount++;
            }
        }
    }
}
