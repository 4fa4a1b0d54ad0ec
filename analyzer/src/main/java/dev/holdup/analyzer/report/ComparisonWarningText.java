package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.ComparisonLabels.formatAt;
import static dev.holdup.analyzer.report.ComparisonLabels.formatChange;
import static dev.holdup.analyzer.report.ComparisonLabels.formatNormalization;
import static dev.holdup.analyzer.report.ComparisonLabels.formatQuantity;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatList;
import static dev.holdup.analyzer.report.Formats.formatPercent;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.compare.ComparisonWarning;
import java.util.List;
import java.util.function.UnaryOperator;

/** The message of each {@link ComparisonWarning}. */
public final class ComparisonWarningText {
    private static final int MAX_LISTED = 3;

    private ComparisonWarningText() {}

    public static String format(ComparisonWarning warning) {
        return format(warning, UnaryOperator.identity());
    }

    static String format(ComparisonWarning warning, UnaryOperator<String> fileName) {
        return switch (warning) {
            case ComparisonWarning.TooFewRuns(int needed, int baseCount, int patchedCount) ->
                "A verdict needs at least " + needed + " runs per side, and there are " + baseCount + " and "
                        + patchedCount + ". Ten runs can detect smaller changes.";
            case ComparisonWarning.SettingsDiffer(var setting, var values) ->
                "The runs differ in " + setting + ": "
                        + values.stream()
                                .map(ComparisonWarningText::formatSetting)
                                .collect(joining("; ")) + ". That alone may explain a change.";
            case ComparisonWarning.OperationsUnknown(var runNames, var fallback) ->
                "There is no operation count for "
                        + formatList(runNames.stream().map(fileName).toList(), MAX_LISTED)
                        + ", so all runs are compared " + formatNormalization(fallback) + ".";
            case ComparisonWarning.DurationUnknown() ->
                "The runs have no duration, so their totals are comparable only if each did the same work."
                        + " Add a pgbench log to each for values per transaction.";
            case ComparisonWarning.ObserverEffect(var recorded, var unrecorded) ->
                "Recording affected the result: " + formatChange(recorded.change()) + " with it, "
                        + formatChange(unrecorded.change()) + " without. Use the second for the size of the change.";
            case ComparisonWarning.PartlyUnmeasured(var quantity, var sites) ->
                "Some runs do not measure " + formatQuantity(quantity) + " at "
                        + formatList(
                                sites.stream()
                                        .map(ComparisonLabels::formatSiteKey)
                                        .toList(),
                                MAX_LISTED)
                        + ". Those sites are omitted, and the total includes only measured values.";
            case ComparisonWarning.UnmeasuredWaits(var variant, var quantity) ->
                variant + " has waits that were counted but not measured, such as failed tryLock calls, so"
                        + " its total " + formatQuantity(quantity)
                        + " is a lower bound. No verdict is given that they could reverse.";
            case ComparisonWarning.PartlyActive(double share) ->
                "Threads waited during only " + formatPercent(share)
                        + " of each recording, so values per operation assume that"
                        + " --metric applies to that part. Use --warmup and --duration to select the measured part.";
            case ComparisonWarning.ThroughputOnly(var run) ->
                (run == null
                                ? "The runs measure waiting in different units."
                                : fileName.apply(run) + " does not measure waiting.")
                        + " Only throughput is compared.";
            case ComparisonWarning.MissingRuns(var variant, var conditions) ->
                "There is no run of " + variant + formatAt(conditions) + " to compare.";
            case ComparisonWarning.RunRepeated(var file) ->
                fileName.apply(file) + " was given more than once, and counts as one run.";
            case ComparisonWarning.RunAborted(var _, var file) ->
                "Skipped " + fileName.apply(file) + ", in which pgbench aborted.";
            case ComparisonWarning.RunFailed(var _, var directory, var run, var cause) ->
                "Skipped " + run + ", which failed: " + cause.replace(directory, fileName.apply(directory)) + ".";
            case ComparisonWarning.MoreFailures(var patched, var base) ->
                patched.variant() + " failed in " + patched.failedCount() + " of "
                        + formatCount(patched.runCount(), "run") + ", and " + base.variant() + " in "
                        + base.failedCount() + " of " + base.runCount()
                        + ". The values describe only the runs that completed.";
            case ComparisonWarning.BenchUnfinished(var directory, int missingRunCount) ->
                "The bench is missing " + formatCount(missingRunCount, "run")
                        + ". Finish it with: holdup bench --resume -o " + fileName.apply(directory);
            case ComparisonWarning.FromInput(var cause, var runNames) ->
                WarningText.format(cause, fileName)
                        + (runNames.isEmpty() ? "" : " Affects " + formatRuns(runNames, fileName) + ".");
        };
    }

    private static String formatRuns(List<String> runNames, UnaryOperator<String> fileName) {
        return runNames.size() == 1 ? fileName.apply(runNames.getFirst()) : formatCount(runNames.size(), "run");
    }

    private static String formatSetting(ComparisonWarning.SettingsDiffer.VariantSetting setting) {
        List<String> values = setting.values().stream()
                .map(value -> value.isEmpty() ? "unknown" : value)
                .toList();
        return formatList(values, MAX_LISTED) + " for " + setting.variant();
    }
}
