package dev.holdup.probe.runtime;

import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Runs a {@link ContentionSampler} until it is stopped. No error ends it. */
public final class SamplerThread {
    private static final long ERROR_BACKOFF_NANOS = 100_000_000;

    private final ProbeRuntime runtime;
    private final ContentionSampler sampler;
    private final TickScheduler scheduler = new TickScheduler();
    private final SplittableRandom random = new SplittableRandom();
    private volatile boolean isStopped;

    public SamplerThread(ProbeRuntime runtime, ContentionSource source, StackTable stacks) {
        this.runtime = runtime;
        sampler = new ContentionSampler(runtime, source, stacks);
    }

    public void start() {
        // Resolves the class now. Under memory pressure that could fail, and the back-off would end the thread.
        LockSupport.parkNanos(0);
        DaemonThreads.start("contention", this::runUntilStopped);
    }

    /** Commits everything that is outstanding, as a chunk or the recording ends. */
    public void flush() {
        try {
            sampler.flush(true);
        } catch (RuntimeException | Error e) {
            runtime.failures.add(e);
        }
    }

    /** Flushes for the last time. */
    public void stop() {
        isStopped = true;
        flush();
        sampler.close();
    }

    private void runUntilStopped() {
        while (!isStopped) {
            try {
                runTick();
            } catch (RuntimeException | Error e) {
                runtime.failures.add(e);
                LockSupport.parkNanos(ERROR_BACKOFF_NANOS);
            }
        }
    }

    private void runTick() {
        long writtenChars = sampler.getWrittenStackChars();
        // Randomized, so that ticks do not resonate with the program.
        long intervalNanos = (long) (scheduler.getIntervalNanos() * random.nextDouble(0.5, 1.5));
        LockSupport.parkNanos(intervalNanos);
        Thread.interrupted();
        long start = runtime.clock.getNanos();
        boolean isContended = sampler.tick();
        long durationNanos = runtime.clock.getNanos() - start;
        scheduler.addTick(intervalNanos, isContended, durationNanos, sampler.getWrittenStackChars() - writtenChars);
        sampler.flushIfDue();
    }
}
