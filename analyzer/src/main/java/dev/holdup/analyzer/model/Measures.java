package dev.holdup.analyzer.model;

import java.util.Arrays;

/** An immutable value for each {@link Measure}. NaN means unmeasured; weighted estimates are fractional. */
public final class Measures {
    private static final int MEASURE_COUNT = Measure.values().length;

    public static final Measures EMPTY = new Builder().build();

    /** Ends at the last measured value, since a profile has one instance per stack and thread. */
    private final double[] values;

    private Measures(double[] values) {
        this.values = values;
    }

    /** Returns NaN if {@code measure} is unmeasured. */
    public double get(Measure measure) {
        int index = indexOf(measure);
        return index < values.length ? values[index] : Double.NaN;
    }

    public boolean has(Measure measure) {
        return !Double.isNaN(get(measure));
    }

    /** For sorting and summing, where unmeasured is equivalent to zero. */
    public double getOrZero(Measure measure) {
        return has(measure) ? get(measure) : 0;
    }

    @SuppressWarnings("EnumOrdinal") // An unboxed EnumMap: the index never leaves this class.
    private static int indexOf(Measure measure) {
        return measure.ordinal();
    }

    /** Sums values. A measure stays unmeasured until a value other than NaN is added to it. */
    public static final class Builder {
        private final double[] values = new double[MEASURE_COUNT];

        public Builder() {
            Arrays.fill(values, Double.NaN);
        }

        public Builder add(Measure measure, double value) {
            addAt(indexOf(measure), value);
            return this;
        }

        public Builder add(Measures other) {
            for (int i = 0; i < other.values.length; i++) {
                addAt(i, other.values[i]);
            }
            return this;
        }

        public Builder set(Measure measure, double value) {
            values[indexOf(measure)] = value;
            return this;
        }

        public Measures build() {
            int length = values.length;
            while (length > 0 && Double.isNaN(values[length - 1])) {
                length--;
            }
            return new Measures(Arrays.copyOf(values, length));
        }

        private void addAt(int index, double value) {
            if (!Double.isNaN(value)) {
                values[index] = Double.isNaN(values[index]) ? value : values[index] + value;
            }
        }
    }
}
