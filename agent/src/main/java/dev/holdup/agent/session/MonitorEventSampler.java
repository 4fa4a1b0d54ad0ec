package dev.holdup.agent.session;

import dev.holdup.agent.session.MonitorSamplingPlanner.Plan;
import dev.holdup.probe.event.MonitorSamplingEvent;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Bounds the JDK's monitor events. While they are few, all are recorded. When they are many, time is cut into cycles.
 * In each the threshold is high, except in one window at a random offset, and a short event that ends in the window
 * stands for as many as the cycle is longer than the window.
 *
 * <p>JFR applies the threshold as an event ends. A switch takes effect at some moment within its call, so a window is
 * the time strictly between two calls, and both lengths are measured rather than planned.
 */
final class MonitorEventSampler implements Runnable {
    private static final long MILLI = 1_000_000;
    private static final long MIN_CYCLE = 200 * MILLI;
    private static final long MAX_CYCLE = 500 * MILLI;
    /** Counting takes a flush of about 2 ms, so a quiet program is counted once a second and only polled in between. */
    private static final long POLL_INTERVAL = 100 * MILLI;

    private static final int POLLS_PER_COUNT = 10;
    /** A shorter window would mostly see the disturbance of the switch itself. */
    private static final long MIN_WINDOW = 2 * MILLI;

    private final LongConsumer setThreshold;
    private final BooleanSupplier isBusy;
    private final Supplier<long[]> countEvents;
    private volatile boolean isStopped;
    private long threshold;

    // The cycle under way. Guarded by this, which is never held during a switch: JFR's lock is held around stop().
    private MonitorSamplingEvent[] intervals = {};
    private int startedIntervalCount;
    private long cycleStart;
    private long plannedCycle;
    private long plannedWindow;
    private long window;

    MonitorEventSampler(LongConsumer setThreshold, BooleanSupplier isBusy, Supplier<long[]> countEvents) {
        this.setThreshold = setThreshold;
        this.isBusy = isBusy;
        this.countEvents = countEvents;
    }

    @Override
    public void run() {
        MonitorSamplingPlanner planner = new MonitorSamplingPlanner();
        Plan plan = Plan.ALL;
        while (!isStopped) {
            long start = System.nanoTime();
            try {
                Plan previous = runCycle(plan);
                plan = planner.planNext(previous, countEvents.get(), (double) (System.nanoTime() - start) / 1e9);
            } catch (OutOfMemoryError e) {
                sleep(MAX_CYCLE); // The program may yet recover.
            }
        }
    }

    /** Runs one cycle, and returns the plan as it turned out. */
    private Plan runCycle(Plan plan) {
        if (plan.share() == 1) {
            switchThreshold(0);
            endCycle();
            int pollCount = 0;
            do {
                sleep(POLL_INTERVAL);
            } while (++pollCount < POLLS_PER_COUNT && !isBusy.getAsBoolean());
            return plan;
        }
        long cycle = Math.max(MIN_CYCLE, Math.min(MAX_CYCLE, (long) (MIN_WINDOW / plan.share())));
        long open = sample(cycle, Math.max(MIN_WINDOW, (long) ((double) cycle * plan.share())), plan.threshold());
        return new Plan(Math.min(0.99, (double) open / (double) cycle), plan.threshold());
    }

    /** Returns about how long the threshold was 0, which includes half of each switch. */
    private long sample(long cycle, long windowLength, long longEventNanos) {
        // The intervals of a cycle must state a threshold at least as high as any that is in force during them.
        if (longEventNanos < threshold) {
            switchThreshold(longEventNanos);
        }
        beginCycle(cycle, windowLength, longEventNanos);
        switchThreshold(longEventNanos);
        long before = ThreadLocalRandom.current().nextLong(cycle - windowLength);
        sleep(before);
        long opening = System.nanoTime();
        switchThreshold(0);
        startNextInterval();
        sleep(windowLength);
        startNextInterval();
        switchThreshold(longEventNanos);
        long open = (System.nanoTime() - opening + windowLength) / 2;
        sleep(cycle - windowLength - before);
        return open;
    }

    private void switchThreshold(long nanos) {
        if (nanos != threshold && !isStopped) {
            setThreshold.accept(nanos);
            threshold = nanos;
        }
    }

    private synchronized void beginCycle(long cycle, long windowLength, long longEventNanos) {
        MonitorSamplingEvent[] next = {
            new MonitorSamplingEvent(), new MonitorSamplingEvent(), new MonitorSamplingEvent()
        };
        for (MonitorSamplingEvent interval : next) {
            interval.threshold = longEventNanos;
        }
        endCycle();
        intervals = next;
        plannedCycle = cycle;
        plannedWindow = windowLength;
        cycleStart = System.nanoTime();
        startNextInterval();
    }

    private synchronized void startNextInterval() {
        if (isStopped) {
            return;
        }
        if (startedIntervalCount > 0) {
            endInterval();
        }
        intervals[startedIntervalCount++].begin();
        if (startedIntervalCount == 2) {
            window = System.nanoTime();
        }
    }

    private void endInterval() {
        if (startedIntervalCount == 2) {
            window = System.nanoTime() - window;
        }
        intervals[startedIntervalCount - 1].end();
    }

    private synchronized void endCycle() {
        if (startedIntervalCount == 0) {
            return;
        }
        endInterval();
        if (startedIntervalCount > 1) {
            // A cycle that is cut short keeps its planned weight: that makes up for the times that its window is
            // missed.
            long cycle = Math.max(plannedCycle, System.nanoTime() - cycleStart);
            intervals[1].weight = (float) cycle / Math.max(plannedWindow, window);
        }
        for (int i = 0; i < startedIntervalCount; i++) {
            intervals[i].commit();
        }
        startedIntervalCount = 0;
    }

    /** Commits the cycle under way. The recording must stop right after, since the threshold stays as it is. */
    synchronized void stop() {
        endCycle();
        isStopped = true;
    }

    private void sleep(long nanos) {
        long end = System.nanoTime() + nanos;
        for (long left = nanos; left > 0 && !isStopped; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
            Thread.interrupted();
        }
    }
}
