package dev.holdup.samples;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.holdup.probe.LockProbe.Mode;
import dev.holdup.samples.locks.LWLock;
import dev.holdup.samples.locks.LWLockDesign;
import dev.holdup.samples.workloads.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadRunnerTest {
    /** Enough to wrap the log's ring buffer several times. */
    private static final int REQUEST_COUNT = 30_000;

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(2);

    static Stream<String> listVariants() {
        return Catalog.listSamples().stream()
                .flatMap(sample -> sample.variants().stream().map(variant -> sample.name() + " " + variant))
                .flatMap(variant -> Stream.of(1, 2, 8, 64).map(threads -> variant + " " + threads));
    }

    @ParameterizedTest
    @MethodSource("listVariants")
    @ValueSource(
            strings = {
                "wal-insert release 8 insert-locks=40",
                "wal-insert release 8 insert-locks=1",
                "wal-insert full-barrier 8 bare=on",
                "snapshot spinlock 8 exclusive-rate=0.3",
                "snapshot wait-free 8 exclusive-rate=0.3 release-ok=off",
                "snapshot cas 8 exclusive-rate=1",
                "snapshot partitioned 8 exclusive-rate=0.3 wake-all-shared=off",
                "snapshot lockless-queue 8 exclusive-rate=0.3",
                "buffer-mapping unpadded 8 partitions=64 miss-rate=0.5",
                "clock-sweep batched 8 batch=8 buffers=1000",
                "clock-sweep fetch-add 8 buffers=7",
                "clock-sweep try-lock 8 buffers=7"
            })
    void preservesInvariants(String line) throws InterruptedException {
        RunConfiguration config = parseConfiguration(line);
        WorkloadRunner runner =
                new WorkloadRunner(config.sample().workloadFactory().apply(config), config.threadCount());

        runner.start();
        await().atMost(TIMEOUT).pollInterval(POLL_INTERVAL).until(() -> runner.getRequestCount() >= REQUEST_COUNT);

        assertThatCode(() -> runner.stopAndVerify(TIMEOUT)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "wal-insert release 1",
                "buffer-pin cas 1",
                "clock-sweep spinlock 1",
                "spin-delay default 1",
                "ssi spinlock 1"
            })
    void detectsALostUpdate(String line) {
        RunConfiguration config = parseConfiguration(line);
        Workload workload = config.sample().workloadFactory().apply(config);
        workload.createClient().run();

        assertThatIllegalStateException()
                .isThrownBy(() -> workload.verify(2))
                .withMessageContaining("Invariant violated");
    }

    @Test
    void propagatesAClientFailure() {
        WorkloadRunner runner = new WorkloadRunner(
                createWorkload(() -> {
                    throw new IllegalStateException("torn read");
                }),
                1);

        assertThatIllegalStateException()
                .isThrownBy(() -> runner.measureThroughput(Duration.ZERO, TIMEOUT))
                .withRootCauseInstanceOf(IllegalStateException.class)
                .havingCause()
                .withMessage("torn read");
    }

    @Test
    void reportsTheLockAndLastOwnerOfAHungThread() throws InterruptedException {
        LWLock lock = LWLockDesign.CAS.create("theLock");
        AtomicReference<Thread> client = new AtomicReference<>();
        WorkloadRunner runner = new WorkloadRunner(
                createWorkload(() -> {
                    client.set(Thread.currentThread());
                    lock.acquire(Mode.EXCLUSIVE);
                }),
                1);
        runner.start();
        await().atMost(TIMEOUT)
                .pollInterval(POLL_INTERVAL)
                .until(() -> client.get() != null && client.get().getState() == Thread.State.WAITING);

        assertThatIllegalStateException()
                .isThrownBy(() -> runner.stopAndVerify(Duration.ofMillis(1)))
                .withMessageContaining(
                        "client-0 is parked on theLock (held, wake-ups on, last exclusive owner client-0)");
        lock.release(Mode.EXCLUSIVE);
    }

    /** Parses "NAME VARIANT THREADS [KEY=VALUE...]". */
    private static RunConfiguration parseConfiguration(String line) {
        List<String> arguments = new ArrayList<>(List.of(line.split(" ")));
        arguments.addAll(3, List.of("0", "1"));
        return Main.parseArguments(arguments);
    }

    private static Workload createWorkload(Runnable client) {
        return new Workload() {
            @Override
            public Runnable createClient() {
                return client;
            }

            @Override
            public void verify(long requestCount) {}
        };
    }
}
