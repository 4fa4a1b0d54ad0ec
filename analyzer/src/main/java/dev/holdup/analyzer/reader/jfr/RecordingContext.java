package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.OpenWait;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.ProcessInfo.CompletedOperations;
import dev.holdup.analyzer.reader.event.ProcessInfo.ProbeLock;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The rare events of a chunk, or of a whole JVM, which determine how its frequent events are interpreted. */
final class RecordingContext {
    private static final long MAX_WALL_INTERVAL_MULTIPLIER = 64;

    final RecordingSettings settings = new RecordingSettings();
    final List<CodeSite> codeSites = new ArrayList<>();
    final List<CompletedOperations> operations = new ArrayList<>();
    final Map<Integer, ProbeLock> probeLocks = new HashMap<>();
    final Map<String, String> noticesByCode = new LinkedHashMap<>();

    /** The stacks that the agent's sampler took, by id. */
    final Map<Integer, Stack> agentStacks = new HashMap<>();

    /** For each type of lock event, the shortest that the JDK recorded. Collected only beside async-profiler. */
    final Map<String, Long> minJdkDurations = new HashMap<>();

    /** The chunks during which the agent recorded, by start time. */
    final NavigableMap<Long, Interval> agentIntervals = new TreeMap<>();

    final NavigableMap<Long, MonitorSampling> monitorSamplingByStart = new TreeMap<>();

    /** async-profiler's wall interval, by the time it was set. The agent lengthens it as the thread count grows. */
    final NavigableMap<Long, Long> wallIntervals = new TreeMap<>();

    long lostBytes;

    /** Also true if a chunk that the first pass skipped may have them. */
    boolean hasJdkSamples;

    boolean hasAsyncProfilerSamples;
    boolean hasWallSampleEvents;

    private final Map<Long, OpenWaitReport> openWaitsByThreadId = new LinkedHashMap<>();

    /** A period, up to {@code end}, in which each monitor event shorter than the threshold has {@code weight}. */
    record MonitorSampling(long end, long thresholdNanos, double weight) {}

    /** The stack with the id may be in another chunk. {@code holderSource} is the report that names the holder. */
    private record OpenWaitReport(OpenWait latest, int waiterStackId, OpenWait holderSource) {
        /** Keeps the later report. One without a holder inherits it from an earlier report of the same wait. */
        OpenWaitReport merge(OpenWaitReport other) {
            if (other.latest.reportTime() > latest.reportTime()) {
                return other.merge(this);
            }
            boolean isSameWait =
                    latest.start() < other.latest.reportTime() && latest.identity() == other.latest.identity();
            return isSameWait && holderSource.holder().equals(ThreadIdentity.UNKNOWN)
                    ? new OpenWaitReport(latest, waiterStackId, other.holderSource)
                    : this;
        }
    }

    /** {@code waiterStackId} is used if the wait has no stack of its own. */
    void addOpenWait(OpenWait wait, int waiterStackId) {
        openWaitsByThreadId.merge(
                wait.waiter().id(), new OpenWaitReport(wait, waiterStackId, wait), OpenWaitReport::merge);
    }

    Stack getAgentStack(int id) {
        return agentStacks.getOrDefault(id, Stack.EMPTY);
    }

    /** Merges another chunk's context. Where the two conflict, {@code other} wins. */
    void addAll(RecordingContext other) {
        settings.putAll(other.settings);
        codeSites.addAll(other.codeSites);
        operations.addAll(other.operations);
        probeLocks.putAll(other.probeLocks);
        noticesByCode.putAll(other.noticesByCode);
        other.minJdkDurations.forEach((type, nanos) -> minJdkDurations.merge(type, nanos, Math::min));
        agentIntervals.putAll(other.agentIntervals);
        monitorSamplingByStart.putAll(other.monitorSamplingByStart);
        wallIntervals.putAll(other.wallIntervals);
        other.openWaitsByThreadId.forEach((id, report) -> openWaitsByThreadId.merge(id, report, OpenWaitReport::merge));
        agentStacks.putAll(other.agentStacks);
        lostBytes += other.lostBytes;
        hasJdkSamples |= other.hasJdkSamples;
        hasAsyncProfilerSamples |= other.hasAsyncProfilerSamples;
        hasWallSampleEvents |= other.hasWallSampleEvents;
        if (hasAgent() && !wallIntervals.isEmpty()) {
            settings.putAsyncProfilerOption(
                    "wall", Collections.min(wallIntervals.values()).toString());
        }
    }

    boolean hasAgent() {
        return !agentIntervals.isEmpty();
    }

    /** Whether the agent was recording at the start and at the end of a wait, and so timed the wait itself. */
    boolean isCoveredByAgent(long start, long end) {
        return hasAgent() && isAgentActiveAt(start) && isAgentActiveAt(end);
    }

    /** Returns the weight of one of the JDK's monitor events. It is 0 while the agent discards short events. */
    double getMonitorEventWeight(long end, long durationNanos) {
        Map.Entry<Long, MonitorSampling> entry =
                monitorSamplingByStart.isEmpty() ? null : monitorSamplingByStart.floorEntry(end);
        MonitorSampling period = entry == null ? null : entry.getValue();
        return period != null && end <= period.end && durationNanos < period.thresholdNanos ? period.weight : 1;
    }

    /** Returns the wall interval at {@code time} as a multiple of the JVM's shortest. */
    long getWallIntervalMultiplier(long time) {
        Map.Entry<Long, Long> current = wallIntervals.floorEntry(time);
        return current == null || !hasAgent()
                ? 1
                : Math.min(MAX_WALL_INTERVAL_MULTIPLIER, current.getValue() / Collections.min(wallIntervals.values()));
    }

    Map<Clock, Double> getSampleIntervals() {
        Map<Clock, Double> intervals = new EnumMap<>(Clock.class);
        for (Clock clock : Clock.values()) {
            long nanos = settings.getSampleInterval(clock, hasAsyncProfilerSamples);
            if (nanos > 0) {
                intervals.put(clock, (double) nanos);
            }
        }
        return intervals;
    }

    ProcessInfo toProcessInfo(int index, Interval recordedInterval) {
        return new ProcessInfo(
                index,
                settings.getPid(),
                recordedInterval,
                hasAgent(),
                settings.getMainClass(),
                settings.hasWakeups(),
                getSampler(),
                Collections.unmodifiableList(operations),
                Collections.unmodifiableList(codeSites),
                Collections.unmodifiableMap(probeLocks),
                openWaitsByThreadId.values().stream().map(this::resolveOpenWait).toList());
    }

    private OpenWait resolveOpenWait(OpenWaitReport report) {
        OpenWait wait = report.latest;
        LockUsage usage = wait.usage();
        Stack stack = usage.stack() == Stack.EMPTY ? getAgentStack(report.waiterStackId) : usage.stack();
        return new OpenWait(
                wait.start(),
                wait.reportTime(),
                wait.waiter(),
                new LockUsage(usage.kind(), stack, usage.lockClass(), usage.nameKey()),
                wait.identity(),
                report.holderSource.holder(),
                report.holderSource.holderStack());
    }

    private ProcessInfo.Sampler getSampler() {
        if (hasAsyncProfilerSamples) {
            return hasWallSampleEvents || settings.samplesWallTime()
                    ? ProcessInfo.Sampler.WALL
                    : ProcessInfo.Sampler.CPU;
        }
        return hasJdkSamples ? ProcessInfo.Sampler.JAVA_CPU : ProcessInfo.Sampler.NONE;
    }

    private boolean isAgentActiveAt(long time) {
        Map.Entry<Long, Interval> chunk = agentIntervals.floorEntry(time);
        return chunk != null && chunk.getValue().contains(time);
    }
}
