package dev.holdup.benchmarks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** An uncontended lock with and without a probe, for JMH. */
@State(Scope.Thread)
public class FastPaths {
    private final ReentrantLock lock = new ReentrantLock();
    private final Probes probes = new Probes();

    /** Not private, so that the increment counts as used. */
    long count;

    /** Apart, since the agent leaves alone the loops of a class that uses the probe API. */
    private static final class Probes {
        private final LockProbe probe = LockProbe.of(Probes.class, "probe", Kind.LOCK);

        void acquireAndRelease() {
            probe.acquired(Mode.EXCLUSIVE);
            probe.released(Mode.EXCLUSIVE);
        }
    }

    @Benchmark
    public void lock() {
        lock.lock();
        try {
            count++;
        } finally {
            lock.unlock();
        }
    }

    @Benchmark
    public void probed() {
        lock();
        probes.acquireAndRelease();
    }
}
