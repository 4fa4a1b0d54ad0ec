package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.model.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A limitation of a comparison, as data. The {@code report} package has the wording. */
public sealed interface ComparisonWarning {
    record TooFewRuns(int runsNeeded, int baseCount, int patchedCount) implements ComparisonWarning {}

    /** {@code valuesByVariant} has the distinct values of {@code setting} in the base, then in the patched side. */
    record SettingsDiffer(String setting, List<VariantSetting> valuesByVariant) implements ComparisonWarning {
        /** An empty value means that a run does not have the setting. */
        public record VariantSetting(String variant, List<String> values) {}
    }

    /** Only some runs count operations, so all use the {@code fallback}. */
    record OperationsUnknown(List<String> runNames, Normalization fallback) implements ComparisonWarning {}

    record DurationUnknown() implements ComparisonWarning {}

    /** The confidence intervals with and without recording are disjoint. */
    record ObserverEffect(Change recorded, Change unrecorded) implements ComparisonWarning {}

    record PartlyUnmeasured(Quantity quantity, List<SiteKey> sites) implements ComparisonWarning {}

    /** {@code unmeasuredRun} does not measure waiting; if it is null, the runs measure it in different units. */
    record ThroughputOnly(@Nullable String unmeasuredRun) implements ComparisonWarning {}

    /** The total of {@code variant} is a {@link LowerBound}. */
    record UnmeasuredWaits(String variant, Quantity quantity) implements ComparisonWarning {}

    /** Operation counts were estimated for this {@code share} of each recording; see {@link ActivePeriod}. */
    record PartlyActive(double share) implements ComparisonWarning {}

    record MissingRuns(String variant, Sweep.Conditions conditions) implements ComparisonWarning {}

    record RunRepeated(String file) implements ComparisonWarning {}

    /** A run of {@code variant} that did not complete. */
    sealed interface Failure extends ComparisonWarning {
        String variant();
    }

    record RunAborted(String variant, String file) implements Failure {}

    /** A run of the bench in {@code directory} failed. */
    record RunFailed(String variant, String directory, String run, String cause) implements Failure {}

    /** A variant failed in a larger fraction of its runs than the base. */
    record MoreFailures(FailureRate patched, FailureRate base) implements ComparisonWarning {
        /** {@code runCount} includes the failed runs. */
        public record FailureRate(String variant, long failedCount, long runCount) {
            double fraction() {
                return (double) failedCount / (double) runCount;
            }
        }
    }

    record BenchUnfinished(String directory, int missingRunCount) implements ComparisonWarning {}

    /** The first input warning of one code, and the runs that have that code; none if all have the same warning. */
    record FromInput(Warning warning, List<String> runNames) implements ComparisonWarning {}

    /** The stable identifier in JSON. */
    default String code() {
        return switch (this) {
            case TooFewRuns _ -> "too-few-runs";
            case SettingsDiffer _ -> "settings-differ";
            case OperationsUnknown _ -> "operations-unknown";
            case DurationUnknown _ -> "length-unknown";
            case ObserverEffect _ -> "observer-effect";
            case PartlyUnmeasured _ -> "partly-unmeasured";
            case UnmeasuredWaits _ -> "unmeasured-waits";
            case PartlyActive _ -> "partly-active";
            case ThroughputOnly _ -> "throughput-only";
            case MissingRuns _ -> "no-runs";
            case RunRepeated _ -> "run-repeated";
            case Failure _ -> "run-failed";
            case MoreFailures _ -> "more-failures";
            case BenchUnfinished _ -> "bench-unfinished";
            case FromInput input -> input.warning.code();
        };
    }
}
