package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatCallSite;
import static dev.holdup.analyzer.report.Formats.formatCount;
import static dev.holdup.analyzer.report.Formats.formatDuration;
import static dev.holdup.analyzer.report.Formats.formatNumber;
import static dev.holdup.analyzer.report.Formats.formatPercent;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.Finding;
import dev.holdup.analyzer.breakdown.Findings;
import dev.holdup.analyzer.breakdown.Shares;
import dev.holdup.analyzer.breakdown.WaitSummary;
import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The sentences for the findings of one breakdown. */
public final class FindingText {
    private final Breakdown breakdown;
    private final Profile profile;

    public FindingText(Breakdown breakdown) {
        this.breakdown = breakdown;
        this.profile = breakdown.profile();
    }

    /** The run and its total waiting, or the reason why there is none. */
    public String formatSummary() {
        String run = describeRun();
        return (run.isEmpty() ? "" : run + ". ") + format(Findings.summarizeTotals(breakdown));
    }

    public List<String> formatFocus() {
        return Findings.analyzeFocus(breakdown).stream().map(this::format).toList();
    }

    /** The summary, followed by the sentences on the focus. */
    public List<String> formatAll() {
        return Stream.concat(Stream.of(formatSummary()), formatFocus().stream()).toList();
    }

    /** The headline, if there are wait times for it and no deadlock is stated in its place. */
    public List<String> formatOpening() {
        Finding worst = Findings.findWorstProblem(breakdown);
        return worst instanceof Finding.WorstBottleneck || worst instanceof Finding.Negligible
                ? List.of(format(worst))
                : List.of();
    }

    public String formatHeadline() {
        Finding worst = Findings.findWorstProblem(breakdown);
        return worst instanceof Finding.NoContention ? "No lock contention was found." : format(worst);
    }

    private String format(Finding finding) {
        return switch (finding) {
            case Finding.NoLockData() -> "A benchmark log has no lock data. Add a profile of the server as an input.";
            case Finding.NoMatch() ->
                WarningText.format(new FilterWarning.NoMatch(profile.scope().filters()));
            case Finding.NoContention() -> addScope("No wait for a lock was recorded");
            case Finding.UntimedContention() -> addScope("Locks were contended, but no wait time was measured");
            case Finding.WaitTime(double nanos, double share) ->
                addScope("Threads spent " + formatDuration(nanos)
                        + (Double.isNaN(share) ? "" : ", " + formatPercent(share) + " of their time,")
                        + " waiting for locks");
            case Finding.WaitSamples samples -> addScope(formatWaitSamples(samples));
            case Finding.CounterTotals counters -> addScope(formatCounterTotals(counters));
            case Finding.Deadlocked() -> "Threads are deadlocked.";
            case Finding.WorstBottleneck(var bottleneck) -> BottleneckText.format(bottleneck);
            case Finding.Negligible() -> "No lock or resource made threads wait long enough to matter.";
            case Finding.WorstLock worst -> formatWorstLock(worst);
            case Finding.FocusSamples(var focus, double count, double totalCount, var clock) ->
                Labels.formatFocus(focus) + " is in " + formatCount(count) + " of " + formatSamples(totalCount, clock)
                        + " (" + formatPercent(Shares.of(count, totalCount)) + ").";
            case Finding.FocusSite site -> formatFocusSite(site);
        };
    }

    private String describeRun() {
        RunStatistics run = profile.statistics();
        List<String> parts = new ArrayList<>();
        if (run.durationNanos() != null) {
            long inputCount = profile.inputs().stream()
                    .filter(input -> profile.isBenchmarkLog() || input.content() != Input.Content.BENCHMARK_LOG)
                    .count();
            parts.add(formatDuration((double) run.durationNanos())
                    + (inputCount > 1 ? " in " + inputCount + " inputs" : ""));
        }
        if (run.threadCount() != null && run.threadCount() > 0) {
            parts.add(formatCount(run.threadCount(), profile.isBenchmarkLog() ? "client" : "thread")
                    + (run.cpuCount() == null ? "" : " on " + formatCount(run.cpuCount(), "CPU")));
        }
        if (run.throughput() != null) {
            String unit = profile.hasInputWith(Input.Content.BENCHMARK_LOG) ? "transactions" : "operations";
            parts.add(formatNumber(run.throughput()) + " " + unit + " per second");
        }
        return String.join(", ", parts);
    }

    /** Ends {@code clause} with the filters. Without contention it adds the thresholds, which are the usual cause. */
    private String addScope(String clause) {
        String filters = profile.scope().filters();
        String sentence = clause + (filters.isEmpty() ? "." : " under " + filters + ".");
        String thresholds = profile.inputs().stream()
                .flatMap(input -> input.settings().entrySet().stream())
                .filter(setting -> setting.getKey().toLowerCase(Locale.ROOT).contains("threshold"))
                .map(setting -> setting.getKey() + " " + setting.getValue())
                .distinct()
                .sorted()
                .collect(joining(", "));
        return breakdown.locks().isEmpty() && !thresholds.isEmpty()
                ? sentence + " It was recorded with " + thresholds + "."
                : sentence;
    }

    private static String formatWaitSamples(Finding.WaitSamples finding) {
        String total = formatSamples(finding.totalCount(), finding.clock());
        double waiting = finding.waitingCount();
        return waiting == 0
                ? "None of " + total + " was waiting for a lock"
                : formatCount(waiting) + " of " + total + ", " + formatPercent(Shares.of(waiting, finding.totalCount()))
                        + (Math.round(waiting) == 1 ? ", was" : ", were") + " waiting for locks";
    }

    private static String formatSamples(double count, Clock clock) {
        return formatCount(count, clock == Clock.WALL ? "wall sample" : "CPU sample");
    }

    private static String formatCounterTotals(Finding.CounterTotals finding) {
        WaitSummary totals = finding.totals();
        int contended = finding.contendedLockCount();
        String locks = formatCount(finding.lockCount(), "lock");
        String acquisitions = " in " + formatCount(totals.acquireCount(), "acquisition");
        if (contended == 0) {
            return "None of " + locks + " was contended" + acquisitions;
        }
        return (contended == finding.lockCount() ? "" : formatCount(contended) + " of ") + locks
                + (contended == 1 ? " was" : " were") + " contended, with "
                + formatCount(totals.getOrZero(Measure.PARKS), "sleep")
                + (totals.has(Measure.SPIN_DELAYS)
                        ? " and " + formatCount(totals.get(Measure.SPIN_DELAYS), "spin delay")
                        : "")
                + acquisitions;
    }

    private static String formatWorstLock(Finding.WorstLock worst) {
        String lock = worst.lock().name();
        if (Double.isNaN(worst.share())) {
            return lock + " is the most contended lock.";
        }
        String cause = "";
        if (worst.holder() != null) {
            cause = ", mostly while " + formatCallSite(worst.holder()) + " holds it";
        } else if (worst.waiter() != null && !lock.contains(worst.waiter().shortMethod())) {
            cause = ", mostly in " + formatCallSite(worst.waiter());
        }
        return (worst.share() == 1 ? "All" : formatPercent(worst.share())) + " of the waiting is for " + lock + cause
                + ".";
    }

    /** Such as "34% of bind is in readQueue, and 91% of that is spinning." */
    private static String formatFocusSite(Finding.FocusSite site) {
        String focus = Labels.formatFocus(site.focus());
        Frame focusMethod = site.focus().method();
        boolean isFocus =
                focusMethod != null && focusMethod.method().equals(site.method().method());
        boolean spins = site.spinShare() > 0;
        String waiting =
                formatPercent(spins ? site.spinShare() : site.parkShare()) + " of " + (isFocus ? focus : "that")
                        + (spins ? " is spinning" : " is parked")
                        + (spins && site.parkShare() > 0 ? " and " + formatPercent(site.parkShare()) + " parked" : "");
        return isFocus
                ? waiting + " in the method itself."
                : formatPercent(site.shareOfFocus()) + " of " + focus + " is in "
                        + site.method().shortMethod() + ", and " + waiting + ".";
    }
}
