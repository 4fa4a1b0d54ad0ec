package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.reader.event.PagePool;
import dev.holdup.analyzer.reader.event.SampleSeries;
import dev.holdup.jfr.ChunkHeader;
import dev.holdup.jfr.Event;
import dev.holdup.jfr.EventScanner;
import dev.holdup.jfr.Field;
import dev.holdup.jfr.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Decodes the CPU and wall samples of a slice into {@link SampleSeries}. */
final class SampleDecoder {
    static final String EXECUTION_SAMPLE = "jdk.ExecutionSample";
    static final String WALL_SAMPLE = "profiler.WallClockSample";
    static final Set<String> EVENT_TYPES = Set.of(EXECUTION_SAMPLE, WALL_SAMPLE);

    /** async-profiler batches at most 1,000 samples of a sleeping thread. The limit bounds the work for one event. */
    private static final long MAX_SAMPLES_PER_EVENT = 10_000;

    private final SymbolResolver symbols;
    private final RecordingContext context;
    private final SampleSeries.Builder samples;
    private final SeriesIndex seriesIndex = new SeriesIndex();
    private final List<UnresolvedKey> keys = new ArrayList<>();

    private final boolean samplesWallTime;
    private final long wallIntervalMultiplier;

    private record KeyFields(Field thread, Field stack, Field state, boolean isWallEvent) {}

    /** A series key in the chunk's ids, which is resolved after the scan. */
    private record UnresolvedKey(KeyFields fields, long threadId, long stackId, long stateId) {}

    SampleDecoder(EventScanner scanner, SymbolResolver symbols, RecordingContext context, PagePool pages) {
        this.symbols = symbols;
        this.samples = new SampleSeries.Builder(pages);
        this.context = context;
        ChunkHeader header = symbols.constants().chunk().header();
        samplesWallTime = context.settings.samplesWallTime();
        wallIntervalMultiplier = context.getWallIntervalMultiplier(header.startNanos() + header.durationNanos() / 2);
        // Where both samplers ran, async-profiler's samples are used, because they include native code.
        if (symbols.isAsyncProfiler() || !context.hasAsyncProfilerSamples) {
            scanner.onEventType(EXECUTION_SAMPLE, type -> createHandler(type, false));
            scanner.onEventType(WALL_SAMPLE, type -> createHandler(type, true));
        }
    }

    /** Returns the series, once the scan is complete. */
    List<SampleSeries> finish() {
        return samples.build(keys.stream().map(this::resolveKey).toList());
    }

    private Consumer<Event> createHandler(Type type, boolean isWallEvent) {
        KeyFields fields = new KeyFields(
                type.getField("sampledThread"), type.getField("stackTrace"), type.getField("state"), isWallEvent);
        Field sampleCount = isWallEvent ? type.getField("samples") : null;
        Field timeSpan = type.findField("timeSpan");
        long interval = context.settings.getSampleInterval(Clock.WALL, true);
        long multiplier = isWallEvent ? wallIntervalMultiplier : 1;
        return event -> {
            long count = Math.clamp(event.getLongOrDefault(sampleCount, 1), 1, MAX_SAMPLES_PER_EVENT) * multiplier;
            long span = timeSpan == null ? (count - 1) * interval : Math.max(0, event.getNanos(timeSpan));
            long start = event.getStartNanos();
            samples.addEvent(getKeyIndex(event, fields), start, start + span, (double) count);
        };
    }

    private int getKeyIndex(Event event, KeyFields fields) {
        long threadId = event.getLong(fields.thread);
        long stackId = event.getLong(fields.stack);
        long stateId = event.getLong(fields.state);
        long flags = fields.isWallEvent ? 1 : 0;
        int keyIndex = seriesIndex.find(stackId, threadId, stateId, flags, 0);
        if (keyIndex == SeriesIndex.ABSENT) {
            keyIndex = keys.size();
            seriesIndex.add(keyIndex, stackId, threadId, stateId, flags, 0);
            keys.add(new UnresolvedKey(fields, threadId, stackId, stateId));
        }
        return keyIndex;
    }

    private SampleSeries.Key resolveKey(UnresolvedKey key) {
        KeyFields fields = key.fields;
        String stateName = symbols.getName(fields.state, key.stateId);
        return new SampleSeries.Key(
                symbols.getStack(fields.stack.type(), key.stackId),
                symbols.getThread(fields.thread, key.threadId),
                fields.isWallEvent ? Clock.WALL : getClock(stateName),
                stateName.equals("STATE_SLEEPING"),
                fields.isWallEvent ? wallIntervalMultiplier : 1);
    }

    /** async-profiler writes both kinds of sample as {@code jdk.ExecutionSample}, and marks its CPU samples by state. */
    private Clock getClock(String stateName) {
        boolean isWall = stateName.equals("STATE_SLEEPING") || (samplesWallTime && !stateName.equals("STATE_DEFAULT"));
        return isWall && symbols.isAsyncProfiler() ? Clock.WALL : Clock.CPU;
    }
}
