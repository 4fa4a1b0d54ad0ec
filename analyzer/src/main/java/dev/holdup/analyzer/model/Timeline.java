package dev.holdup.analyzer.model;

import java.util.List;
import java.util.Map;

/** The wait time of each lock in equal steps from the start of the profile. There are at most a few hundred steps. */
public record Timeline(long stepNanos, Map<Lock, List<Double>> waitNanos) {
    public static final Timeline EMPTY = new Timeline(0, Map.of());
}
