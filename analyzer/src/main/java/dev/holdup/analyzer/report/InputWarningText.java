package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatList;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputWarning;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The message of each {@link InputWarning}. */
final class InputWarningText {
    private InputWarningText() {}

    static String format(InputWarning warning, UnaryOperator<String> fileName) {
        return switch (warning) {
            case InputWarning.InputSkipped(var file) ->
                fileName.apply(file) + " is empty or has an unknown format, and was skipped.";
            case InputWarning.DamagedArchive(var file, long readableBytes) ->
                fileName.apply(file) + " is truncated or corrupt: only its first " + readableBytes
                        + " bytes could be decompressed.";
            case InputWarning.LinesSkipped(var file, var format, long lineCount, long firstLine) ->
                fileName.apply(file) + ": skipped " + formatCount(lineCount, "line") + ", from line " + firstLine
                        + " on. Expected " + describeLine(format) + ".";
            case InputWarning.TwoCounts(var file) ->
                fileName.apply(file) + " has two counts per line, as a differential file does; the second was read."
                        + " To see the change, pass the two original files to holdup compare.";
            case InputWarning.LostLineEnds(var file, long line) ->
                fileName.apply(file) + ", line " + line + ": several stacks share the line, and were split after each"
                        + " number. If frame names contain numbers, restore the line breaks.";
            case InputWarning.ReadAsOffCpuTime(var file) ->
                fileName.apply(file) + ": every stack is in the kernel's scheduler, so the counts were read as"
                        + " microseconds off the CPU, as offcputime writes them. In another unit, only the shares hold.";
            case InputWarning.ReadAsLockWaits(var file) ->
                fileName.apply(file) + ": every stack ends in a class, so it was read as async-profiler's lock profile."
                        + " The counts are shown as samples, but are waits, or nanoseconds with --total."
                        + " For wait times, record with '-o jfr'.";
            case InputWarning.OnCpuOnly() ->
                "An on-CPU profile does not measure time asleep: it samples a parked thread only as it enters or leaves"
                        + " the kernel, so blocking locks cost more than their samples show.";
            case InputWarning.MissingSymbols(var file, double total, double unresolved, double onTop, var module) ->
                fileName.apply(file) + ": " + formatCount(unresolved) + " of " + formatCount(total, "sample")
                        + " have a frame without a symbol, " + formatCount(onTop)
                        + " of them as the top frame; the most"
                        + " frequent is " + module + ". " + describeSymbolRemedy(module);
            case InputWarning.SamplesLost(var file, long sampleCount) ->
                fileName.apply(file) + ": perf lost " + formatCount(sampleCount, "sample") + ", so counts are too low."
                        + " Record to a faster disk, or with a lower -F or a larger -m.";
            case InputWarning.PartialConversion(var file, var errorOutput) ->
                "perf converted only part of " + fileName.apply(file) + ": "
                        + errorOutput.replace(file, fileName.apply(file));
            case InputWarning.OtherEvents(var file, var event, var skippedCounts) ->
                fileName.apply(file) + ": samples of different events cannot be summed, so only those of " + event
                        + " were read, and not " + formatEventCounts(skippedCounts)
                        + ". 'perf script --per-event-dump' writes one file per event.";
            case InputWarning.NoSamples(var file) ->
                fileName.apply(file) + " has no samples: the program used almost no CPU time.";
            case InputWarning.NoCallStacks(var file) ->
                fileName.apply(file) + " has no call stacks, so the callers of locks are unknown."
                        + " Record with 'perf record --call-graph dwarf'.";
            case InputWarning.NumberedLocks() ->
                "This version of PostgreSQL identifies locks only by number. Look them up in its lwlock.h, and name or"
                        + " group them as in --name 65-80=PredicateLockMgr.";
            case InputWarning.FailedTransactions(var file, long transactionCount) ->
                fileName.apply(file) + ": the tps excludes " + formatCount(transactionCount, "failed transaction")
                        + ".";
            case InputWarning.SeveralRuns(var file, int runCount, long secondRunLine) ->
                fileName.apply(file) + " contains " + runCount + " pgbench runs, which count as one. The second starts"
                        + " on line " + secondRunLine + ". To compare them separately, put each in its own file.";
            case InputWarning.RunAborted(var file) ->
                fileName.apply(file) + ": pgbench's clients aborted, so its tps is unreliable.";
        };
    }

    private static String describeLine(Input.Format format) {
        return switch (format) {
            case PERF -> "a sample header or a frame";
            case COLLAPSED -> "a stack followed by a count";
            case LWLOCK_STATS -> "'lwlock NAME: shacq N exacq N blk N'";
            case JFR, PGBENCH -> "a " + format.key() + " record";
        };
    }

    private static String describeSymbolRemedy(String module) {
        return module.equals("[JIT]")
                ? "Have the runtime write a perf map (for Java, -XX:+DumpPerfMapAtExit), and profile again."
                : "Install the debug symbols (a -dbgsym or -debuginfo package) or build with -g, and profile again.";
    }

    private static String formatEventCounts(Map<String, Long> counts) {
        return formatList(
                counts.entrySet().stream()
                        .map(event -> event.getValue() + " of " + event.getKey())
                        .toList(),
                WarningText.MAX_LISTED);
    }
}
