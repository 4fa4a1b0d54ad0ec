package dev.holdup.analyzer.compare;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code compare} or {@code bench}. A plain comparison is a sweep of one point, without curves.
 *
 * @param points each later variant against the first, at each thread count and setting
 * @param curves each variant's score over the thread counts, or else over the swept setting
 */
public record Sweep(List<Point> points, List<Curve> curves) {
    /** The {@link Curve#axis} of a sweep over thread counts. */
    public static final String THREADS = "threads";

    public boolean isSingleComparison() {
        return points.size() == 1 && curves.isEmpty();
    }

    /** The distinct warnings of all points. */
    public List<ComparisonWarning> warnings() {
        return points.stream()
                .flatMap(point -> point.comparison().warnings().stream())
                .distinct()
                .toList();
    }

    /** The thread count and settings of a group of runs. */
    public record Conditions(@Nullable Integer threads, Map<String, String> settings) {
        public static final Conditions NONE = new Conditions(null, Map.of());
    }

    /** One comparison of the sweep. */
    public record Point(Conditions conditions, Comparison comparison) {}

    /**
     * The scaling of one variant.
     *
     * @param fixedSettings the swept settings that are constant along this curve
     * @param axis {@link #THREADS}, or the key of a setting
     * @param peak the step with the best median
     * @param collapse the worst step beyond the peak, if it is at least 10% worse
     * @param fit null unless this is a throughput over thread counts that follows the law
     */
    public record Curve(
            String variant,
            Map<String, String> fixedSettings,
            String axis,
            Metric metric,
            List<Step> steps,
            Step peak,
            @Nullable Collapse collapse,
            @Nullable ScalabilityFit fit) {}

    /** The score of each run at one {@code axisValue}, such as {@code 16}. */
    public record Step(String axisValue, double median, List<Double> scores) {}

    /** A decline from the peak, which is the base of {@code change}. */
    public record Collapse(Step step, Change change) {}
}
