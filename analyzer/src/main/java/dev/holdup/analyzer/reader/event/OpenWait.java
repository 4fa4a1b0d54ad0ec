package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.Stack;

/**
 * The latest report of a wait that was still in progress at {@code reportTime}. The wait may have ended since.
 *
 * @param holder {@link ThreadIdentity#UNKNOWN} if no report names one
 */
public record OpenWait(
        long start,
        long reportTime,
        ThreadIdentity waiter,
        LockUsage usage,
        int identity,
        ThreadIdentity holder,
        Stack holderStack) {}
