package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.Stack;

/**
 * One thread unparked or signalled another that was not waiting for a mutex.
 *
 * @param stack the waker's, as in {@link LockUsage}
 * @param weight the number of wakeups that this one represents
 */
public record Wakeup(long time, ThreadIdentity waker, Stack stack, long waiterId, double weight) {}
