package dev.holdup.analyzer.reader.event;

import static dev.holdup.analyzer.reader.event.PagePool.PAGE_ROWS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The events of a batch that have the same key: a range of rows in primitive columns that the batch's series share. */
public abstract sealed class EventSeries permits WaitSeries, HoldSeries, SampleSeries {
    private static final int START = 0;
    private static final int END = 1;
    private static final int WEIGHT = 2;
    static final int FIRST_SUBCLASS_COLUMN = 3;

    /** A weight is stored XOR these bits, so that a column in which every weight is 1 is not allocated. */
    private static final long UNIT_WEIGHT_BITS = Double.doubleToRawLongBits(1);

    private final long[] @Nullable [] columns;
    private final int offset;
    private final int size;

    EventSeries(long[] @Nullable [] columns, int offset, int size) {
        this.columns = columns;
        this.offset = offset;
        this.size = size;
    }

    public final int size() {
        return size;
    }

    public final long getStart(int index) {
        return get(START, index);
    }

    public final long getEnd(int index) {
        return get(END, index);
    }

    /** Returns the number of events that this one represents. */
    public final double getWeight(int index) {
        return Double.longBitsToDouble(get(WEIGHT, index) ^ UNIT_WEIGHT_BITS);
    }

    final long get(int column, int index) {
        long[] values = columns[column];
        return values == null ? 0 : values[offset + index];
    }

    final boolean hasColumn(int column) {
        return columns[column] != null;
    }

    /**
     * Collects events in file order, and groups them by key with a counting sort. A column whose values are all 0 takes
     * no memory, so a reader pays only for the fields that its events have.
     */
    public abstract static class Builder<K, S extends EventSeries> {
        private final PagePool pool;
        private final int columnCount;

        /** A page has an array or null for each column, and then the key indexes. Pages grow without copying. */
        private final List<long[] @Nullable []> pages = new ArrayList<>();

        private long[] @Nullable [] lastPage = {};
        private int rowCount;

        Builder(PagePool pool, int columnCount) {
            this.pool = pool;
            this.columnCount = columnCount;
        }

        /** Adds an event to the series of a key that {@link #build} receives. Setters apply to the last added event. */
        public final void addEvent(int keyIndex, long start, long end, double weight) {
            if (rowCount++ % PAGE_ROWS == 0) {
                lastPage = new long[columnCount + 1][];
                lastPage[columnCount] = pool.acquire();
                pages.add(lastPage);
            }
            set(columnCount, keyIndex);
            set(START, start);
            set(END, end);
            set(WEIGHT, Double.doubleToRawLongBits(weight) ^ UNIT_WEIGHT_BITS);
        }

        /** Returns the series that have events, in the order of {@code keys}. It must be called only once. */
        public final List<S> build(List<K> keys) {
            int[] offsets = new int[keys.size() + 1];
            for (int page = 0; page < pages.size(); page++) {
                countKeys(getKeyIndexes(page), getRowCount(page), offsets);
            }
            for (int i = 1; i < offsets.length; i++) {
                offsets[i] += offsets[i - 1];
            }
            long[] @Nullable [] columns = new long[columnCount][];
            int[] nextRows = offsets.clone();
            for (int page = 0; page < pages.size(); page++) {
                movePage(page, nextRows, columns);
            }
            List<S> series = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                if (offsets[i + 1] > offsets[i]) {
                    series.add(createSeries(keys.get(i), columns, offsets[i], offsets[i + 1] - offsets[i]));
                }
            }
            return Collections.unmodifiableList(series);
        }

        abstract S createSeries(K key, long[] @Nullable [] columns, int offset, int size);

        final void set(int column, long value) {
            if (value != 0) {
                long[] values = lastPage[column];
                if (values == null) {
                    values = pool.acquire();
                    lastPage[column] = values;
                }
                values[(rowCount - 1) & (PAGE_ROWS - 1)] = value;
            }
        }

        private static void countKeys(long[] keyIndexes, int count, int[] offsets) {
            for (int row = 0; row < count; row++) {
                offsets[(int) keyIndexes[row] + 1]++;
            }
        }

        /** Moves a page's events to their rows in {@code columns}, and releases its arrays. */
        private void movePage(int page, int[] nextRows, long[] @Nullable [] columns) {
            int count = getRowCount(page);
            long[] targetRows = getKeyIndexes(page);
            for (int row = 0; row < count; row++) {
                targetRows[row] = nextRows[(int) targetRows[row]]++;
            }
            for (int column = 0; column < columnCount; column++) {
                long[] values = pages.get(page)[column];
                if (values != null) {
                    long[] target = columns[column] == null ? new long[rowCount] : columns[column];
                    columns[column] = target;
                    for (int row = 0; row < count; row++) {
                        target[(int) targetRows[row]] = values[row];
                    }
                    pool.release(values);
                }
            }
            pool.release(targetRows);
        }

        private long[] getKeyIndexes(int page) {
            return Objects.requireNonNull(pages.get(page)[columnCount]);
        }

        private int getRowCount(int page) {
            return Math.min(PAGE_ROWS, rowCount - page * PAGE_ROWS);
        }
    }
}
