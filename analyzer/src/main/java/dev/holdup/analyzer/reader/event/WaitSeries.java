package dev.holdup.analyzer.reader.event;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Phase;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The waits of one thread for one lock instance from one stack. */
public final class WaitSeries extends EventSeries {
    /** The measures that an event can count. */
    public static final List<Measure> COUNT_MEASURES =
            List.of(Measure.SPINS, Measure.SPIN_DELAYS, Measure.PARKS, Measure.CAS_FAILURES);

    private static final int SPIN_NANOS = FIRST_SUBCLASS_COLUMN;
    private static final int PREVIOUS_OWNER = SPIN_NANOS + 1;
    private static final int FIRST_COUNT = PREVIOUS_OWNER + 1;

    private final Key key;
    private final List<ThreadIdentity> owners;

    /**
     * What the waits of a series share.
     *
     * @param identity the lock's identity hash, or 0
     * @param address the lock's address, or 0. Addresses are reused, so it identifies a lock only for a short time.
     */
    public record Key(LockUsage usage, ThreadIdentity thread, Phase phase, int identity, long address) {}

    private WaitSeries(Key key, List<ThreadIdentity> owners, long[] @Nullable [] columns, int offset, int size) {
        super(columns, offset, size);
        this.key = key;
        this.owners = owners;
    }

    public Key key() {
        return key;
    }

    /** Returns the part of the wait during which the thread was not parked. */
    public long getSpinNanos(int index) {
        return get(SPIN_NANOS, index);
    }

    /** Returns the thread that released a monitor last or notified it, or {@link ThreadIdentity#UNKNOWN}. */
    public ThreadIdentity getPreviousOwner(int index) {
        return owners.get((int) get(PREVIOUS_OWNER, index));
    }

    /** Returns the weighted sum of one of {@link #COUNT_MEASURES} over the waits that end in {@code window}. */
    public double sumCounts(int measureIndex, Interval window) {
        double sum = 0;
        for (int i = hasColumn(FIRST_COUNT + measureIndex) ? 0 : size(); i < size(); i++) {
            sum += window.contains(getEnd(i)) ? getWeight(i) * get(FIRST_COUNT + measureIndex, i) : 0;
        }
        return sum;
    }

    /** Returns the weight by which a wait is counted: only where it ends, so that adjacent windows add up. */
    public double getCountWeight(int index, Interval window) {
        return window.contains(getEnd(index)) && key.usage.kind() != WaitKind.REPEATED_CAS_FAILURE
                ? getWeight(index)
                : 0;
    }

    /** Returns the weight of a wait's times, prorated to the part of it that is inside {@code window}. */
    public double getTimeWeight(int index, Interval window) {
        return getWeight(index) * window.getOverlapFraction(getStart(index), getEnd(index));
    }

    public long getDurationNanos(int index) {
        return getEnd(index) - getStart(index);
    }

    /** Builds the wait series of one batch. */
    public static final class Builder extends EventSeries.Builder<Key, WaitSeries> {
        private final List<ThreadIdentity> owners = new ArrayList<>(List.of(ThreadIdentity.UNKNOWN));
        private final LongIntHashMap ownerIndexesById = new LongIntHashMap();

        public Builder(PagePool pool) {
            super(pool, FIRST_COUNT + COUNT_MEASURES.size());
            ownerIndexesById.put(ThreadIdentity.UNKNOWN.id(), 0);
        }

        public void setSpinNanos(long nanos) {
            set(SPIN_NANOS, nanos);
        }

        /** Sets the measure at {@code measureIndex} in {@link #COUNT_MEASURES}. */
        public void setCount(int measureIndex, long count) {
            set(FIRST_COUNT + measureIndex, count);
        }

        public void setPreviousOwner(ThreadIdentity owner) {
            if (ownerIndexesById.putIfAbsent(owner.id(), owners.size())) {
                owners.add(owner);
            }
            set(PREVIOUS_OWNER, ownerIndexesById.get(owner.id()));
        }

        @Override
        WaitSeries createSeries(Key key, long[] @Nullable [] columns, int offset, int size) {
            return new WaitSeries(key, owners, columns, offset, size);
        }
    }
}
