package dev.holdup.probe.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.probe.event.ContentionEvent;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.NoticeEvent;
import dev.holdup.probe.event.OpenWaitEvent;
import dev.holdup.probe.event.ParkEvent;
import dev.holdup.probe.event.SpinEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.Event;
import org.junit.jupiter.api.Test;

/** The probe runtime on a manual clock. One thread plays every role, through a recorder for each. */
class ContentionSamplerTest {
    private static final long MILLISECOND = 1_000_000;

    private final AtomicLong now = new AtomicLong();
    private final List<Event> events = new ArrayList<>();
    private final ProbeRuntime runtime = new ProbeRuntime(now::get, events::add);
    private final ContentionSampler sampler =
            new ContentionSampler(runtime, ContentionSource.NONE, new StackTable(runtime.sink));
    private final ProbedLock lock = new ProbedLock(String.class, 7, 9);
    private final ProbeWaitRecorder waiter = runtime.getThreadRecorder().getProbeWaitRecorder();
    private final ThreadRecorder firstHolder = createRecorder();
    private final ThreadRecorder secondHolder = createRecorder();

    private ThreadRecorder createRecorder() {
        return new ThreadRecorder(runtime, runtime.lockWaiters, new Thread(() -> {}));
    }

    private void runTicks(int count) {
        for (int i = 0; i < count; i++) {
            now.addAndGet(10 * MILLISECOND);
            sampler.tick();
        }
    }

    private <E> List<E> getEvents(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Test
    void blamesEachHoldForItsOwnTicksAndCountsTheRestAsHandoff() {
        waiter.start(lock, false);
        runTicks(3);
        lock.recordRelease(firstHolder, false);
        runTicks(5);
        lock.recordAcquisition(secondHolder);
        runTicks(2);
        lock.recordRelease(secondHolder, false);
        waiter.end();
        sampler.flush(true);

        assertThat(getEvents(HoldEvent.class))
                .extracting(hold -> hold.blame)
                .containsExactly(30 * MILLISECOND, 20 * MILLISECOND);
        assertThat(getEvents(ContentionEvent.class))
                .extracting(totals -> tuple(totals.samples, totals.sampledWait, totals.handoff, totals.held))
                .containsExactly(tuple(10, 100 * MILLISECOND, 50 * MILLISECOND, 50 * MILLISECOND));
    }

    @Test
    void givesOverlappingSharedHoldsOverlappingRangesAndNoHandoff() {
        waiter.start(lock, false);
        runTicks(2);
        lock.recordAcquisition(secondHolder);
        runTicks(1);
        lock.recordRelease(secondHolder, true);
        runTicks(1);
        lock.recordRelease(firstHolder, true);
        lock.recordAcquisition(secondHolder);
        lock.recordRelease(secondHolder, false);
        sampler.flush(true);

        assertThat(getEvents(HoldEvent.class))
                .extracting(hold -> tuple(hold.debtBefore, hold.blame))
                .containsExactly(tuple(20 * MILLISECOND, 10 * MILLISECOND), tuple(0L, 40 * MILLISECOND));
        assertThat(getEvents(ContentionEvent.class))
                .extracting(totals -> totals.handoff)
                .containsExactly(0L);
    }

    @Test
    void recordsNestedWaitsAsOneWithItsParkedTime() {
        waiter.start(lock, false);
        waiter.addSpin();
        waiter.start(new ProbedLock(Integer.class, 1, 1), false);
        waiter.addCasFailure();
        waiter.end();
        now.addAndGet(5);
        waiter.startPark();
        now.addAndGet(100);
        waiter.end();

        assertThat(getEvents(ParkEvent.class))
                .extracting(wait -> tuple(wait.lock, wait.waited, wait.parked, wait.spins, wait.casFailures))
                .containsExactly(tuple(7, 105L, 100L, 1L, 1L));
    }

    @Test
    void estimatesShortWaitsThatAreMostlyUntimedAndKeepsEveryLongOne() {
        int waitCount = 2_000_000;
        for (int i = 0; i < waitCount; i++) {
            waiter.start(lock, false);
            waiter.addSpin();
            now.addAndGet(100);
            if (i % 200_000 == 199_999) {
                waiter.startPark();
                now.addAndGet(100 * MILLISECOND);
            }
            waiter.end();
        }

        List<SpinEvent> shortWaits = getEvents(SpinEvent.class);
        assertThat(shortWaits).hasSizeLessThan(60_000);
        assertThat(shortWaits.stream().mapToDouble(wait -> wait.weight).sum())
                .isCloseTo(waitCount, withinPercentage(8));
        assertThat(getEvents(ParkEvent.class)).hasSize(10).allMatch(wait -> wait.weight == 1);
    }

    @Test
    void reportsAnOpenWaitEachTimeItsAgeDoubles() {
        waiter.start(lock, false);
        for (int second = 0; second < 10; second++) {
            runTicks(100);
            sampler.flushIfDue();
        }

        assertThat(getEvents(OpenWaitEvent.class))
                .extracting(open -> open.waited / MILLISECOND)
                .containsExactly(1000L, 3000L, 7000L);
    }

    @Test
    void stopsTrackingALockThatIsNoLongerContended() {
        waiter.start(lock, false);
        runTicks(1);
        waiter.end();
        runTicks(200);
        lock.recordRelease(firstHolder, false);
        assertThat(lock.isTracked()).isTrue();

        sampler.flush(false);

        assertThat(lock.isTracked()).isFalse();
        assertThat(runtime.lockWaiters.getWaiters()).isEmpty();
    }

    @Test
    void reportsInternalFailuresWhenTheirCountGrows() {
        runtime.failures.add(new StackOverflowError());
        runtime.failures.add(new OutOfMemoryError("the program's data"), 2);
        sampler.flush(false);
        sampler.flush(false);

        assertThat(getEvents(NoticeEvent.class)).singleElement().satisfies(notice -> {
            assertThat(notice.code).isEqualTo("internal-errors");
            assertThat(notice.message).contains("3 times", "OutOfMemoryError").doesNotContain("program's data");
        });
    }
}
