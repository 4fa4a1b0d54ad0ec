package dev.holdup.cli.bench;

import org.jspecify.annotations.Nullable;

/**
 * How a trial went. Its components are fields of {@code bench.json}.
 *
 * @param score the throughput or metric that the program printed, if any
 * @param failure why the run does not count, or null if it does
 */
public record TrialOutcome(
        Trial trial, @Nullable Double score, @Nullable String failure) {}
