package dev.holdup.analyzer.compare;

import static java.util.Comparator.comparing;

import dev.holdup.analyzer.compare.Sweep.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of {@code --fail-if-worse}. */
public sealed interface GateResult {
    record Passed(Metric metric, double tolerance) implements GateResult {}

    record Regressed(Point point, Change change, double tolerance) implements GateResult {}

    record MoreFailures(ComparisonWarning.MoreFailures failures) implements GateResult {}

    record TooFewRuns(Point point) implements GateResult {}

    record Unmeasured(Quantity quantity) implements GateResult {}

    record Incomplete(ComparisonWarning.MissingRuns missing) implements GateResult {}

    /** In ascending order of severity. */
    enum Status {
        PASSED,
        UNDECIDED,
        FAILED
    }

    default Status status() {
        return switch (this) {
            case Passed _ -> Status.PASSED;
            case TooFewRuns _, Unmeasured _, Incomplete _ -> Status.UNDECIDED;
            case Regressed _, MoreFailures _ -> Status.FAILED;
        };
    }

    /**
     * Fails on a significant regression of the medians by at least {@code tolerance}, at any point of the sweep, or if a variant fails more often than the base.
     *
     * @param sweep has at least one point
     * @param measure null for the waiting and its tail, or for throughput if the runs have no profiles
     * @param tolerance a fraction, such as 0.1
     */
    static GateResult evaluate(Sweep sweep, @Nullable Quantity measure, double tolerance) {
        List<GateResult> results = new ArrayList<>();
        sweep.points().forEach(point -> results.add(evaluate(point, measure, tolerance)));
        for (ComparisonWarning warning : sweep.warnings()) {
            if (warning instanceof ComparisonWarning.MissingRuns missing) {
                results.add(new Incomplete(missing));
            } else if (warning instanceof ComparisonWarning.MoreFailures failures) {
                results.add(new MoreFailures(failures));
            }
        }
        return Collections.max(results, comparing(GateResult::status));
    }

    private static GateResult evaluate(Point point, @Nullable Quantity measure, double tolerance) {
        Comparison comparison = point.comparison();
        Change change = measure == Quantity.THROUGHPUT || (measure == null && comparison.total() == null)
                ? comparison.throughput()
                : comparison.total();
        if (change == null) {
            return new Unmeasured(comparison.measure());
        } else if (!comparison.hasEnoughRuns()) {
            return new TooFewRuns(point);
        }
        return Stream.of(change, measure == null ? comparison.tail() : null)
                .flatMap(Stream::ofNullable)
                .filter(gated -> gated.verdict() == Verdict.WORSE && Math.abs(gated.change()) >= tolerance)
                .<GateResult>map(regression -> new Regressed(point, regression, tolerance))
                .findFirst()
                .orElse(new Passed(change.metric(), tolerance));
    }
}
