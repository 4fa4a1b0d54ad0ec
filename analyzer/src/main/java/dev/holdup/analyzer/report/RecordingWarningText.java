package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatCallSite;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatDuration;
import static dev.holdup.analyzer.report.Formats.formatList;

import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.RecordingWarning.Deadlock;
import dev.holdup.analyzer.model.RecordingWarning.Threshold;
import dev.holdup.analyzer.model.RecordingWarning.VirtualThreadsPinned;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The message of each {@link RecordingWarning}. */
final class RecordingWarningText {
    private static final String USE_RECORD = " Use holdup record to capture every wait.";

    private RecordingWarningText() {}

    static String format(RecordingWarning warning, UnaryOperator<String> fileName) {
        return switch (warning) {
            case RecordingWarning.Notice notice -> notice.message();
            case Deadlock(var cycle) ->
                cycle.stream()
                        .map(RecordingWarningText::formatEdge)
                        .collect(Collectors.joining("; ", "Deadlock: ", "."));
            case RecordingWarning.OpenWaits(long threadCount) ->
                formatCount(threadCount, "thread") + " had been waiting for a second or more when the recording ended."
                        + " These waits are counted up to its end.";
            case RecordingWarning.KotlinCoroutines() ->
                "The program uses Kotlin coroutines. A suspended coroutine blocks no thread, so its waits for a Mutex, a Semaphore or a Channel are not recorded.";
            case VirtualThreadsPinned(var sites) -> formatPinning(sites);
            case Threshold(var omissions) ->
                omissions.stream()
                        .map(RecordingWarningText::formatOmission)
                        .collect(Collectors.joining(" and ", "The recording omits ", "." + USE_RECORD));
            case RecordingWarning.NoLockEvents(var file) ->
                fileName.apply(file) + " has no lock events: they were disabled, or no wait exceeded their threshold."
                        + USE_RECORD;
            case RecordingWarning.NewerSchema() ->
                "A later version of Holdup wrote this recording. Upgrade to read all of its events.";
            case RecordingWarning.DataLoss(var file, long byteCount) ->
                "JFR dropped " + formatCount(byteCount, "byte") + " of events while it recorded " + fileName.apply(file)
                        + ", so counts and times are too low. Record fewer events, or raise memorysize in"
                        + " -XX:FlightRecorderOptions.";
            case RecordingWarning.Damaged(var file, long offset, long byteCount, var cause) ->
                fileName.apply(file) + " cannot be read at offset " + offset + ": " + cause + ". The events in those "
                        + byteCount + " bytes are skipped.";
            case RecordingWarning.MoreDamage(var file, int rangeCount, long byteCount) ->
                fileName.apply(file) + " has " + formatCount(rangeCount, "more corrupt range") + ", of " + byteCount
                        + " bytes in total.";
            case RecordingWarning.MonitorSpinEstimated(double nanos) ->
                formatDuration(nanos) + " of the wait time is estimated from stack samples: the JVM emits no event for"
                        + " a monitor that is acquired by spinning.";
            case RecordingWarning.BlameEstimated(long sampleCount) ->
                "The holders of some monitors are estimated from " + formatCount(sampleCount, "stack sample")
                        + " of their previous owners.";
            case RecordingWarning.InstancesPooled(int limit, var lockNames) ->
                "Instances of a lock beyond the first " + limit + " are merged, so the instance count is a lower bound"
                        + " for: " + formatList(lockNames, WarningText.MAX_LISTED) + ".";
            case RecordingWarning.JoinIncomplete(var file) ->
                "A chunk of " + fileName.apply(file) + " has more events than fit in memory, so some samples were"
                        + " classified by their stacks alone. Increase the heap size.";
        };
    }

    private static String formatEdge(Deadlock.Edge edge) {
        return edge.waiter() + " waits at " + formatCallSite(edge.callSite()) + " for "
                + edge.lock().name() + ", held by " + edge.holder();
    }

    private static String formatOmission(Threshold.Omission omission) {
        String events = omission.parks() ? "parks" : "monitor waits";
        Long threshold = omission.thresholdNanos();
        return threshold == null ? "all " + events : events + " shorter than " + formatDuration(threshold);
    }

    private static String formatPinning(List<VirtualThreadsPinned.Site> sites) {
        double totalNanos =
                sites.stream().mapToDouble(VirtualThreadsPinned.Site::nanos).sum();
        List<String> longestFirst = sites.stream()
                .sorted(Comparator.comparingDouble(VirtualThreadsPinned.Site::nanos)
                        .reversed()
                        .thenComparing(site -> formatCallSite(site.callSite())))
                .map(site -> formatDuration(site.nanos()) + " at " + formatCallSite(site.callSite()))
                .toList();
        return "Virtual threads blocked while pinned to their carriers for " + formatDuration(totalNanos) + ": "
                + formatList(longestFirst, WarningText.MAX_LISTED) + ".";
    }
}
