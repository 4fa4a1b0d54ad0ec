package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.reader.event.EventBatch;
import dev.holdup.analyzer.reader.event.EventBatch.BlockedThread;
import dev.holdup.analyzer.reader.event.EventBatch.PinnedWait;
import dev.holdup.analyzer.reader.event.EventBatch.ProbeCounters;
import dev.holdup.analyzer.reader.event.EventBatch.ThreadLifetime;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.PagePool;
import dev.holdup.analyzer.reader.event.Wakeup;
import dev.holdup.jfr.Chunk.Slice;
import dev.holdup.jfr.Event;
import dev.holdup.jfr.EventScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Decodes one slice of a chunk into an {@link EventBatch}. */
final class BatchDecoder {
    private static final List<Measure> COUNTER_MEASURES =
            List.of(Measure.SHARED_ACQUIRES, Measure.EXCLUSIVE_ACQUIRES, Measure.PARKS, Measure.SPIN_DELAYS);

    private final SymbolResolver symbols;
    private final RecordingContext context;
    private final PagePool pages;

    private final List<BlockedThread> blockedThreads = new ArrayList<>();
    private final List<Wakeup> wakeups = new ArrayList<>();
    private final List<PinnedWait> pinnedWaits = new ArrayList<>();
    private final List<ProbeCounters> counters = new ArrayList<>();
    private final List<ThreadLifetime> threadLifetimes = new ArrayList<>();
    private final List<Interval> gcPauses = new ArrayList<>();

    /** {@code context} is empty if the first pass read the chunk. */
    record Result(EventBatch batch, List<EventScanner.Total> eventTotals, RecordingContext context) {}

    BatchDecoder(SymbolResolver symbols, RecordingContext context, PagePool pages) {
        this.symbols = symbols;

        this.pages = pages;
        this.context = context;
    }

    Result decode(Slice slice, boolean includeContext, long watermark) {
        EventScanner scanner = new EventScanner(symbols.constants());
        WaitDecoder waits = new WaitDecoder(scanner, symbols, context, pages);
        SampleDecoder samples = new SampleDecoder(scanner, symbols, context, pages);
        HoldDecoder holds = new HoldDecoder(scanner, symbols, context, pages);
        scanner.onEvent("holdup.Wakeup", this::decodeWakeup);
        scanner.onEvent("holdup.Lock", this::decodeCounters);
        scanner.onEvent(
                "holdup.Blocked",
                event -> blockedThreads.add(new BlockedThread(
                        symbols.getThread(event, "waiter").id(), event.getStartNanos(), event.getInt("lock"))));
        scanner.onEvent(
                "jdk.VirtualThreadPinned",
                event -> pinnedWaits.add(
                        new PinnedWait(symbols.getStack(event), event.getStartNanos(), event.getEndNanos())));
        Set<String> reportedTypes = scanner.getSubscribedTypeNames();

        scanner.onEvent(
                "jdk.GCPhasePause", event -> gcPauses.add(new Interval(event.getStartNanos(), event.getEndNanos())));
        scanner.onEvent("jdk.ThreadStart", event -> addLifetime(event, event.getStartNanos(), Long.MAX_VALUE));
        scanner.onEvent("jdk.ThreadEnd", event -> addLifetime(event, Long.MIN_VALUE, event.getStartNanos()));
        ContextDecoder contextDecoder = includeContext ? new ContextDecoder(scanner, symbols, false) : null;
        scanner.scan(slice);

        return new Result(
                new EventBatch(
                        waits.finish(),
                        holds.finish(),
                        holds.periods(),
                        samples.finish(),
                        List.copyOf(blockedThreads),
                        List.copyOf(wakeups),
                        List.copyOf(pinnedWaits),
                        List.copyOf(counters),
                        List.copyOf(threadLifetimes),
                        List.copyOf(gcPauses),
                        watermark),
                scanner.getTotals().stream()
                        .filter(total -> reportedTypes.contains(total.typeName()))
                        .toList(),
                contextDecoder == null ? new RecordingContext() : contextDecoder.finish());
    }

    private void decodeWakeup(Event event) {
        wakeups.add(new Wakeup(
                event.getEndNanos(),
                symbols.getThread(event, "eventThread"),
                symbols.getStack(event),
                symbols.getThread(event, "waiter").id(),
                WaitDecoder.sanitizeWeight(event.getDouble("weight"))));
    }

    private void decodeCounters(Event event) {
        Measures.Builder measures = new Measures.Builder();
        for (Measure measure : COUNTER_MEASURES) {
            measures.add(measure, (double) event.getLong(measure.key()));
        }
        counters.add(new ProbeCounters(
                event.getEndNanos(), event.getInt("nameKey"), event.getInt("lock"), measures.build()));
    }

    private void addLifetime(Event event, long start, long end) {
        threadLifetimes.add(new ThreadLifetime(symbols.getThread(event, "thread"), new Interval(start, end)));
    }
}
