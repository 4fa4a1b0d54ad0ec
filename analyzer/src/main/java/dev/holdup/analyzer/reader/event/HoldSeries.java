package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Stack;
import org.jspecify.annotations.Nullable;

/** The holds of one lock instance by one thread from one stack. A hold starts when the agent first observed it. */
public final class HoldSeries extends EventSeries {
    private static final int HELD_NANOS = FIRST_SUBCLASS_COLUMN;
    private static final int BLAME_NANOS = HELD_NANOS + 1;
    private static final int PRIOR_WAIT_NANOS = BLAME_NANOS + 1;

    private final Key key;

    /** How the lock was held. */
    public enum Mode {
        EXCLUSIVE,
        SHARED,
        /** An exclusive hold that the agent saw in progress. Its stack ends at the frame that acquired the lock. */
        SAMPLED,
        /** No holder reported the wait time. Such a hold has no thread, stack or duration. */
        UNOBSERVED
    }

    /** What the holds of a series share. {@code identity} is the lock's identity hash, or 0. */
    public record Key(LockUsage usage, ThreadIdentity thread, int identity, Mode mode, Observation observation) {}

    /**
     * What the agent saw the holder doing.
     *
     * @param stack the holder's whole stack, or {@link Stack#EMPTY} if it is unknown
     * @param blockerIdentity the identity hash of the lock that the holder was waiting for, or 0
     */
    public record Observation(Stack stack, HolderState state, int blockerIdentity) {
        public static final Observation NONE = new Observation(Stack.EMPTY, HolderState.UNKNOWN, 0);
    }

    private HoldSeries(Key key, long[] @Nullable [] columns, int offset, int size) {
        super(columns, offset, size);
        this.key = key;
    }

    public Key key() {
        return key;
    }

    /** Returns how long the lock was held while other threads waited. */
    public long getHeldNanos(int index) {
        return get(HELD_NANOS, index);
    }

    /** Returns the wait time that other threads accumulated during the hold. */
    public long getBlameNanos(int index) {
        return get(BLAME_NANOS, index);
    }

    /** Returns the lock instance's cumulative wait time at the start of a shared hold. */
    public long getPriorWaitNanos(int index) {
        return get(PRIOR_WAIT_NANOS, index);
    }

    /** Returns the fraction of the hold that is inside {@code window}. */
    public double getWindowFraction(int index, Interval window) {
        return window.getOverlapFraction(getStart(index), getEnd(index));
    }

    /** Builds the hold series of one batch. */
    public static final class Builder extends EventSeries.Builder<Key, HoldSeries> {
        public Builder(PagePool pool) {
            super(pool, PRIOR_WAIT_NANOS + 1);
        }

        public void setTimes(long heldNanos, long blameNanos, long priorWaitNanos) {
            set(HELD_NANOS, heldNanos);
            set(BLAME_NANOS, blameNanos);
            set(PRIOR_WAIT_NANOS, priorWaitNanos);
        }

        @Override
        HoldSeries createSeries(Key key, long[] @Nullable [] columns, int offset, int size) {
            return new HoldSeries(key, columns, offset, size);
        }
    }
}
