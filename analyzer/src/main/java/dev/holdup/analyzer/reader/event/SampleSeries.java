package dev.holdup.analyzer.reader.event;

import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import org.jspecify.annotations.Nullable;

/** The stack samples of one thread with one stack and state. Each event is a {@link SampleRun}, weighted by its count. */
public final class SampleSeries extends EventSeries {
    private final Key key;

    /**
     * What the samples of a series share.
     *
     * @param stack as in {@link LockUsage}
     * @param intervalMultiplier how many samples each real one was counted as, because the interval was lengthened
     */
    public record Key(Stack stack, ThreadIdentity thread, Clock clock, boolean sleeping, long intervalMultiplier) {}

    private SampleSeries(Key key, long[] @Nullable [] columns, int offset, int size) {
        super(columns, offset, size);
        this.key = key;
    }

    public Key key() {
        return key;
    }

    public SampleRun getRun(int index) {
        return new SampleRun(getStart(index), getEnd(index), (long) getWeight(index));
    }

    /** Builds the sample series of one batch. */
    public static final class Builder extends EventSeries.Builder<Key, SampleSeries> {
        public Builder(PagePool pool) {
            super(pool, FIRST_SUBCLASS_COLUMN);
        }

        @Override
        SampleSeries createSeries(Key key, long[] @Nullable [] columns, int offset, int size) {
            return new SampleSeries(key, columns, offset, size);
        }
    }
}
