package dev.holdup.flamegraphs.export;

/** Rounds weighted estimates to integers, carrying each remainder forward so that their total is preserved. */
final class CarryRounder {
    private double remainder;

    long round(double value) {
        long rounded = Math.max(0, Math.round(value + remainder));
        remainder += value - (double) rounded;
        return rounded;
    }
}
