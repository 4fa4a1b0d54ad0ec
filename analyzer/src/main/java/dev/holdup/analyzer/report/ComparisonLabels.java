package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatDuration;
import static dev.holdup.analyzer.report.Formats.formatEnum;
import static dev.holdup.analyzer.report.Formats.formatNumber;
import static dev.holdup.analyzer.report.Formats.formatPrecisePercent;
import static dev.holdup.analyzer.report.Formats.formatSignedPercent;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.compare.Change;
import dev.holdup.analyzer.compare.LowerBound;
import dev.holdup.analyzer.compare.Metric;
import dev.holdup.analyzer.compare.Normalization;
import dev.holdup.analyzer.compare.Quantity;
import dev.holdup.analyzer.compare.SiteKey;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.compare.Sweep.Conditions;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names, units and numbers of a comparison. */
public final class ComparisonLabels {
    private ComparisonLabels() {}

    public static String formatQuantity(Quantity quantity) {
        return switch (quantity) {
            case WAIT -> "waiting";
            case SPIN -> "spinning";
            case PARK -> "parking";
            case CAS -> "CAS failures";
            case P99 -> "p99 wait";
            case CPU -> "CPU";
            case THROUGHPUT -> "throughput";
        };
    }

    /** Such as {@code waiting per operation}. */
    public static String formatMetric(Metric metric) {
        if (metric.unit() == Metric.Unit.TAIL_NANOS) {
            return "tail wait";
        }
        return switch (metric.quantity()) {
            case THROUGHPUT -> metric.unit() == Metric.Unit.NUMBER ? "metric (lower is better)" : "throughput";
            case P99 -> formatQuantity(Quantity.P99);
            default -> formatQuantity(metric.quantity()) + " " + formatNormalization(metric.per());
        };
    }

    static String formatNormalization(Normalization per) {
        return per == Normalization.SAMPLE ? "as a share of all samples" : "per " + formatEnum(per);
    }

    /** A value with its unit, such as {@code 1.2 µs/op}. */
    public static String formatMetricValue(Metric metric, double value) {
        if (Double.isNaN(value)) {
            return Formats.UNMEASURED;
        }
        String number = formatNumber(value);
        String amount = switch (metric.unit()) {
            case NANOS -> value < 100 ? number + " ns" : formatDuration(value);
            case TAIL_NANOS -> value == 0 ? "none" : formatDuration(value);
            case SAMPLES -> number + " samples";
            case PARKS -> number + " sleeps";
            case SPIN_DELAYS -> number + " delays";
            case CAS_FAILURES -> number + " fails";
            case OPERATIONS -> number + " ops";
            case NUMBER -> number;
        };
        return switch (metric.per()) {
            case OPERATION -> amount + "/op";
            case SECOND -> amount + "/s";
            case SAMPLE -> formatPrecisePercent(value);
            case RUN -> amount;
        };
    }

    public static String formatBase(Change change) {
        return formatMedian(change.metric(), change.base(), change.lowerBound() == LowerBound.BASE);
    }

    public static String formatPatched(Change change) {
        return formatMedian(change.metric(), change.patched(), change.lowerBound() == LowerBound.PATCHED);
    }

    private static String formatMedian(Metric metric, double median, boolean isLowerBound) {
        return (isLowerBound && median > 0 ? "≥" : "") + formatMetricValue(metric, median);
    }

    /** Such as {@code -62%}, {@code +4.1%} or {@code new}. */
    public static String formatChange(double change) {
        return Double.isInfinite(change) ? "new" : formatSignedPercent(change);
    }

    /** Such as {@code -70% to -55%}. */
    public static String formatInterval(Change.@Nullable Interval interval) {
        if (interval == null) {
            return Formats.UNMEASURED;
        }
        return formatChange(interval.low())
                + (Double.isInfinite(interval.low()) ? "" : " to " + formatSignedPercent(interval.high()));
    }

    static String formatSiteKey(SiteKey key) {
        return key.name().isEmpty() ? Formats.UNKNOWN : key.name();
    }

    /** Such as {@code 4 threads, partitions=16}; empty for {@link Conditions#NONE}. */
    public static String formatConditions(Conditions conditions) {
        return Stream.concat(
                        Stream.ofNullable(conditions.threads()).map(count -> formatCount(count, "thread")),
                        conditions.settings().entrySet().stream()
                                .map(setting -> setting.getKey() + "=" + setting.getValue()))
                .collect(joining(", "));
    }

    public static String formatSettings(Map<String, String> settings) {
        return formatConditions(new Conditions(null, settings));
    }

    /** Such as {@code " at 4 threads"}, or empty. */
    public static String formatAt(Conditions conditions) {
        return conditions.equals(Conditions.NONE) ? "" : " at " + formatConditions(conditions);
    }

    /** The variant, with the settings that are constant along the curve. */
    public static String formatCurveName(Sweep.Curve curve) {
        return curve.variant()
                + (curve.fixedSettings().isEmpty() ? "" : " (" + formatSettings(curve.fixedSettings()) + ")");
    }
}
