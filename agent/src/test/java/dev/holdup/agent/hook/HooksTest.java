package dev.holdup.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.holdup.agent.naming.BackgroundExecutor;
import dev.holdup.agent.naming.HoldSiteIndex;
import dev.holdup.agent.naming.SiteDiscovery;
import dev.holdup.agent.naming.SiteRegistry;
import dev.holdup.agent.sampler.JvmContentionSource;
import dev.holdup.probe.event.ContentionEvent;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.NoticeEvent;
import dev.holdup.probe.event.OtherWaitEvent;
import dev.holdup.probe.event.OwnerSampleEvent;
import dev.holdup.probe.event.ParkEvent;
import dev.holdup.probe.event.SpinEvent;
import dev.holdup.probe.event.StackEvent;
import dev.holdup.probe.event.WaitEvent;
import dev.holdup.probe.runtime.ContentionSampler;
import dev.holdup.probe.runtime.ProbeRuntime;
import dev.holdup.probe.runtime.StackTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The hooks and the sampler on a manual clock, against real threads. The test calls the bridge as instrumented code does. */
class HooksTest {
    private static final long TICK_NANOS = 10_000_000;

    private final AtomicLong now = new AtomicLong();
    private final List<Event> events = Collections.synchronizedList(new ArrayList<>());
    private final List<String> hookRequests = new ArrayList<>();
    private final ProbeRuntime runtime = new ProbeRuntime(now::get, this::commit);
    private final BackgroundExecutor executor = new BackgroundExecutor(runtime.failures);
    private final SiteRegistry sites = new SiteRegistry();
    private final HoldSiteIndex holdSites = new HoldSiteIndex(sites, executor);
    private final SiteDiscovery discovery = new SiteDiscovery(sites, holdSites, executor);
    private final StackTable stacks = new StackTable(runtime.sink);
    private final JvmContentionSource source = new JvmContentionSource(
            runtime,
            stacks,
            discovery,
            holdSites,
            frame -> hookRequests.add(frame.getMethodName()),
            Hooks.getSwitches(),
            isChunkEnd -> {});
    private final ContentionSampler sampler = new ContentionSampler(runtime, source, stacks);
    private final Hooks hooks = new Hooks(runtime, source, discovery);

    private final ReentrantLock lock = new ReentrantLock();
    private final Object monitor = new Object();
    private final CountDownLatch finish = new CountDownLatch(1);
    private volatile boolean isSinkFailing;

    @BeforeEach
    void connect() throws IllegalAccessException {
        hooks.connect();
    }

    @AfterEach
    void disconnect() {
        finish.countDown();
        hooks.disconnect();
        executor.close();
    }

    private void commit(Event event) {
        if (isSinkFailing) {
            throw new OutOfMemoryError();
        }
        events.add(event);
    }

    private void runTicks(int count) {
        for (int i = 0; i < count; i++) {
            now.addAndGet(TICK_NANOS);
            sampler.tick();
        }
    }

    private <E> List<E> getEvents(Class<E> type) {
        return List.copyOf(events).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    private static Thread startAndAwaitState(Thread.State state, Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        await().pollInterval(Duration.ofMillis(2)).until(() -> thread.getState() == state);
        return thread;
    }

    private void awaitFinish() {
        try {
            finish.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void holdLock() {
        lock.lock();
        try {
            awaitFinish();
        } finally {
            lock.unlock();
        }
    }

    private void holdMonitor() {
        synchronized (monitor) {
            awaitFinish();
        }
    }

    /** Returns the synchronizer of {@link #lock}, which another thread then holds until the test ends. */
    private Object contendLock() {
        startAndAwaitState(Thread.State.WAITING, this::holdLock);
        return LockSupport.getBlocker(startAndAwaitState(Thread.State.WAITING, this::holdLock));
    }

    private String getHolderFrame(OwnerSampleEvent sample) {
        return getEvents(StackEvent.class).stream()
                .filter(stack -> stack.id == sample.stack)
                .findFirst()
                .orElseThrow()
                .frames
                .lines()
                .toList()
                .get(sample.holderDepth);
    }

    @Test
    void samplesTheOwnerOfAMonitorAtTheFrameThatEnteredIt() {
        Thread owner = startAndAwaitState(Thread.State.WAITING, this::holdMonitor);
        startAndAwaitState(Thread.State.BLOCKED, this::holdMonitor);
        startAndAwaitState(Thread.State.BLOCKED, this::holdMonitor);

        runTicks(3);

        assertThat(getEvents(OwnerSampleEvent.class)).hasSize(3).allSatisfy(sample -> {
            assertThat(sample.holder).isSameAs(owner);
            assertThat(sample.blame).isEqualTo(2 * TICK_NANOS);
            assertThat(sample.state).isEqualTo("sleeping");
            assertThat(getHolderFrame(sample)).contains("holdMonitor");
        });
        assertThat(hookRequests).isEmpty();
    }

    @Test
    void adoptsAWaitThatBeganBeforeTheHooksAndFindsTheAcquiringFrame() {
        contendLock();
        source.adoptExistingWaits();

        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            runTicks(1);
            return !getEvents(OwnerSampleEvent.class).isEmpty();
        });

        OwnerSampleEvent sample = getEvents(OwnerSampleEvent.class).get(0);
        assertThat(getHolderFrame(sample)).contains("holdLock");
        assertThat(sample.blame).isEqualTo(now.get());
    }

    @Test
    void countsAWaitForAFreeLockAsHandoff() {
        Object synchronizer = contendLock();
        finish.countDown();
        await().until(() -> !lock.isLocked() && !lock.hasQueuedThreads());

        Object token = HoldupBridge.onAcquireStart(synchronizer, null);
        runTicks(4);
        HoldupBridge.onAcquireEnd(token);
        sampler.flush(true);

        assertThat(HoldupBridge.onReleaseStart(synchronizer, true, false)).isNull();
        assertThat(getEvents(ContentionEvent.class))
                .extracting(totals -> tuple(totals.sampledWait, totals.handoff))
                .containsExactly(tuple(4 * TICK_NANOS, 4 * TICK_NANOS));
    }

    @Test
    void blamesOnlyTheReleaseThatFreesAReentrantLock() {
        Object synchronizer = contendLock();
        Object token = HoldupBridge.onAcquireStart(synchronizer, null);
        runTicks(1);
        HoldupBridge.onAcquireEnd(token);

        HoldupBridge.onReleaseEnd(false, HoldupBridge.onReleaseStart(synchronizer, true, false));
        assertThat(getEvents(HoldEvent.class)).isEmpty();
        HoldupBridge.onReleaseEnd(true, HoldupBridge.onReleaseStart(synchronizer, true, false));

        assertThat(getEvents(HoldEvent.class)).extracting(hold -> hold.blame).containsExactly(TICK_NANOS);
    }

    @Test
    void recordsAReacquisitionOnlyIfItParks() {
        Object synchronizer = contendLock();

        HoldupBridge.onAcquireEnd(HoldupBridge.onAcquireStart(synchronizer, "node"));
        assertThat(getEvents(WaitEvent.class)).isEmpty();
        Object token = HoldupBridge.onAcquireStart(synchronizer, "node");
        HoldupBridge.onParkEnd(HoldupBridge.onParkStart(synchronizer, false));
        HoldupBridge.onAcquireEnd(token);

        assertThat(getEvents(WaitEvent.class)).singleElement().isInstanceOf(ParkEvent.class);
    }

    @ParameterizedTest
    @CsvSource({"1000, 1", "5000000, 0"})
    void joinsAFailedTryToTheAcquisitionThatFollowsAtOnce(long delayNanos, int expectedTryCount) {
        Object synchronizer = contendLock();

        HoldupBridge.onTry(false, synchronizer);
        now.addAndGet(delayNanos);
        HoldupBridge.onAcquireEnd(HoldupBridge.onAcquireStart(synchronizer, null));

        assertThat(getEvents(SpinEvent.class))
                .extracting(wait -> wait.failedTries)
                .containsExactly(expectedTryCount);
    }

    @Test
    void recordsANestedLoopAsPartOfTheOuterOne() {
        int spin = HoldupBridge.LOOP_SPINS | HoldupBridge.STEP_SPIN;

        Object outer = HoldupBridge.onLoopStep(null, spin);
        Object inner = HoldupBridge.onLoopCas(false, null, null, 0);
        now.addAndGet(50);
        HoldupBridge.onLoopCas(true, null, inner, 0);
        HoldupBridge.onLoopExit(HoldupBridge.onLoopStep(outer, spin));

        assertThat(getEvents(WaitEvent.class))
                .extracting(wait -> tuple(wait.source, wait.waited, wait.spins, wait.casFailures))
                .containsExactly(tuple(WaitEvent.SPIN_LOOP, 50L, 2L, 1L));
    }

    @Test
    void countsAnErrorInAHookAndRecordsTheNextWait() {
        isSinkFailing = true;
        HoldupBridge.onParkEnd(HoldupBridge.onParkStart(monitor, false));
        isSinkFailing = false;
        HoldupBridge.onParkEnd(HoldupBridge.onParkStart(monitor, false));
        hooks.collectFailures();
        sampler.flush(false);

        assertThat(getEvents(OtherWaitEvent.class)).hasSize(1);
        assertThat(getEvents(NoticeEvent.class))
                .singleElement()
                .satisfies(notice -> assertThat(notice.message).contains("once", "OutOfMemoryError"));
    }
}
