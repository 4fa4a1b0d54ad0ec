package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Input.EventTotal;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.RecordingWarning.Threshold;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.jfr.EventScanner;
import dev.holdup.jfr.JfrFile.DamagedRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes a JFR file as a whole: its raw event totals, its settings, and what it lacks. */
public final class RecordingSummary {
    private static final int MAX_LISTED_DAMAGED_RANGES = 5;

    private final String fileName;
    private final Map<String, EventTotal> eventTotals = new TreeMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Warning> warnings = new ArrayList<>();
    private final List<Warning> thresholdWarnings = new ArrayList<>();
    private @Nullable Integer cpuCount;
    private long lostBytes;
    private boolean hasBatch;
    private boolean hasLockEventsEnabled;

    RecordingSummary(String fileName) {
        this.fileName = fileName;
    }

    public Input toInput() {
        return new Input(fileName, Input.Format.JFR, eventTotals, settings);
    }

    public @Nullable Integer cpuCount() {
        return cpuCount;
    }

    public List<Warning> getWarnings() {
        List<Warning> all = new ArrayList<>(warnings);
        if (lostBytes > 0) {
            all.add(new RecordingWarning.DataLoss(fileName, lostBytes));
        }
        if (hasLockEventsEnabled || !SampleDecoder.EVENT_TYPES.containsAll(eventTotals.keySet())) {
            all.addAll(thresholdWarnings);
        } else {
            all.add(new RecordingWarning.NoLockEvents(fileName));
        }
        return all;
    }

    boolean isEmpty() {
        return !hasBatch;
    }

    void addEventTotals(List<EventScanner.Total> batchTotals) {
        hasBatch = true;
        for (EventScanner.Total total : batchTotals) {
            EventTotal sum = eventTotals.getOrDefault(total.typeName(), new EventTotal(0, 0));
            eventTotals.put(
                    total.typeName(),
                    new EventTotal(sum.count() + total.count(), sum.durationNanos() + total.durationNanos()));
        }
    }

    void addJvm(RecordingContext jvm, boolean hasAsyncProfiler) {
        jvm.settings.toLabelledValues(jvm.hasAgent(), hasAsyncProfiler).forEach(settings::putIfAbsent);
        cpuCount = cpuCount == null ? jvm.settings.getCpuCount() : cpuCount;
        lostBytes += jvm.lostBytes;
        jvm.noticesByCode.forEach((code, message) -> warnings.add(new RecordingWarning.Notice(code, message)));
        if (jvm.settings.hasNewerSchema()) {
            warnings.add(new RecordingWarning.NewerSchema());
        }
        hasLockEventsEnabled |= jvm.hasAgent() || jvm.settings.hasAsyncProfilerLocks();
        if (!jvm.hasAgent()) {
            addThresholdWarning(jvm);
        }
    }

    void addDamagedRanges(List<DamagedRange> ranges) {
        List<DamagedRange> sorted = ranges.stream()
                .sorted(Comparator.comparingLong(DamagedRange::offset))
                .toList();
        int listedCount = Math.min(MAX_LISTED_DAMAGED_RANGES, sorted.size());
        for (DamagedRange range : sorted.subList(0, listedCount)) {
            warnings.add(new RecordingWarning.Damaged(fileName, range.offset(), range.byteCount(), range.cause()));
        }
        if (sorted.size() > listedCount) {
            long byteCount = sorted.stream()
                    .skip(listedCount)
                    .mapToLong(DamagedRange::byteCount)
                    .sum();
            warnings.add(new RecordingWarning.MoreDamage(fileName, sorted.size() - listedCount, byteCount));
        }
    }

    private void addThresholdWarning(RecordingContext jvm) {
        List<Threshold.Omission> omissions = new ArrayList<>();
        for (String type : List.of(WaitDecoder.MONITOR_ENTER, WaitDecoder.THREAD_PARK)) {
            boolean isPark = type.equals(WaitDecoder.THREAD_PARK);
            Boolean enabled = jvm.settings.isEnabled(type);
            long thresholdNanos = 0;
            if (jvm.settings.hasAsyncProfilerLocks()) {
                thresholdNanos = jvm.settings.getAsyncProfilerThresholdNanos();
            } else if (Boolean.TRUE.equals(enabled)) {
                hasLockEventsEnabled = true;
                thresholdNanos = jvm.settings.getThresholdNanos(type);
            } else if (enabled != null && jvm.probeLocks.isEmpty()) {
                omissions.add(new Threshold.Omission(isPark, null));
            }
            if (thresholdNanos > 0) {
                omissions.add(new Threshold.Omission(isPark, thresholdNanos));
            }
        }
        if (!omissions.isEmpty()) {
            thresholdWarnings.add(new Threshold(omissions));
        }
    }
}
