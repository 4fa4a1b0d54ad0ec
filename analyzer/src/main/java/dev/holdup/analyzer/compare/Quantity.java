package dev.holdup.analyzer.compare;

import java.util.Locale;

/** The values of {@code --measure} in a comparison. */
public enum Quantity {
    WAIT,
    SPIN,
    PARK,
    CAS,
    P99,
    CPU,
    THROUGHPUT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
