package dev.holdup.samples.locks;

import static dev.holdup.probe.LockProbe.Mode.EXCLUSIVE;
import static dev.holdup.probe.LockProbe.Mode.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.probe.Operations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Uses each lock a known number of times in one recording, and checks the recorded counters. */
class CountersTest {
    private static List<RecordedEvent> events;

    @BeforeAll
    static void recordLocks(@TempDir Path directory) throws IOException {
        try (Recording recording = new Recording()) {
            recording.start();
            Operations operations = Operations.start();
            Stream.of(LWLockDesign.values()).forEach(design -> exerciseLock(design.create(design.name())));
            exerciseLock(new SpinLock("spin"));
            exerciseLock(new OptimisticLock("optimistic"));
            operations.completed(1);
            recording.stop();
            recording.dump(directory.resolve("locks.jfr"));
        }
        events = RecordingFile.readAllEvents(directory.resolve("locks.jfr"));
    }

    private static void exerciseLock(LWLock lock) {
        lock.acquire(EXCLUSIVE);
        Runnable read = () -> {
            lock.acquire(SHARED);
            lock.release(SHARED);
        };
        List<SteppableThread> readers =
                List.of(SteppableThread.startUntilParked(read), SteppableThread.startUntilParked(read));
        readers.get(0).awaitParkAfter(() -> LockSupport.unpark(readers.get(0)));
        lock.release(EXCLUSIVE);
        readers.forEach(SteppableThread::awaitCompletion);
        read.run();
        assertThat(lock.tryAcquire(SHARED)).isTrue();
        assertThat(lock.acquireOrWait(SHARED)).isTrue();
    }

    private static void exerciseLock(SpinLock lock) {
        lock.lock();
        SteppableThread waiter = SteppableThread.startTask(lock::lock);
        waiter.awaitMethod("sleepUninterruptibly");
        lock.unlock();
        waiter.awaitCompletion();
    }

    private static void exerciseLock(OptimisticLock lock) {
        int[] writes = {0};
        lock.read(() -> {
            if (writes[0]++ < 4) {
                lock.lock();
                lock.unlock();
            }
            return 0;
        });
    }

    @ParameterizedTest
    @EnumSource
    void lwLockCountsAcquiresAndParksButNotSpuriousWakeUps(LWLockDesign design) {
        assertThat(sumField(design.name(), "holdup.Lock", "sharedAcquires")).isEqualTo(3);
        assertThat(sumField(design.name(), "holdup.Lock", "exclusiveAcquires")).isEqualTo(1);
        assertThat(sumField(design.name(), "holdup.Lock", "parks")).isEqualTo(2);
        assertThat(sumField(design.name(), "holdup.Park", "parks")).isEqualTo(2);
    }

    @Test
    void spinLockCountsOneDelayPerHundredSpins() {
        long delays = sumField("spin", "holdup.Lock", "spinDelays");

        assertThat(delays).isPositive().isEqualTo(sumField("spin", "holdup.Spin", "spins") / 100);
        assertThat(sumField("spin", "holdup.Lock", "exclusiveAcquires")).isEqualTo(2);
        assertThat(sumField("spin", "holdup.Lock", "parks")).isZero();
    }

    @Test
    void optimisticReadCountsOnceAndEachRetryIsASpin() {
        assertThat(sumField("optimistic", "holdup.Lock", "sharedAcquires")).isEqualTo(1);
        assertThat(sumField("optimistic", "holdup.Lock", "exclusiveAcquires")).isEqualTo(4);
        assertThat(sumField("optimistic", "holdup.Spin", "spins")).isEqualTo(4);
    }

    private static long sumField(String lock, String type, String field) {
        int key = getEvents("holdup.Lock")
                .filter(event -> lock.equals(event.getString("name")))
                .findAny()
                .orElseThrow()
                .getInt("nameKey");
        return getEvents(type)
                .filter(event -> event.getInt("nameKey") == key)
                .mapToLong(event -> event.getLong(field))
                .sum();
    }

    private static Stream<RecordedEvent> getEvents(String type) {
        return events.stream().filter(event -> event.getEventType().getName().equals(type));
    }
}
