package dev.holdup.programs.matrix;

import static dev.holdup.programs.matrix.Acquisition.readClock;

import dev.holdup.programs.matrix.GroundTruth.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The base of a generated class: one thread calls {@link #holdLong} and two call {@link #holdShort}, with pauses. */
public abstract class Scenario {
    private static final int SHORT_HOLDER_COUNT = 2;

    /** Longer than the program runs. */
    private static final long ENDLESS_NANOS = 3_600_000_000_000L;

    /** The short holders contend with each other for this long before an endless hold begins. */
    private static final long ENDLESS_HOLD_DELAY_NANOS = 200_000_000;

    /** A busy loop that does not read the clock for this long was descheduled. */
    private static final long MIN_DESCHEDULED_NANOS = 20_000;

    private final ScenarioSpec spec;
    private final long holdNanos;
    private final Random random;
    private final Queue<Acquisition> acquisitions = new ConcurrentLinkedQueue<>();
    private final Queue<Interval> runnableIntervals = new ConcurrentLinkedQueue<>();
    private final CountDownLatch roundStart = new CountDownLatch(1);
    private final List<Thread> shortHolders = new ArrayList<>();
    private final List<Thread> otherThreads = new ArrayList<>();

    /** Fair, so that its holder cannot acquire it again ahead of the long holder. */
    private final ReentrantLock innerLock = new ReentrantLock(true);

    private volatile long innerReleaseTime;
    private volatile int currentStripe;
    private volatile boolean isStopped;
    private volatile @Nullable Acquisition pendingReentry;

    private interface Task {
        void run() throws InterruptedException, TimeoutException;
    }

    protected Scenario(ScenarioSpec spec) {
        this.spec = spec;
        this.holdNanos = spec.holdMicros() * 1000L;
        this.random = new Random(spec.index());
    }

    /** If the scenario starts early, this is called once and contains the loop. */
    protected abstract void holdLong() throws InterruptedException, TimeoutException;

    protected abstract void holdShort() throws InterruptedException;

    ScenarioSpec getSpec() {
        return spec;
    }

    void startThreads() throws ReflectiveOperationException {
        otherThreads.add(startThread("long", spec.startsEarly() ? this::holdLong : this::runLongHolder));
        if (spec.activity() == HolderActivity.WAITS_FOR_LOCK) {
            otherThreads.add(startThread("inner", this::runInnerHolder));
        }
        for (int index = 0; index < SHORT_HOLDER_COUNT; index++) {
            shortHolders.add(startThread("short-" + index, this::runShortHolder));
        }
    }

    void startRound() {
        roundStart.countDown();
    }

    /** The short holders end first, so that the interrupt, which ends a {@code wait}, causes no contention. */
    void stopRound() throws InterruptedException {
        isStopped = true;
        for (Thread thread : shortHolders) {
            thread.join();
        }
        for (Thread thread : otherThreads) {
            thread.interrupt();
            thread.join();
        }
    }

    GroundTruth computeGroundTruth() {
        return GroundTruth.compute(acquisitions, runnableIntervals, readClock());
    }

    private Thread startThread(String role, Task task) throws ReflectiveOperationException {
        ThreadFactory factory = spec.isVirtual() ? createVirtualThreadFactory() : Thread::new;
        Thread thread = factory.newThread(() -> {
            try {
                task.run();
            } catch (InterruptedException | TimeoutException e) {
                if (!isStopped) {
                    throw new IllegalStateException(e);
                }
            }
        });
        thread.setName(spec.getClassName() + '-' + role);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** By reflection, because this module is compiled for Java 17. */
    private static ThreadFactory createVirtualThreadFactory() throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }

    private void runLongHolder() throws InterruptedException, TimeoutException {
        while (awaitNextLongHold()) {
            try {
                holdLong();
            } catch (TimeoutException e) {
                if (spec.holdEnd() != HoldEnd.EXCEPTION) {
                    throw e;
                }
            }
        }
    }

    private void runShortHolder() throws InterruptedException {
        roundStart.await();
        while (!isStopped) {
            sleepNanos(random.nextLong(2 * holdNanos));
            holdShort();
        }
    }

    /** The long holder arrives at a random phase, so it waits {@code holdNanos} on average. */
    private void runInnerHolder() throws InterruptedException {
        roundStart.await();
        while (!isStopped) {
            innerLock.lock();
            try {
                sleepNanos(spec.isEndless() ? ENDLESS_NANOS : 2 * holdNanos);
                innerReleaseTime = readClock();
            } finally {
                innerLock.unlock();
            }
        }
    }

    /** Pauses, moves all threads to the next stripe, and returns whether the round is still running. */
    protected final boolean awaitNextLongHold() throws InterruptedException {
        roundStart.await();
        sleepNanos(spec.isEndless() ? ENDLESS_HOLD_DELAY_NANOS : random.nextLong(2 * holdNanos));
        int stripe = currentStripe;
        currentStripe = (stripe + 1) % spec.lockKind().getStripeCount();
        return !isStopped;
    }

    protected final Acquisition requestLongHold() {
        return requestHold(true);
    }

    protected final Acquisition requestShortHold() {
        return requestHold(false);
    }

    private Acquisition requestHold(boolean isLong) {
        Acquisition acquisition = new Acquisition(currentStripe, isLong);
        acquisitions.add(acquisition);
        acquisition.markRequested();
        return acquisition;
    }

    /** Ends {@code hold}, and returns the acquisition that a short holder's signal will request. */
    protected final Acquisition prepareReentry(Acquisition hold) {
        Acquisition reentry = new Acquisition(hold.stripe, true);
        acquisitions.add(reentry);
        pendingReentry = reentry;
        hold.markReleased();
        return reentry;
    }

    /** Returns whether the long holder waits for a signal on the stripe of {@code hold}; if so its re-entry begins. */
    protected final boolean requestReentry(Acquisition hold) {
        Acquisition reentry = pendingReentry;
        if (reentry == null || reentry.stripe != hold.stripe || reentry.isRequested()) {
            return false;
        }
        reentry.markRequested();
        return true;
    }

    protected final void performShortActivity() throws InterruptedException {
        sleepNanos(holdNanos / 10);
    }

    protected final void performLongActivity() throws InterruptedException {
        roundStart.await();
        long durationNanos = spec.isEndless() ? ENDLESS_NANOS : holdNanos;
        switch (spec.activity()) {
            case RUNS -> runBusyLoop(durationNanos);
            case SLEEPS -> {
                long wakeTime = readClock() + durationNanos;
                sleepNanos(durationNanos);
                addRunnableInterval(wakeTime);
            }
            case WAITS_FOR_LOCK -> acquireInnerLock();
        }
    }

    private void runBusyLoop(long durationNanos) {
        long previousTime = readClock();
        long endTime = previousTime + durationNanos;
        while (previousTime < endTime) {
            long time = readClock();
            if (time - previousTime >= MIN_DESCHEDULED_NANOS) {
                runnableIntervals.add(new Interval(previousTime, time));
            }
            previousTime = time;
        }
    }

    private void acquireInnerLock() throws InterruptedException {
        while (spec.isEndless() && !innerLock.isLocked()) {
            Thread.sleep(1);
        }
        long requestTime = readClock();
        innerLock.lock();
        try {
            addRunnableInterval(Math.max(requestTime, innerReleaseTime));
        } finally {
            innerLock.unlock();
        }
    }

    private void addRunnableInterval(long start) {
        runnableIntervals.add(new Interval(start, Math.max(start, readClock())));
    }

    /** JDK 17 rounds {@code Thread.sleep} to milliseconds, so other durations park. */
    private static void sleepNanos(long nanos) throws InterruptedException {
        if (nanos % 1_000_000 == 0) {
            Thread.sleep(nanos / 1_000_000);
        } else {
            LockSupport.parkNanos(nanos);
        }
    }
}
