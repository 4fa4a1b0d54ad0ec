package dev.holdup.samples.locks;

import static dev.holdup.probe.LockProbe.Mode.EXCLUSIVE;
import static dev.holdup.probe.LockProbe.Mode.SHARED;
import static dev.holdup.samples.locks.SteppableThread.Step.AFTER_QUEUE_UPDATE;
import static dev.holdup.samples.locks.SteppableThread.Step.BEFORE_QUEUE_UPDATE;
import static dev.holdup.samples.locks.SteppableThread.Step.BEFORE_UNDO_INCREMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Forces each race of the wait protocol. Each test starts with the lock held exclusively. */
class LWLockRaceTest {
    private static InstrumentedLock createHeldLock(LWLockDesign design) {
        InstrumentedLock instrumented = new InstrumentedLock(design);
        instrumented.lock.acquire(EXCLUSIVE);
        return instrumented;
    }

    @ParameterizedTest
    @EnumSource
    void waiterObservesAReleaseJustBeforeItEnqueues(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread waiter =
                SteppableThread.startUntilStep(BEFORE_QUEUE_UPDATE, instrumented.createAcquireTask(EXCLUSIVE));
        instrumented.lock.release(EXCLUSIVE);

        waiter.resumeTask();

        waiter.awaitCompletion();
        assertThat(instrumented.getQueueLength()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"WAIT_FREE", "PARTITIONED"})
    void wakesAWriterBlockedByATransientReaderIncrement(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        // The reader is on its last attempt, and does not retry once woken.
        SteppableThread reader =
                SteppableThread.startUntilStep(AFTER_QUEUE_UPDATE, instrumented.createAcquireOrWaitTask(SHARED));
        assertThat(reader.resumeUntilStep(BEFORE_UNDO_INCREMENT)).isTrue();
        instrumented.lock.release(EXCLUSIVE);
        SteppableThread writer = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));

        reader.resumeTask();

        writer.awaitCompletion();
        reader.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource(names = {"WAIT_FREE", "PARTITIONED"})
    void exclusiveReleaseWakesDespiteATransientReaderIncrement(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread parkedReader = SteppableThread.startUntilParked(instrumented.createAcquireTask(SHARED));
        SteppableThread conditionalReader =
                SteppableThread.startUntilStep(BEFORE_UNDO_INCREMENT, instrumented.createTryAcquireTask(SHARED));

        instrumented.lock.release(EXCLUSIVE);

        parkedReader.awaitCompletion();
        conditionalReader.resumeTask();
        conditionalReader.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource
    void unlinkedWaiterThatAcquiresAbsorbsItsWakeUp(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread waiter =
                SteppableThread.startUntilStep(AFTER_QUEUE_UPDATE, instrumented.createAcquireTask(EXCLUSIVE));
        SteppableThread releaser =
                SteppableThread.startUntilStep(AFTER_QUEUE_UPDATE, () -> instrumented.lock.release(EXCLUSIVE));

        waiter.resumeTask();

        // If it continued now, the wake-up would end its next wait.
        waiter.awaitMethod("absorbWakeUp");
        releaser.resumeTask();
        releaser.awaitCompletion();
        waiter.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource(names = {"WAIT_FREE", "PARTITIONED"})
    void conditionalReaderRetriesIfItMayHaveBlockedAWriter(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread reader =
                SteppableThread.startUntilStep(BEFORE_UNDO_INCREMENT, instrumented.createTryAcquireTask(SHARED));
        instrumented.lock.release(EXCLUSIVE);
        SteppableThread writer = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));

        reader.resumeTask();

        writer.awaitCompletion();
        reader.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource
    void spuriousWakeUpLeavesTheWaiterParkedAndQueuedOnce(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread waiter = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));

        waiter.awaitParkAfter(() -> LockSupport.unpark(waiter));

        assertThat(instrumented.getQueueLength()).isOne();
        instrumented.lock.release(EXCLUSIVE);
        waiter.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource
    void waiterStaysParkedUntilItIsUnlinked(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread waiter = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));
        SteppableThread releaser =
                SteppableThread.startUntilStep(BEFORE_QUEUE_UPDATE, () -> instrumented.lock.release(EXCLUSIVE));

        do {
            waiter.awaitParkAfter(() -> LockSupport.unpark(waiter));
        } while (releaser.resumeUntilStep(BEFORE_QUEUE_UPDATE));

        waiter.awaitCompletion();
        assertThat(instrumented.getQueueLength()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void suppressesWakeUpsUntilTheWokenThreadRunsEvenIfItNeverParked(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread first =
                SteppableThread.startUntilStep(AFTER_QUEUE_UPDATE, instrumented.createAcquireTask(EXCLUSIVE));
        SteppableThread second = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));
        instrumented.lock.release(EXCLUSIVE);

        instrumented.createAcquireTask(EXCLUSIVE).run();
        assertThat(instrumented.getQueueLength())
                .as("the second waiter, not woken")
                .isOne();
        first.resumeTask();

        first.awaitCompletion();
        second.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource
    void wokenThreadReenablesWakeUps(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread first = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));
        SteppableThread second = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));

        instrumented.lock.release(EXCLUSIVE);

        first.awaitCompletion();
        second.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource
    void wakingAnUntilFreeWaiterLeavesWakeUpsEnabled(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread observer = SteppableThread.startUntilParked(instrumented.createAcquireOrWaitTask(EXCLUSIVE));
        instrumented.lock.release(EXCLUSIVE);
        observer.awaitCompletion();

        instrumented.lock.acquire(EXCLUSIVE);
        SteppableThread waiter = SteppableThread.startUntilParked(instrumented.createAcquireTask(EXCLUSIVE));
        instrumented.lock.release(EXCLUSIVE);

        waiter.awaitCompletion();
    }

    @ParameterizedTest
    @EnumSource
    void observerSeesAnUpdateJustBeforeItEnqueues(LWLockDesign design) {
        InstrumentedLock instrumented = createHeldLock(design);
        SteppableThread observer = SteppableThread.startUntilStep(
                BEFORE_QUEUE_UPDATE,
                () -> assertThat(instrumented.lock.waitForVariable(0)).hasValue(7));
        instrumented.lock.updateVariable(7);

        observer.resumeTask();

        observer.awaitCompletion();
        assertThat(instrumented.getQueueLength()).isZero();
    }
}
