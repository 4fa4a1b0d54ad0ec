package dev.holdup.samples.locks;

import static dev.holdup.probe.LockProbe.Mode.EXCLUSIVE;
import static dev.holdup.probe.LockProbe.Mode.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.samples.locks.LWLock.WakePolicy;
import dev.holdup.samples.locks.SpinLock.UnlockOrdering;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract of every lock variant. */
@ParameterizedClass
@MethodSource("listVariants")
class LockContractTest {
    private static final int THREAD_COUNT = 4 * Runtime.getRuntime().availableProcessors();
    private static final int WRITES_PER_THREAD = 2000;

    /** A common interface for all locks. A lock without a shared mode reads in exclusive mode. */
    record LockAdapter(Runnable lock, Runnable unlock, ToLongFunction<LongSupplier> read, boolean hasSharedMode) {}

    private final LockAdapter adapter;
    private long left;
    private long right;

    LockContractTest(Supplier<LockAdapter> variant) {
        adapter = variant.get();
    }

    static List<Named<Supplier<LockAdapter>>> listVariants() {
        List<Named<Supplier<LockAdapter>>> variants = new ArrayList<>();
        for (Backoff backoff : Backoff.values()) {
            variants.add(Named.of(
                    "spinlock " + backoff, () -> adapt(new SpinLock("lock", backoff, UnlockOrdering.RELEASE))));
        }
        variants.add(Named.of(
                "full barrier", () -> adapt(new SpinLock("lock", Backoff.DEFAULT, UnlockOrdering.FULL_BARRIER))));
        variants.add(Named.of("one of an array", () -> {
            SpinLockArray locks = new SpinLockArray("locks", 2);
            locks.lock(0);
            return adaptExclusive(() -> locks.lock(1), () -> locks.unlock(1));
        }));
        variants.add(Named.of("optimistic", () -> {
            OptimisticLock lock = new OptimisticLock("lock");
            return new LockAdapter(lock::lock, lock::unlock, lock::read, true);
        }));
        for (LWLockDesign design : LWLockDesign.values()) {
            for (WakePolicy wakePolicy : List.of(WakePolicy.DEFAULT, new WakePolicy(false, false))) {
                variants.add(Named.of(
                        design + " " + wakePolicy,
                        () -> adapt(design.create("lock", wakePolicy, new PaddedMemory(LWLockDesign.WORDS_PER_LOCK)))));
            }
        }
        return variants;
    }

    private static LockAdapter adapt(SpinLock lock) {
        return adaptExclusive(lock::lock, lock::unlock);
    }

    private static LockAdapter adaptExclusive(Runnable lock, Runnable unlock) {
        return new LockAdapter(lock, unlock, createLockedReader(lock, unlock), false);
    }

    private static LockAdapter adapt(LWLock lock) {
        return new LockAdapter(
                () -> lock.acquire(EXCLUSIVE),
                () -> lock.release(EXCLUSIVE),
                createLockedReader(() -> lock.acquire(SHARED), () -> lock.release(SHARED)),
                true);
    }

    private static ToLongFunction<LongSupplier> createLockedReader(Runnable lock, Runnable unlock) {
        return data -> {
            lock.run();
            long value = data.getAsLong();
            unlock.run();
            return value;
        };
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck") // The yield deschedules a holder, which forces the slow paths.
    void excludesWritersAndMakesProgressWhenOversubscribed() {
        Phaser start = new Phaser(THREAD_COUNT);
        Runnable task = () -> {
            start.arriveAndAwaitAdvance();
            for (int i = 0; i < WRITES_PER_THREAD; i++) {
                adapter.lock.run();
                left++;
                if (i % 500 == 0) {
                    Thread.yield();
                }
                right++;
                adapter.unlock.run();
                assertThat(adapter.read.applyAsLong(() -> left - right)).isZero();
            }
        };

        Stream.generate(() -> SteppableThread.startTask(task))
                .limit(THREAD_COUNT)
                .toList()
                .forEach(SteppableThread::awaitCompletion);

        assertThat(right).isEqualTo((long) THREAD_COUNT * WRITES_PER_THREAD);
    }

    @Test
    void writerBlocksWritersAndReadersUntilItUnlocks() {
        adapter.lock.run();
        left = 1;
        SteppableThread writer = startWaiting(() -> {
            adapter.lock.run();
            assertThat(right).isOne();
            adapter.unlock.run();
        });
        SteppableThread reader = startWaiting(
                () -> assertThat(adapter.read.applyAsLong(() -> left + right)).isEqualTo(2));

        right = 1;
        adapter.unlock.run();

        writer.awaitCompletion();
        reader.awaitCompletion();
    }

    @Test
    void admitsASecondReaderOnlyInSharedMode() {
        Runnable read = () -> assertThat(adapter.read.applyAsLong(() -> left)).isZero();
        List<SteppableThread> second = new ArrayList<>();

        long _ = adapter.read.applyAsLong(() -> {
            second.add(adapter.hasSharedMode ? SteppableThread.startTask(read) : startWaiting(read));
            if (adapter.hasSharedMode) {
                second.getFirst().awaitCompletion();
            }
            return 0;
        });

        second.getFirst().awaitCompletion();
    }

    @Test
    void interruptDoesNotEndAWaitAndStaysSet() {
        AtomicBoolean unlocked = new AtomicBoolean();
        adapter.lock.run();
        SteppableThread waiter = startWaiting(() -> {
            Thread.currentThread().interrupt();
            adapter.lock.run();
            assertThat(unlocked).isTrue();
            assertThat(Thread.interrupted()).isTrue();
            adapter.unlock.run();
        });

        waiter.interrupt();
        waiter.awaitMethod("spinUntilLocked", "sleepUninterruptibly", "awaitWakeUp");
        unlocked.set(true);
        adapter.unlock.run();

        waiter.awaitCompletion();
    }

    private static SteppableThread startWaiting(Runnable task) {
        SteppableThread actor = SteppableThread.startTask(task);
        actor.awaitMethod("spinUntilLocked", "sleepUninterruptibly", "awaitWakeUp");
        return actor;
    }
}
