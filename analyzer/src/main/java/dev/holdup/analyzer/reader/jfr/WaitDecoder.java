package dev.holdup.analyzer.reader.jfr;

import com.carrotsearch.hppc.LongHashSet;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.PagePool;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import dev.holdup.jfr.Event;
import dev.holdup.jfr.EventScanner;
import dev.holdup.jfr.Field;
import dev.holdup.jfr.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes the wait events of a slice, whichever writer recorded them, into weighted {@link WaitSeries}. */
final class WaitDecoder {
    static final String MONITOR_ENTER = "jdk.JavaMonitorEnter";
    static final String THREAD_PARK = "jdk.ThreadPark";

    private static final String FAILED_TRY = "holdup.FailedTry";

    /** The kind for each value of the {@code source} field of Holdup's wait events. */
    private static final List<WaitKind> KINDS_BY_SOURCE = List.of(
            WaitKind.LOCK,
            WaitKind.AGENT_MONITOR_ENTER,
            WaitKind.SPIN_LOOP,
            WaitKind.CAS_LOOP,
            WaitKind.FIRST_CAS_FAILURE,
            WaitKind.REPEATED_CAS_FAILURE);

    /** More lock instances than this in one slice are short-lived. The rest share a series, which bounds the memory. */
    private static final int MAX_INSTANCES = 4096;

    private static final double MAX_WEIGHT = 1e15;

    private final SymbolResolver symbols;
    private final RecordingContext context;
    private final WaitSeries.Builder waits;
    private final SeriesIndex seriesIndex = new SeriesIndex();

    /** The symbols of most keys are resolved after the scan, which keeps the compiled scan loop small. */
    private final List<Supplier<WaitSeries.Key>> keys = new ArrayList<>();

    private final Map<WaitSeries.Key, Integer> sampledKeyIndexes = new HashMap<>();
    private final FailedTries failedTries = new FailedTries();
    private final LongHashSet instances = new LongHashSet();

    /** Under the agent, the JDK's monitor events are added last, unless the agent timed the same wait. */
    private final List<MonitorEnter> deferredMonitorEnters = new ArrayList<>();

    /** For each thread id, the end of each monitor wait that the agent timed, by its start. */
    private final Map<Long, NavigableMap<Long, Long>> agentMonitorEnters = new HashMap<>();

    private record MonitorEnter(
            int keyIndex, long threadId, long start, long end, double weight, ThreadIdentity previousOwner) {}

    /** The fields that make up a series key. A writer may lack the class or the instance. */
    private record KeyFields(
            Field thread,
            Field stack,
            @Nullable Field lockClass,
            @Nullable Field instance) {
        KeyFields(Type type, @Nullable Field lockClass, @Nullable Field instance) {
            this(type.getField("eventThread"), type.getField("stackTrace"), lockClass, instance);
        }
    }

    WaitDecoder(EventScanner scanner, SymbolResolver symbols, RecordingContext context, PagePool pages) {
        this.symbols = symbols;
        this.waits = new WaitSeries.Builder(pages);
        this.context = context;
        for (String name : List.of("holdup.Park", "holdup.Spin", "holdup.CasRetry", FAILED_TRY)) {
            scanner.onEventType(name, type -> createAgentHandler(type, null));
        }

        scanner.onEvent("holdup.SampledWait", this::decodeSampledWait);
        scanner.onEventType("holdup.OtherWait", type -> createAgentHandler(type, WaitKind.OTHER_PARK));
        scanner.onEventType(
                MONITOR_ENTER,
                type -> createExternalHandler(type, WaitKind.MONITOR_ENTER, type.getField("monitorClass")));
        scanner.onEventType(
                "jdk.JavaMonitorWait",
                type -> createExternalHandler(type, WaitKind.MONITOR_WAIT, type.getField("monitorClass")));
        scanner.onEventType(
                THREAD_PARK, type -> createExternalHandler(type, WaitKind.PARK, type.getField("parkedClass")));
        scanner.onEventType("profiler.NativeLock", type -> createExternalHandler(type, WaitKind.NATIVE_LOCK, null));
    }

    /** Replaces a weight that is not a plausible positive number by 1. */
    static double sanitizeWeight(double weight) {
        return weight > 0 && weight < MAX_WEIGHT ? weight : 1;
    }

    /** Returns the series, once the scan is complete. */
    List<WaitSeries> finish() {
        for (MonitorEnter enter : deferredMonitorEnters) {
            long midpoint = enter.start + (enter.end - enter.start) / 2;
            Map.Entry<Long, Long> timedByAgent = agentMonitorEnters
                    .getOrDefault(enter.threadId, Collections.emptyNavigableMap())
                    .floorEntry(midpoint);
            if (timedByAgent == null || timedByAgent.getValue() < midpoint) {
                addMonitorEnter(enter);
            }
        }
        failedTries.addUnretriedTo(waits);
        return waits.build(keys.stream().map(Supplier::get).toList());
    }

    /** The agent commits an event when its wait ends. {@code fixedKind} is null if the {@code source} field has it. */
    private Consumer<Event> createAgentHandler(Type type, @Nullable WaitKind fixedKind) {
        KeyFields keyFields = new KeyFields(type, type.getField("lockClass"), type.getField("lock"));
        Field nameKey = type.getField("nameKey");
        Field source = type.getField("source");
        Field onRelease = type.getField("onRelease");
        Field weight = type.getField("weight");
        Field waited = type.getField("waited");
        Field parked = type.getField("parked");
        Field priorTryCount = type.findField("failedTries");
        boolean isFailedTry = type.name().equals(FAILED_TRY);
        Field lock = type.getField("lock");
        Field[] counts = WaitSeries.COUNT_MEASURES.stream()
                .map(measure -> type.getField(measure.key()))
                .toArray(Field[]::new);
        return event -> {
            WaitKind kind = fixedKind == null ? getKind(event.getLong(source)) : fixedKind;
            int keyIndex =
                    getKeyIndex(event, keyFields, kind, (int) event.getLong(nameKey), event.getLong(onRelease) != 0);
            long end = event.getEndNanos();
            long duration = Math.max(0, event.getNanos(waited));
            double waitCount = sanitizeWeight(event.getDouble(weight));
            if (isFailedTry && duration == 0 && priorTryCount != null) {
                failedTries.add(keyIndex, event.getLong(lock), end, waitCount);
                return;
            }
            failedTries.addRetried(event.getLong(lock), waitCount * event.getLongOrDefault(priorTryCount, 0));
            waits.addEvent(keyIndex, end - duration, end, waitCount);
            waits.setSpinNanos(duration - Math.clamp(event.getNanos(parked), 0, duration));
            for (int i = 0; i < counts.length; i++) {
                waits.setCount(i, event.getLong(counts[i]));
            }
            if (kind == WaitKind.AGENT_MONITOR_ENTER) {
                addAgentMonitorEnter(event.getLong(keyFields.thread), end - duration, end);
            }
        };
    }

    /** Decodes a finished wait that only the agent's sampler saw. The thread was parked throughout. */
    private void decodeSampledWait(Event event) {
        WaitKind kind = event.getBoolean("monitor") ? WaitKind.AGENT_MONITOR_ENTER : WaitKind.LOCK;
        LockUsage usage = new LockUsage(
                kind,
                context.getAgentStack(event.getInt("stack")),
                symbols.getLockClass(event),
                event.getInt("nameKey"));
        WaitSeries.Key key =
                new WaitSeries.Key(usage, symbols.getThread(event, "waiter"), Phase.ACQUIRE, event.getInt("lock"), 0);
        int keyIndex = sampledKeyIndexes.computeIfAbsent(key, _ -> {
            keys.add(() -> key);
            return keys.size() - 1;
        });
        long end = event.getEndNanos();
        long start = end - Math.max(0, event.getNanos("waited"));
        waits.addEvent(keyIndex, start, end, sanitizeWeight(event.getDouble("weight")));
        waits.setCount(WaitSeries.COUNT_MEASURES.indexOf(Measure.PARKS), 1);
        if (kind == WaitKind.AGENT_MONITOR_ENTER) {
            addAgentMonitorEnter(event.getLong("waiter"), start, end);
        }
    }

    private void addAgentMonitorEnter(long threadId, long start, long end) {
        agentMonitorEnters.computeIfAbsent(threadId, _ -> new TreeMap<>()).put(start, end);
    }

    /** A source that a later version added reads as a plain lock. */
    private static WaitKind getKind(long source) {
        return source >= 0 && source < KINDS_BY_SOURCE.size() ? KINDS_BY_SOURCE.get((int) source) : WaitKind.LOCK;
    }

    private Consumer<Event> createExternalHandler(Type type, WaitKind kind, @Nullable Field lockClass) {
        KeyFields keyFields = new KeyFields(type, lockClass, type.findField("address"));
        // async-profiler declares previousOwner, but does not fill it in.
        Field previousOwner = symbols.isAsyncProfiler() ? null : type.findField("previousOwner");
        Field notifier = type.findField("notifier");
        WeightFunction weightFunction = createWeightFunction(type, kind);
        return event -> {
            long start = event.getStartNanos();
            long end = start + Math.max(0, event.getDurationNanos());
            double weight = weightFunction.getWeight(start, end);
            if (!(weight > 0)) {
                return;
            }
            int keyIndex = getKeyIndex(event, keyFields, kind, 0, false);
            if (kind != WaitKind.MONITOR_ENTER) {
                waits.addEvent(keyIndex, start, end, weight);
                if (notifier != null) {
                    waits.setPreviousOwner(symbols.getThread(notifier, event.getLong(notifier)));
                }
                return;
            }
            ThreadIdentity owner = previousOwner == null
                    ? ThreadIdentity.UNKNOWN
                    : symbols.getThread(previousOwner, event.getLong(previousOwner));
            MonitorEnter enter = new MonitorEnter(keyIndex, event.getLong(keyFields.thread), start, end, weight, owner);
            if (context.hasAgent()) {
                deferredMonitorEnters.add(enter);
            } else {
                addMonitorEnter(enter);
            }
        };
    }

    private void addMonitorEnter(MonitorEnter enter) {
        waits.addEvent(enter.keyIndex, enter.start, enter.end, enter.weight);
        waits.setPreviousOwner(enter.previousOwner);
    }

    /** Returns the number of waits that an event represents, or 0 if another writer reported the same wait. */
    private interface WeightFunction {
        double getWeight(long start, long end);
    }

    private WeightFunction createWeightFunction(Type type, WaitKind kind) {
        if (!symbols.isAsyncProfiler()) {
            return kind == WaitKind.PARK
                    ? (start, end) -> context.isCoveredByAgent(start, end) ? 0 : 1
                    : (start, end) -> context.getMonitorEventWeight(end, end - start);
        }
        // async-profiler writes an event each time that the wait time has grown by its interval.
        boolean isNative = kind == WaitKind.NATIVE_LOCK;
        double interval = (double) context.settings.getLockIntervalNanos(isNative ? "nativelock" : "lock");
        long minJdkDuration = context.minJdkDurations.getOrDefault(type.name(), Long.MAX_VALUE);
        return (start, end) -> end - start >= minJdkDuration || (!isNative && context.isCoveredByAgent(start, end))
                ? 0
                : Math.max(1, interval / Math.max(1, end - start));
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal only distinguishes entries of a private table.
    private int getKeyIndex(Event event, KeyFields fields, WaitKind kind, int nameKey, boolean isRelease) {
        long threadId = event.getLong(fields.thread);
        long stackId = event.getLong(fields.stack);
        long classId = event.getLongOrDefault(fields.lockClass, 0);
        long instance = event.getLongOrDefault(fields.instance, 0);
        long flags = (long) nameKey << 32 | (long) kind.ordinal() << 1 | (isRelease ? 1 : 0);
        int keyIndex = seriesIndex.find(stackId, threadId, classId, instance, flags);
        if (keyIndex == SeriesIndex.ABSENT && !tryTrackInstance(instance)) {
            instance = 0;
            keyIndex = seriesIndex.find(stackId, threadId, classId, instance, flags);
        }
        if (keyIndex == SeriesIndex.ABSENT) {
            keyIndex = keys.size();
            seriesIndex.add(keyIndex, stackId, threadId, classId, instance, flags);
            long trackedInstance = instance;
            keys.add(() -> new WaitSeries.Key(
                    new LockUsage(
                            kind,
                            symbols.getStack(fields.stack.type(), stackId),
                            fields.lockClass == null ? "" : symbols.getClassName(fields.lockClass, classId),
                            nameKey),
                    symbols.getThread(fields.thread, threadId),
                    isRelease ? Phase.RELEASE : Phase.ACQUIRE,
                    kind.isExternal() ? 0 : (int) trackedInstance,
                    kind.isExternal() ? trackedInstance : 0));
        }
        return keyIndex;
    }

    private boolean tryTrackInstance(long instance) {
        if (instances.size() < MAX_INSTANCES) {
            instances.add(instance);
        }
        return instances.contains(instance);
    }
}
