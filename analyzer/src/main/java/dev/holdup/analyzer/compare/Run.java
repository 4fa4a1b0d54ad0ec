package dev.holdup.analyzer.compare;

import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.breakdown.Focus;
import dev.holdup.analyzer.breakdown.WaitSummary;
import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.Warning;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One observation: the small, immutable part of a profile that a comparison needs, so that hundreds fit in memory. */
public final class Run {
    final LockData lockData;
    final Workload workload;
    final Map<String, String> settings;
    final List<Warning> warnings;
    private final String name;
    private final boolean isBenchmarkLog;

    /**
     * The contention of a run.
     *
     * @param focusShares each method's share of the samples under {@code --focus}
     * @param mainHolders the known holder of each lock with the most blame
     * @param activeShare see {@link ActivePeriod}
     */
    record LockData(
            Map<MetricSource, Measurement> measurements,
            @Nullable Focus focus,
            Map<SiteKey, Measurement.SiteValue> focusShares,
            Map<SiteKey, Measurement.SiteValue> blame,
            Map<Lock, SiteKey> mainHolders,
            String filters,
            WaitSummary totals,
            double activeShare,
            double sampleCount) {}

    /** {@code clientCount} is known only from a benchmark log. {@link ActivePeriod} handles an unknown period. */
    record Workload(
            @Nullable Long durationNanos,
            @Nullable Double operations,
            @Nullable Double score,
            @Nullable Integer clientCount,
            boolean isPeriodUnknown) {

        static Workload of(Profile profile) {
            RunStatistics run = profile.statistics();
            boolean hasLog = profile.hasInputWith(Input.Content.BENCHMARK_LOG);
            return new Workload(
                    run.durationNanos(), run.operations(), run.throughput(), hasLog ? run.threadCount() : null, false);
        }

        Workload withThroughput(double perSecond, boolean coversDuration) {
            Double count = operations == null && durationNanos != null
                    ? Double.valueOf(perSecond * durationNanos / 1e9)
                    : operations;
            return new Workload(durationNanos, count, perSecond, clientCount, operations == null && !coversDuration);
        }
    }

    Run(
            String name,
            boolean isBenchmarkLog,
            LockData lockData,
            Workload workload,
            Map<String, String> settings,
            List<Warning> warnings) {
        this.name = name;
        this.isBenchmarkLog = isBenchmarkLog;
        this.lockData = lockData;
        this.workload = workload;
        this.settings = settings;
        this.warnings = warnings;
    }

    public String name() {
        return name;
    }

    /** Whether this is a benchmark log without a profile. */
    public boolean isBenchmarkLog() {
        return isBenchmarkLog;
    }

    public boolean isAborted() {
        return warnings.stream().anyMatch(InputWarning.RunAborted.class::isInstance);
    }

    /** The throughput, or the latency if lower is better; null if unknown. */
    public @Nullable Double score() {
        return workload.score;
    }

    /**
     * Sets the throughput that the program printed. An operation count from the recording takes precedence.
     *
     * @param coversDuration whether the throughput is known to apply to the whole profile
     */
    public Run withThroughput(double perSecond, boolean coversDuration) {
        return new Run(
                name, isBenchmarkLog, lockData, workload.withThroughput(perSecond, coversDuration), settings, warnings);
    }

    /** Sets a score for which lower is better. It implies no operation count. */
    public Run withLatency(double latency) {
        Workload scored =
                new Workload(workload.durationNanos, workload.operations, latency, workload.clientCount, false);
        return new Run(name, isBenchmarkLog, lockData, scored, settings, warnings);
    }

    /** Merges the benchmark {@code log} that describes this profile. */
    public Run withLog(Run log) {
        Workload timed = workload.durationNanos == null ? log.workload : workload;
        Workload merged =
                new Workload(timed.durationNanos, timed.operations, workload.score, log.workload.clientCount, false);
        Double throughput = log.score();
        Map<String, String> mergedSettings = new TreeMap<>(settings);
        mergedSettings.putAll(log.settings);
        // A log has no stacks or locks, so filters never match it.
        Stream<Warning> logWarnings = log.warnings.stream()
                .filter(warning -> !(warning instanceof FilterWarning.NoMatch
                        || warning instanceof FilterWarning.NothingExcluded));
        return new Run(
                name,
                false,
                lockData,
                throughput == null ? merged : merged.withThroughput(throughput, true),
                mergedSettings,
                Stream.concat(warnings.stream(), logWarnings).toList());
    }

    boolean provides(MetricSource source) {
        return lockData.measurements.containsKey(source);
    }

    Measurement getMeasurement(MetricSource source) {
        return requireNonNull(lockData.measurements.get(source));
    }

    /** Returns NaN if the run does not have this divisor. */
    double getDivisor(Normalization normalization) {
        return switch (normalization) {
            case OPERATION -> workload.operations == null ? Double.NaN : workload.operations;
            case SECOND -> workload.durationNanos == null ? Double.NaN : workload.durationNanos / 1e9;
            case SAMPLE -> lockData.sampleCount;
            case RUN -> 1;
        };
    }
}
