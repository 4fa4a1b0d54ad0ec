package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.breakdown.WaitSummary;
import dev.holdup.analyzer.compare.Metric.Unit;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.SampleAggregate.Activity;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.List;
import java.util.stream.Stream;

/** A way to measure a {@link Quantity}, in order of preference. Inputs differ in which they provide. */
enum MetricSource {
    WAIT_TIME(Quantity.WAIT, Unit.NANOS, Measure.WAIT_NANOS),
    WAIT_SAMPLES(Quantity.WAIT, Unit.SAMPLES, Measure.WAIT_SAMPLES),
    WAIT_PARKS(Quantity.WAIT, Unit.PARKS, Measure.PARKS),
    SPIN_TIME(Quantity.SPIN, Unit.NANOS, Measure.SPIN_NANOS),
    SPIN_SAMPLES(Quantity.SPIN, Unit.SAMPLES, Measure.SPIN_SAMPLES),
    SPIN_DELAYS(Quantity.SPIN, Unit.SPIN_DELAYS, Measure.SPIN_DELAYS),
    PARK_TIME(Quantity.PARK, Unit.NANOS, Measure.PARK_NANOS),
    PARK_SAMPLES(Quantity.PARK, Unit.SAMPLES, Measure.WAIT_SAMPLES),
    PARK_COUNT(Quantity.PARK, Unit.PARKS, Measure.PARKS),
    CAS_FAILURES(Quantity.CAS, Unit.CAS_FAILURES, Measure.CAS_FAILURES),
    P99(Quantity.P99, Unit.NANOS, Measure.P99_NANOS),
    CPU_TIME(Quantity.CPU, Unit.NANOS, Measure.SAMPLES),
    CPU_SAMPLES(Quantity.CPU, Unit.SAMPLES, Measure.SAMPLES);

    final Quantity quantity;
    final Unit unit;
    private final Measure measure;

    MetricSource(Quantity quantity, Unit unit, Measure measure) {
        this.quantity = quantity;
        this.unit = unit;
        this.measure = measure;
    }

    static List<MetricSource> of(Quantity quantity) {
        return Stream.of(values()).filter(source -> source.quantity == quantity).toList();
    }

    boolean isSampled() {
        return measure.unit() == Measure.Unit.SAMPLES;
    }

    /** A percentile does not grow with the run, so it is never normalized. */
    Metric toMetric(Normalization normalization) {
        return new Metric(quantity, unit, this == P99 ? Normalization.RUN : normalization);
    }

    /** Returns NaN if unmeasured. CPU is summed by stack instead. */
    double getValue(WaitSummary summary) {
        double value = summary.get(measure);
        return this == PARK_SAMPLES ? Math.max(0, value - summary.get(Measure.SPIN_SAMPLES)) : value;
    }

    /** A percentile is not additive over stacks, so its stacks are weighted by wait time. */
    double getWeight(WaitAggregate row) {
        return row.lock().isContention() ? row.measures().getOrZero(this == P99 ? Measure.WAIT_NANOS : measure) : 0;
    }

    double getWeight(SampleAggregate row) {
        boolean isContention = row.lock() == null || row.lock().isContention();
        boolean matches = switch (quantity) {
            case WAIT -> isContention && row.activity() != Activity.WORKING;
            case SPIN -> isContention && row.activity() == Activity.SPINNING;
            case PARK -> isContention && row.activity() == Activity.PARKED;
            default -> true;
        };
        return !matches ? 0 : unit == Unit.NANOS ? row.nanos() : row.count();
    }
}
