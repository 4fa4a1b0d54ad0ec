package dev.holdup.analyzer.attribution.interval;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** A list of weighted intervals, each with a value. There can be millions, so they are stored in parallel arrays. */
public final class IntervalList<T> {
    private final LongArrayList starts = new LongArrayList(0);
    private final LongArrayList ends = new LongArrayList(0);
    private final DoubleArrayList weights = new DoubleArrayList(0);
    private final List<T> values = new ArrayList<>();

    public void add(long start, long end, double weight, T value) {
        starts.add(start);
        ends.add(end);
        weights.add(weight);
        values.add(value);
    }

    public int size() {
        return values.size();
    }

    public long getStart(int index) {
        return starts.get(index);
    }

    public long getEnd(int index) {
        return ends.get(index);
    }

    public double getWeight(int index) {
        return weights.get(index);
    }

    public T getValue(int index) {
        return values.get(index);
    }

    /** Returns the indexes in the order of start time. The order is stable. */
    int[] orderByStart() {
        return IndirectSort.mergesort(0, size(), (a, b) -> Long.compare(getStart(a), getStart(b)));
    }

    public int[] orderByEnd() {
        return IndirectSort.mergesort(0, size(), (a, b) -> Long.compare(getEnd(a), getEnd(b)));
    }

    /** Returns a list of the intervals that start at or before {@code time}. */
    public IntervalList<T> selectStartedBy(long time) {
        return select(index -> getStart(index) <= time);
    }

    public IntervalList<T> select(IntPredicate indexFilter) {
        IntervalList<T> selected = new IntervalList<>();
        for (int i = 0; i < size(); i++) {
            if (indexFilter.test(i)) {
                selected.add(getStart(i), getEnd(i), getWeight(i), getValue(i));
            }
        }
        return selected;
    }
}
