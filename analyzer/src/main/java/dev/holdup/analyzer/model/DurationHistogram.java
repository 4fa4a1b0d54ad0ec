package dev.holdup.analyzer.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/**
 * A weighted histogram of wait durations. Percentiles are within 1.6% of the true value, and the maximum is exact.
 *
 * <p>Each stack has one, and sampled waits have fractional weights, so this is a sparse table of
 * weights where HdrHistogram would be a dense one of counts.
 */
public final class DurationHistogram {
    public static final DurationHistogram EMPTY = new Builder().build();

    /** Each power of two is divided into 32 buckets. */
    private static final int PRECISION_BITS = 5;

    private final short[] buckets;
    private final double[] weights;
    private final long maxNanos;

    private DurationHistogram(short[] buckets, double[] weights, long maxNanos) {
        this.buckets = buckets;
        this.weights = weights;
        this.maxNanos = maxNanos;
    }

    /** The total {@code weight} of the waits that lasted about {@code nanos}. */
    public record Bucket(long nanos, double weight) {}

    /** The non-empty buckets, in ascending order of duration. */
    public List<Bucket> buckets() {
        List<Bucket> result = new ArrayList<>(buckets.length);
        for (int i = 0; i < buckets.length; i++) {
            result.add(new Bucket(getMidpoint(buckets[i]), weights[i]));
        }
        return result;
    }

    public OptionalLong max() {
        return buckets.length == 0 ? OptionalLong.empty() : OptionalLong.of(maxNanos);
    }

    /** Returns the duration that {@code fraction} (0 to 1) of the waits did not exceed. */
    public OptionalLong getPercentile(double fraction) {
        double remaining = fraction * Arrays.stream(weights).sum();
        for (int i = 0; i < buckets.length - 1; i++) {
            remaining -= weights[i];
            if (remaining <= 0) {
                return OptionalLong.of(getMidpoint(buckets[i]));
            }
        }
        return buckets.length == 0 ? OptionalLong.empty() : OptionalLong.of(getMidpoint(buckets[buckets.length - 1]));
    }

    private static short toBucket(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - PRECISION_BITS - Long.numberOfLeadingZeros(nanos));
        return (short) ((shift << PRECISION_BITS) + (nanos >> shift));
    }

    private long getMidpoint(int bucket) {
        int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
        long lowest = (long) (bucket - (shift << PRECISION_BITS)) << shift;
        return Math.min(maxNanos, lowest + (1L << shift) / 2);
    }

    /** Stores waits in a list, and converts it to a dense table once the table would not be much larger. */
    public static final class Builder {
        private static final int BUCKET_COUNT = 1 << 11;

        /** A weight keeps 41 bits of its fraction. The low bits of the double hold its bucket. */
        private static final long BUCKET_MASK = BUCKET_COUNT - 1;

        /** Spare buckets at each end of a new table. */
        private static final int MARGIN = 16;

        private static final int MAX_BUCKETS_PER_WAIT = 4;
        private static final double[] NO_TABLE = {};

        /** The weights of the buckets from {@code firstBucket} on. */
        private double[] table = NO_TABLE;

        private int firstBucket;

        /** Packed waits outside the table's range. */
        private long[] overflow = new long[2];

        private int overflowCount;
        private long maxNanos;

        public Builder add(long nanos, double weight) {
            addWeight(toBucket(Math.max(0, nanos)), weight);
            maxNanos = Math.max(maxNanos, nanos);
            return this;
        }

        public Builder add(DurationHistogram other) {
            for (int i = 0; i < other.buckets.length; i++) {
                addWeight(other.buckets[i], other.weights[i]);
            }
            maxNanos = Math.max(maxNanos, other.maxNanos);
            return this;
        }

        public Builder add(Builder other) {
            for (int i = 0; i < other.table.length; i++) {
                if (other.table[i] != 0) {
                    addWeight(other.firstBucket + i, other.table[i]);
                }
            }
            for (int i = 0; i < other.overflowCount; i++) {
                addWeight(unpackBucket(other.overflow[i]), unpackWeight(other.overflow[i]));
            }
            maxNanos = Math.max(maxNanos, other.maxNanos);
            return this;
        }

        public DurationHistogram build() {
            int lowest = findLowestBucket();
            double[] all = toDenseTable(lowest, findHighestBucket());
            int count = 0;
            for (double weight : all) {
                count += weight == 0 ? 0 : 1;
            }
            short[] buckets = new short[count];
            double[] weights = new double[count];
            for (int i = all.length - 1; count > 0; i--) {
                if (all[i] != 0) {
                    buckets[--count] = (short) (lowest + i);
                    weights[count] = all[i];
                }
            }
            return new DurationHistogram(buckets, weights, maxNanos);
        }

        private void addWeight(int bucket, double weight) {
            int index = bucket - firstBucket;
            if (index >= 0 && index < table.length) {
                table[index] += weight;
            } else {
                overflow[overflowCount++] = (Double.doubleToRawLongBits(weight) & ~BUCKET_MASK) | bucket;
                if (overflowCount == overflow.length) {
                    grow();
                }
            }
        }

        private void grow() {
            int lowest = Math.max(0, findLowestBucket() - MARGIN);
            int highest = Math.min(BUCKET_COUNT - 1, findHighestBucket() + MARGIN);
            if (highest - lowest - table.length > MAX_BUCKETS_PER_WAIT * overflowCount) {
                overflow = Arrays.copyOf(overflow, 2 * overflowCount);
            } else {
                table = toDenseTable(lowest, highest);
                firstBucket = lowest;
                overflowCount = 0;
            }
        }

        private int findLowestBucket() {
            int lowest = table.length == 0 ? BUCKET_COUNT : firstBucket;
            for (int i = 0; i < overflowCount; i++) {
                lowest = Math.min(lowest, unpackBucket(overflow[i]));
            }
            return lowest;
        }

        private int findHighestBucket() {
            int highest = firstBucket + table.length - 1;
            for (int i = 0; i < overflowCount; i++) {
                highest = Math.max(highest, unpackBucket(overflow[i]));
            }
            return highest;
        }

        private double[] toDenseTable(int lowest, int highest) {
            double[] all = new double[Math.max(0, highest + 1 - lowest)];
            if (table.length > 0) {
                System.arraycopy(table, 0, all, firstBucket - lowest, table.length);
            }
            for (int i = 0; i < overflowCount; i++) {
                all[unpackBucket(overflow[i]) - lowest] += unpackWeight(overflow[i]);
            }
            return all;
        }

        private static int unpackBucket(long entry) {
            return (int) (entry & BUCKET_MASK);
        }

        private static double unpackWeight(long entry) {
            return Double.longBitsToDouble(entry & ~BUCKET_MASK);
        }
    }
}
