package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.EventBatch.ContentionPeriod;
import dev.holdup.analyzer.reader.event.HoldSeries;
import dev.holdup.analyzer.reader.event.HoldSeries.Mode;
import dev.holdup.analyzer.reader.event.HoldSeries.Observation;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.PagePool;
import dev.holdup.analyzer.reader.event.ThreadIdentity;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.jfr.Event;
import dev.holdup.jfr.EventScanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decodes what the agent reports about the holders of locks. */
final class HoldDecoder {
    private static final Map<String, HolderState> STATES = Map.of(
            "running", HolderState.RUNNING,
            "runnable", HolderState.RUNNABLE,
            "unmounted", HolderState.UNMOUNTED,
            "sleeping", HolderState.OFF_CPU,
            "waiting", HolderState.WAITING,
            "terminated", HolderState.TERMINATED);

    private final SymbolResolver symbols;
    private final RecordingContext context;
    private final HoldSeries.Builder holds;
    private final Map<HoldSeries.Key, Integer> keyIndexes = new LinkedHashMap<>();
    private final List<ContentionPeriod> periods = new ArrayList<>();

    HoldDecoder(EventScanner scanner, SymbolResolver symbols, RecordingContext context, PagePool pages) {
        this.symbols = symbols;
        this.context = context;
        this.holds = new HoldSeries.Builder(pages);
        scanner.onEvent("holdup.Hold", this::decodeHold);
        scanner.onEvent("holdup.OwnerSample", this::decodeOwnerSample);
        scanner.onEvent("holdup.UnseenHold", this::decodeUnobservedHold);
        scanner.onEvent("holdup.Contention", this::decodeContention);
    }

    /** Returns the series, once the scan is complete. */
    List<HoldSeries> finish() {
        return holds.build(List.copyOf(keyIndexes.keySet()));
    }

    List<ContentionPeriod> periods() {
        return List.copyOf(periods);
    }

    private void decodeHold(Event event) {
        HoldSeries.Key key = new HoldSeries.Key(
                decodeUsage(event, event.getBoolean("monitor"), symbols.getStack(event)),
                symbols.getThread(event, "eventThread"),
                event.getInt("lock"),
                event.getBoolean("shared") ? Mode.SHARED : Mode.EXCLUSIVE,
                // Release 0.1.0 did not record the state.
                event.hasField("state") ? decodeObservation(event, Stack.EMPTY) : Observation.NONE);
        addHold(event, key, event.getNanos("seenHeld"), WaitDecoder.sanitizeWeight(event.getDouble("weight")));
        holds.setTimes(event.getNanos("held"), Math.max(0, event.getNanos("blame")), event.getNanos("debtBefore"));
    }

    private void decodeOwnerSample(Event event) {
        Stack sampledStack = context.getAgentStack(event.getInt("stack"));
        List<Frame> frames = sampledStack.frames();
        int depth = event.getInt("holderDepth");
        Stack holderStack = depth < 0 || depth >= frames.size()
                ? Stack.EMPTY
                : symbols.cache().internStack(frames.subList(depth, frames.size()));
        HoldSeries.Key key = new HoldSeries.Key(
                decodeUsage(event, event.getBoolean("monitor"), holderStack),
                symbols.getThread(event, "holder"),
                event.getInt("lock"),
                Mode.SAMPLED,
                decodeObservation(event, sampledStack));
        addHold(event, key, event.getNanos("held"), 1);
        holds.setTimes(event.getNanos("held"), Math.max(0, event.getNanos("blame")), 0);
    }

    /** Only release 0.1.0 writes this event. It is a monitor's if it has neither a class nor a name key. */
    private void decodeUnobservedHold(Event event) {
        boolean isMonitor = event.getInt("nameKey") == 0
                && symbols.getClassName(event, "lockClass").isEmpty();
        LockUsage usage = decodeUsage(event, isMonitor, Stack.EMPTY);
        addHold(
                event,
                new HoldSeries.Key(
                        usage, ThreadIdentity.UNKNOWN, event.getInt("lock"), Mode.UNOBSERVED, Observation.NONE),
                0,
                1);
        holds.setTimes(0, Math.max(0, event.getNanos("blame")), 0);
    }

    private void decodeContention(Event event) {
        long end = event.getEndNanos();
        periods.add(new ContentionPeriod(
                new Interval(end - Math.max(0, event.getNanos("period")), end),
                event.getBoolean("monitor"),
                event.getInt("lock"),
                Math.max(0, event.getNanos("sampledWait")),
                Math.max(0, event.getNanos("handoff")),
                new LockOccupancy(
                        Math.max(0, event.getInt("samples")), (double) Math.max(0, event.getNanos("held")), (double)
                                Math.max(0, event.getNanos("free")))));
    }

    private void addHold(Event event, HoldSeries.Key key, long durationNanos, double weight) {
        long end = event.getEndNanos();
        holds.addEvent(
                keyIndexes.computeIfAbsent(key, _ -> keyIndexes.size()), end - Math.max(0, durationNanos), end, weight);
    }

    private LockUsage decodeUsage(Event event, boolean isMonitor, Stack stack) {
        return new LockUsage(
                isMonitor ? WaitKind.MONITOR_ENTER : WaitKind.LOCK,
                stack,
                symbols.getLockClass(event),
                event.getInt("nameKey"));
    }

    private static Observation decodeObservation(Event event, Stack stack) {
        return new Observation(
                stack, STATES.getOrDefault(event.getString("state"), HolderState.UNKNOWN), event.getInt("blocker"));
    }
}
