package dev.holdup.analyzer.model;

import org.jspecify.annotations.Nullable;

/**
 * Wait time attributed to one thread that held a lock. If a lock has any blame, its blame sums to its wait time.
 *
 * @param holderStack the stack that acquired the lock; {@link Stack#EMPTY} if the holder is unknown
 * @param sampledStack the holder's stack as sampled during the hold, or {@code holderStack} without a sample
 * @param waitingFor the lock that the holder waited for, in the state {@link HolderState#WAITING}
 * @param holdNanos how long the lock was held while other threads waited, or NaN if unmeasured
 * @param observations the number of holds or samples behind this estimate
 */
public record Blame(
        Lock lock,
        long instance,
        Stack holderStack,
        Stack sampledStack,
        String thread,
        HolderState state,
        @Nullable Lock waitingFor,
        double blameNanos,
        double holdNanos,
        double observations) {}
