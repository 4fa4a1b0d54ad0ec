package dev.holdup.probe.runtime;

import dev.holdup.probe.event.CasRetryEvent;
import dev.holdup.probe.event.ContentionEvent;
import dev.holdup.probe.event.CountersEvent;
import dev.holdup.probe.event.FailedTryEvent;
import dev.holdup.probe.event.HoldEvent;
import dev.holdup.probe.event.NoticeEvent;
import dev.holdup.probe.event.OpenWaitEvent;
import dev.holdup.probe.event.OtherWaitEvent;
import dev.holdup.probe.event.ParkEvent;
import dev.holdup.probe.event.SpinEvent;
import dev.holdup.probe.event.StackEvent;
import dev.holdup.probe.event.WaitEvent;
import dev.holdup.probe.event.WakeupEvent;
import java.util.List;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** The state of one recording that the program's threads share. Dropping it releases everything that it refers to. */
public final class ProbeRuntime {
    /** An event with a service's stack takes about 8 microseconds, so all kinds together take 0.5% of a core. */
    public static final int WAIT_EVENTS_PER_SECOND = 400;

    public static final int WAKEUP_EVENTS_PER_SECOND = 100;

    /** A wait this long is twice as likely to be recorded as an instant one, which balances times against counts. */
    private static final double WAIT_NANOS_PER_SIZE = 4_000;

    public final Clock clock;
    public final EventSink sink;
    public final FailureCounter failures = new FailureCounter();

    final AdaptiveEventSampler lockWaitSampler;
    final AdaptiveEventSampler otherWaitSampler;
    final AdaptiveEventSampler stepSampler;
    final AdaptiveEventSampler holdSampler;
    private final AdaptiveEventSampler wakeupSampler;
    final WaiterRegistry lockWaiters = new WaiterRegistry();

    /** Not a {@code ThreadLocal}, which other threads cannot read, and which outlives the recording. */
    final IdentityTable<ThreadRecorder> threadRecorders = new IdentityTable<>(1 << 13);

    public ProbeRuntime(Clock clock, EventSink sink) {
        this.clock = clock;
        this.sink = sink;
        long now = clock.getNanos();
        // A full burst is about 2 MB, which JFR's 10 MB of buffers accept at any speed.
        lockWaitSampler = new AdaptiveEventSampler(WAIT_EVENTS_PER_SECOND, 50_000, now);
        otherWaitSampler = new AdaptiveEventSampler(50, 10_000, now);
        stepSampler = new AdaptiveEventSampler(100, 30_000, now);
        wakeupSampler = new AdaptiveEventSampler(WAKEUP_EVENTS_PER_SECOND, 10_000, now);
        holdSampler = new AdaptiveEventSampler(250, 10_000, now);
    }

    /** Registers the event types and loads what a wait needs. Inside a lock that would be slow, or re-enter a hook. */
    public static void preload() {
        List.of(
                        ParkEvent.class,
                        SpinEvent.class,
                        CasRetryEvent.class,
                        FailedTryEvent.class,
                        OtherWaitEvent.class,
                        HoldEvent.class,
                        WakeupEvent.class,
                        ContentionEvent.class,
                        CountersEvent.class,
                        OpenWaitEvent.class,
                        StackEvent.class,
                        NoticeEvent.class)
                .forEach(FlightRecorder::register);
        ThreadRecorder recorder = new ProbeRuntime(Clock.SYSTEM, event -> {}).getThreadRecorder();
        ProbedLock lock = new ProbedLock(ProbedLock.class, 0, 0);
        recorder.getProbeWaitRecorder().start(lock, false);
        recorder.getProbeWaitRecorder().end();
        lock.sample(0, 1, 1);
        lock.recordRelease(recorder, false);
    }

    /** Returns the current thread's recorder, which is created on first use. */
    public ThreadRecorder getThreadRecorder() {
        return getThreadRecorder(Thread.currentThread());
    }

    /** {@code thread} must be the current thread, or a virtual thread that the current carrier has just unmounted. */
    public ThreadRecorder getThreadRecorder(Thread thread) {
        ThreadRecorder recorder = threadRecorders.get(thread);
        if (recorder == null) {
            recorder = new ThreadRecorder(this, lockWaiters, thread);
            threadRecorders.add(thread, recorder);
        }
        return recorder;
    }

    public @Nullable ThreadRecorder findThreadRecorder(Thread thread) {
        return threadRecorders.get(thread);
    }

    public int getThreadRecorderCount() {
        return threadRecorders.size();
    }

    /**
     * Ends a wait outside any lock of a thread that has no recorder. It gets one only if the wait is recorded.
     *
     * @return the event, if the wait was recorded
     */
    public @Nullable WaitEvent recordUnpublishedWait(ActiveWait wait) {
        long now = clock.getNanos();
        float weight = otherWaitSampler.sample(getSampleSize(wait, now), now, new AdaptiveEventSampler.Stratum(now));
        return weight == 0 ? null : getThreadRecorder().commitWait(wait.createEvent(now), weight);
    }

    /** Records, if the event rate allows, that the current thread wakes {@code waiter}. Long waits are preferred. */
    public void recordWakeup(Thread waiter) {
        long now = clock.getNanos();
        ThreadRecorder waiting = findThreadRecorder(waiter);
        ActiveWait wait = waiting == null ? null : waiting.getWait();
        ThreadRecorder waker = findThreadRecorder(Thread.currentThread());
        float weight = wakeupSampler.sample(
                wait == null ? 1 : getSampleSize(wait, now),
                now,
                waker == null ? new AdaptiveEventSampler.Stratum(now) : waker.wakeupStratum);
        if (weight > 0) {
            WakeupEvent event = new WakeupEvent();
            event.waiter = waiter;
            event.weight = weight;
            getThreadRecorder().commit(event);
        }
    }

    static double getSampleSize(ActiveWait wait, long now) {
        return wait.weight * (1 + Math.max(0, now - wait.startNanos) / WAIT_NANOS_PER_SIZE);
    }
}
