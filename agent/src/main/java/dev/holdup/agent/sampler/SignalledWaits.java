package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.ConcurrentStack;
import dev.holdup.probe.runtime.TrackedLock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * The threads that a {@code Condition} has signalled, and that have yet to reacquire its lock.
 *
 * <p>Every signal is followed by the rest of the signaller's hold and by a wake-up, contended or not. That time is a
 * lock wait only if a tick finds the lock still held well after the signal.
 */
public final class SignalledWaits {
    /** Far longer than the few instructions that follow a signal in a queue. */
    private static final long MIN_AGE_NANOS = 200_000;

    /** One signalled thread. */
    public static final class Signal {
        public final long timeNanos;
        private final Object lock;
        private final Thread signaller = Thread.currentThread();
        private volatile boolean isContended;
        private volatile boolean isEnded;

        private Signal(Object lock, long timeNanos) {
            this.lock = lock;
            this.timeNanos = timeNanos;
        }

        public boolean isContended() {
            return isContended;
        }

        /** A hook calls it as the thread starts to reacquire the lock. */
        public void end() {
            isEnded = true;
        }
    }

    private final ConcurrentStack<Signal> started = new ConcurrentStack<>();
    private final List<Signal> signals = new ArrayList<>();
    private final SynchronizerTable synchronizers;

    SignalledWaits(SynchronizerTable synchronizers) {
        this.synchronizers = synchronizers;
    }

    /** A hook calls it, on the signalling thread. */
    public Signal add(Object lock, long now) {
        Signal signal = new Signal(lock, now);
        started.push(signal);
        return signal;
    }

    void sample(ObjLongConsumer<TrackedLock> waitTimes, long now, long intervalNanos) {
        started.drain(signals::add);
        signals.removeIf(signal -> signal.isEnded);
        for (Signal signal : signals) {
            if (now - signal.timeNanos > MIN_AGE_NANOS && SynchronizerState.getOwner(signal.lock) == signal.signaller) {
                signal.isContended = true;
            }
            if (signal.isContended) {
                waitTimes.accept(synchronizers.getOrCreate(signal.lock), intervalNanos);
            }
        }
    }
}
