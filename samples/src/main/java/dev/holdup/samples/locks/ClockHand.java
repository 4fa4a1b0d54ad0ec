package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.probe.LockProbe.Mode;

/**
 * The hand of the clock replacement algorithm: a counter that assigns each tick to one thread. It wraps at 32 bits, so
 * a tick's buffer index is its unsigned remainder. The atomic variant never waits.
 */
public interface ClockHand {
    /** Claims {@code steps} ticks, and returns the first. */
    int advance(int steps);

    static ClockHand underSpinLock(String name, int start) {
        SpinLock lock = new SpinLock(name);
        Word ticks = PaddedMemory.allocatePaddedWord();
        ticks.setPlain(start);
        return steps -> {
            lock.lock();
            long first = ticks.getPlain();
            ticks.setPlain(first + steps);
            lock.unlock();
            return (int) first;
        };
    }

    static ClockHand byFetchAdd(String name, int start) {
        LockProbe probe = LockProbe.of(ClockHand.class, name, Kind.CAS);
        Word ticks = PaddedMemory.allocatePaddedWord();
        ticks.setPlain(start);
        return steps -> {
            long first = ticks.getAndAdd(steps);
            probe.counted(Mode.SHARED);
            return (int) first;
        };
    }
}
