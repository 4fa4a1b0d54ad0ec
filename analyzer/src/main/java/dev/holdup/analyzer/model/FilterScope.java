package dev.holdup.analyzer.model;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The filters that were applied to a profile.
 *
 * @param filters the filters as command-line options; empty if there are none
 * @param focus the {@code --focus} pattern, which matches a frame of every remaining stack
 * @param hasLockFilter whether {@code --lock} was given, which also removes all working samples
 * @param unfilteredSampleCounts the sample count of each clock before the stack and lock filters
 */
public record FilterScope(
        String filters,
        @Nullable Pattern focus,
        boolean hasLockFilter,
        Map<SampleAggregate.Clock, Double> unfilteredSampleCounts) {

    public static final FilterScope UNFILTERED = new FilterScope("", null, false, Map.of());
}
