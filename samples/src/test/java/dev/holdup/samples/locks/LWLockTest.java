package dev.holdup.samples.locks;

import static dev.holdup.probe.LockProbe.Mode.EXCLUSIVE;
import static dev.holdup.probe.LockProbe.Mode.SHARED;
import static dev.holdup.samples.locks.SteppableThread.Step.AFTER_QUEUE_UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.samples.locks.LWLock.WakePolicy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The behavior of an LWLock beyond {@link LockContractTest}. */
@ParameterizedClass
@EnumSource(LWLockDesign.class)
class LWLockTest {
    @Parameter
    LWLockDesign design;

    @Test
    void tryAcquireFailsOnlyOnAConflictAndHasNoSideEffect() {
        LWLock lock = design.create("lock");
        assertThat(lock.tryAcquire(SHARED)).isTrue();
        assertThat(lock.tryAcquire(SHARED)).isTrue();
        lock.release(SHARED);
        assertThat(lock.tryAcquire(EXCLUSIVE)).isFalse();
        lock.release(SHARED);

        assertThat(lock.tryAcquire(EXCLUSIVE)).isTrue();
        assertThat(lock.tryAcquire(SHARED)).isFalse();
        assertThat(lock.tryAcquire(EXCLUSIVE)).isFalse();
        lock.release(EXCLUSIVE);
        assertThat(lock.tryAcquire(EXCLUSIVE)).isTrue();
    }

    @Test
    void readersBargeAheadOfAQueuedWriterAndTheLastWakesIt() {
        InstrumentedLock instrumented = new InstrumentedLock(design);
        instrumented.lock.acquire(SHARED);
        SteppableThread writer = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));

        SteppableThread.startTask(instrumented.createAcquireTask(SHARED)).awaitCompletion();
        assertThat(instrumented.getQueueLength()).isOne();
        instrumented.lock.release(SHARED);

        writer.awaitCompletion();
    }

    @Test
    void acquireOrWaitReturnsWithoutTheLockIfItParked() {
        LWLock lock = design.create("lock");
        assertThat(lock.acquireOrWait(EXCLUSIVE)).isTrue();
        SteppableThread waiter = SteppableThread.startUntilParked(
                () -> assertThat(lock.acquireOrWait(EXCLUSIVE)).isFalse());

        lock.release(EXCLUSIVE);

        waiter.awaitCompletion();
        assertThat(lock.tryAcquire(EXCLUSIVE)).isTrue();
    }

    @Test
    void updateVariableWakesOnlyItsObservers() {
        InstrumentedLock instrumented = new InstrumentedLock(design);
        instrumented.lock.acquire(EXCLUSIVE);
        SteppableThread writer = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));
        SteppableThread observer = SteppableThread.startUntilParked(
                () -> assertThat(instrumented.lock.waitForVariable(0)).hasValue(7));

        instrumented.lock.updateVariable(7);

        observer.awaitCompletion();
        assertThat(instrumented.getQueueLength()).isOne();
        instrumented.lock.release(EXCLUSIVE);
        writer.awaitCompletion();
    }

    @Test
    void resetsTheVariableAfterEachExclusiveHold() {
        LWLock lock = design.create("lock");
        lock.acquire(EXCLUSIVE);
        lock.updateVariable(7);
        // The observer may read the cleared variable before the lock is free.
        SteppableThread observer = SteppableThread.startUntilParked(
                () -> assertThat(lock.waitForVariable(7).orElse(0)).isZero());
        lock.release(EXCLUSIVE);
        observer.awaitCompletion();

        lock.acquire(SHARED);
        assertThat(lock.waitForVariable(0)).isEmpty();
        lock.release(SHARED);
        lock.acquire(EXCLUSIVE);
        assertThat(lock.waitForVariable(7)).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void wakeAllSharedAlsoWakesTheReadersBehindAWriter(boolean allShared, int expectedQueueLength) {
        InstrumentedLock instrumented = new InstrumentedLock(design, new WakePolicy(true, allShared));
        instrumented.lock.acquire(EXCLUSIVE);
        List<SteppableThread> waiters = List.of(SHARED, SHARED, EXCLUSIVE, SHARED).stream()
                .map(mode -> SteppableThread.startUntilStep(AFTER_QUEUE_UPDATE, instrumented.createAcquireTask(mode)))
                .toList();

        instrumented.lock.release(EXCLUSIVE);

        assertThat(instrumented.getQueueLength()).isEqualTo(expectedQueueLength);
        waiters.forEach(SteppableThread::resumeTask);
        waiters.forEach(SteppableThread::awaitCompletion);
    }

    @Test
    void withoutReleaseOkEveryReleaseWakesAWaiter() {
        InstrumentedLock instrumented = new InstrumentedLock(design, new WakePolicy(false, true));
        instrumented.lock.acquire(EXCLUSIVE);
        SteppableThread first =
                SteppableThread.startUntilStep(AFTER_QUEUE_UPDATE, instrumented.createAcquireTask(EXCLUSIVE));
        SteppableThread second = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));
        instrumented.lock.release(EXCLUSIVE);

        instrumented.createAcquireTask(EXCLUSIVE).run();

        second.awaitCompletion();
        first.resumeTask();
        first.awaitCompletion();
    }
}
