package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.Stack;

/**
 * What an event says about its lock, apart from the instance. Attribution derives the lock's name from it.
 *
 * @param kind for a hold, the kind of wait that it causes
 * @param stack as recorded: it may contain Holdup's frames, and its call site is not yet located
 * @param lockClass empty if the event has none
 * @param nameKey identifies a probe-API lock in {@link ProcessInfo#probeLocks}; otherwise 0
 */
public record LockUsage(WaitKind kind, Stack stack, String lockClass, int nameKey) {}
