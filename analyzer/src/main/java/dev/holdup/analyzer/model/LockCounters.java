package dev.holdup.analyzer.model;

/**
 * Exact counts that a lock instance maintains itself, without stacks or threads. In the totals of a lock they replace
 * the same measures of its {@link WaitAggregate}s, which may be estimates.
 */
public record LockCounters(Lock lock, long instance, Measures measures) {}
