package dev.holdup.programs.matrix;

/** The timestamps of one acquisition, in nanoseconds since the program started. */
public final class Acquisition {
    static final long NOT_YET = Long.MAX_VALUE;

    private static final long ORIGIN_NANOS = System.nanoTime();

    public final int stripe;
    final boolean isLong;
    volatile long requestTime = NOT_YET;
    volatile long acquireTime = NOT_YET;
    volatile long releaseTime = NOT_YET;

    Acquisition(int stripe, boolean isLong) {
        this.stripe = stripe;
        this.isLong = isLong;
    }

    static long readClock() {
        return System.nanoTime() - ORIGIN_NANOS;
    }

    void markRequested() {
        requestTime = readClock();
    }

    public boolean isRequested() {
        return requestTime != NOT_YET;
    }

    public void markAcquired() {
        acquireTime = readClock();
    }

    public void markReleased() {
        releaseTime = readClock();
    }
}
