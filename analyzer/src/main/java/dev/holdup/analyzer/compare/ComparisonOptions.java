package dev.holdup.analyzer.compare;

/**
 * The parameters of a comparison.
 *
 * @param lowerIsBetter whether the runs' scores are latencies rather than throughputs
 * @param withStacks whether to keep each run's stacks, which only a flame graph needs
 */
public record ComparisonOptions(Quantity measure, boolean lowerIsBetter, boolean withStacks) {
    /** Throughput has no call sites, so they show the waiting instead. */
    Quantity siteQuantity() {
        return measure == Quantity.THROUGHPUT ? Quantity.WAIT : measure;
    }

    Metric scoreMetric() {
        return lowerIsBetter
                ? new Metric(Quantity.THROUGHPUT, Metric.Unit.NUMBER, Normalization.RUN)
                : new Metric(Quantity.THROUGHPUT, Metric.Unit.OPERATIONS, Normalization.SECOND);
    }
}
