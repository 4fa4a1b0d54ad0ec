package dev.holdup.probe.runtime;

/** A monotonic clock. */
@FunctionalInterface
public interface Clock {
    Clock SYSTEM = System::nanoTime;

    long getNanos();
}
