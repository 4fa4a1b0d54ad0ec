package dev.holdup.analyzer.compare;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Median;

/** The value of one metric in each run of either side. A run that lacks a site or stack has 0 for it. */
public record RunValues(List<Double> base, List<Double> patched) {
    /** The sum over both sides: a measure of importance that is independent of the direction of change. */
    public double sum() {
        return Stream.concat(base.stream(), patched.stream()).reduce(0.0, Double::sum);
    }

    double baseMedian() {
        return computeMedian(base);
    }

    double patchedMedian() {
        return computeMedian(patched);
    }

    /** Returns NaN if {@code values} is empty. */
    static double computeMedian(List<Double> values) {
        return Median.withDefaults()
                .evaluate(values.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
