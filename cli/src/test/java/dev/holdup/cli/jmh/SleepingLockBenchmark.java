package dev.holdup.cli.jmh;

import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/** Sleeps inside or outside a lock. The warm-up uses another lock, which a report must not show. */
@State(Scope.Benchmark)
public class SleepingLockBenchmark {
    private final ReentrantLock measuredLock = new ReentrantLock(true);
    private final ReentrantLock warmupLock = new ReentrantLock(true);
    private boolean isWarmup;

    @Param({"inside", "outside"})
    public String sleep;

    @Setup(Level.Iteration)
    public void selectLock(IterationParams iteration) {
        isWarmup = iteration.getType() == IterationType.WARMUP;
    }

    @Benchmark
    public void runOperation() throws InterruptedException {
        if (isWarmup) {
            warmupLock.lock();
            try {
                Thread.sleep(2);
            } finally {
                warmupLock.unlock();
            }
        } else if (sleep.equals("inside")) {
            measuredLock.lock();
            try {
                Thread.sleep(2);
            } finally {
                measuredLock.unlock();
            }
        } else {
            Thread.sleep(2);
        }
    }
}
