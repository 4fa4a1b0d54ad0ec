package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.reader.event.CodeSite;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.OpenWait;
import dev.holdup.analyzer.reader.event.ProcessInfo.CompletedOperations;
import dev.holdup.analyzer.reader.event.ProcessInfo.ProbeLock;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.jfr.Event;
import dev.holdup.jfr.EventScanner;
import dev.holdup.jfr.Type;
import java.util.List;
import java.util.Set;

/** Decodes the rare events of one chunk into a {@link RecordingContext}. */
final class ContextDecoder {
    private static final Set<String> USED_SETTINGS =
            Set.of("enabled", "threshold", "period", "version", "event", "interval", "wall", "lock", "nativelock");

    private final RecordingContext context = new RecordingContext();
    private final RecordingSettings settings = context.settings;
    private final EventScanner scanner;
    private final SymbolResolver symbols;

    /** Subscribes to {@code scanner}. {@code hasAsyncProfiler} is whether async-profiler ran in the chunk's JVM. */
    ContextDecoder(EventScanner scanner, SymbolResolver symbols, boolean hasAsyncProfiler) {
        this.scanner = scanner;
        this.symbols = symbols;
        scanner.onEvent("holdup.Recording", this::decodeRecording);
        scanner.onEvent("holdup.Site", this::decodeCodeSite);
        scanner.onEvent(
                "holdup.Stack",
                event -> context.agentStacks.put(
                        event.getInt("id"), symbols.cache().parseStack(event.getString("frames"))));
        scanner.onEvent("holdup.Lock", this::decodeProbeLock);
        scanner.onEvent("holdup.OpenWait", this::decodeOpenWait);
        scanner.onEvent(
                "holdup.Notice", event -> context.noticesByCode.put(getText(event, "code"), getText(event, "message")));
        scanner.onEvent(
                "holdup.Operations",
                event -> context.operations.add(new CompletedOperations(
                        new Interval(event.getStartNanos(), event.getEndNanos()), event.getLong("count"))));
        scanner.onEvent(
                "holdup.MonitorSampling",
                event -> context.monitorSamplingByStart.put(
                        event.getStartNanos(),
                        new RecordingContext.MonitorSampling(
                                event.getEndNanos(), event.getNanos("threshold"), event.getDouble("weight"))));
        scanner.onEvent("jdk.DataLoss", event -> context.lostBytes += event.getLong("amount"));
        scanner.onEvent("jdk.ActiveSetting", this::decodeSetting);
        scanner.onEvent("jdk.JVMInformation", event -> copyText(event, "jvmVersion"));
        scanner.onEvent("jdk.GCConfiguration", event -> copyText(event, "oldCollector"));
        scanner.onEvent("jdk.CPUInformation", event -> copyNumber(event, "hwThreads"));
        scanner.onEvent("jdk.ContainerConfiguration", event -> copyNumber(event, "effectiveCpuCount"));
        if (hasAsyncProfiler && !symbols.isAsyncProfiler()) {
            for (String type : List.of(WaitDecoder.MONITOR_ENTER, WaitDecoder.THREAD_PARK)) {
                scanner.onEvent(
                        type, event -> context.minJdkDurations.merge(type, event.getDurationNanos(), Math::min));
            }
        }
    }

    /** Returns the context, once the scan is complete. */
    RecordingContext finish() {
        context.hasWallSampleEvents = scanner.hasEncountered(SampleDecoder.WALL_SAMPLE);
        boolean hasSamples = context.hasWallSampleEvents || scanner.hasEncountered(SampleDecoder.EXECUTION_SAMPLE);
        context.hasAsyncProfilerSamples = hasSamples && symbols.isAsyncProfiler();
        context.hasJdkSamples = hasSamples && !symbols.isAsyncProfiler();
        return context;
    }

    /** The agent writes this event at the start of every chunk, and the JDK starts a chunk at attach and at detach. */
    private void decodeRecording(Event event) {
        Interval chunk = JvmRecording.getInterval(symbols.constants().chunk());
        context.agentIntervals.put(chunk.start(), chunk);
        List.of("jdk", "collector", "sampler").forEach(field -> copyText(event, field));
        List.of("schema", "pid", "cpus", "cpuInterval", "wallInterval", "eventBudget")
                .forEach(field -> copyNumber(event, field));
        // Recordings of release 0.1.0 lack these two fields.
        if (event.hasField("mainClass")) {
            copyText(event, "mainClass");
            copyNumber(event, "wakeupBudget");
        }
    }

    private void decodeSetting(Event event) {
        String name = getText(event, "name");
        if (!USED_SETTINGS.contains(name)) {
            return;
        }
        Type type = symbols.constants().chunk().metadata().findType(event.getLong("id"));
        if (symbols.isAsyncProfiler()) {
            settings.putAsyncProfilerOption(name, getText(event, "value"));
            if (name.equals("wall")) {
                context.wallIntervals.put(
                        event.getStartNanos(), Math.max(1, settings.getSampleInterval(Clock.WALL, true)));
            }
        } else if (type != null) {
            settings.putEventSetting(type.name(), name, getText(event, "value"));
        }
    }

    private void decodeCodeSite(Event event) {
        CodeSite.Role role = switch (event.getString("role")) {
            case "monitor" -> CodeSite.Role.MONITOR;
            case "hold" -> CodeSite.Role.HOLD;
            case "call" -> CodeSite.Role.CALL;
            case "passed" -> CodeSite.Role.PASSED;
            case "spin" -> CodeSite.Role.SPIN;
            case "poll" -> CodeSite.Role.POLL;
            case "watch" -> CodeSite.Role.WATCH;
            case "retry" -> CodeSite.Role.RETRY;
            case "wrapper" -> CodeSite.Role.WRAPPER;
            default -> CodeSite.Role.UNKNOWN;
        };
        context.codeSites.add(symbols.cache()
                .internCodeSite(new CodeSite(
                        role,
                        getText(event, "method"),
                        event.getInt("firstLine"),
                        event.getInt("lastLine"),
                        getText(event, "name"))));
    }

    private void decodeProbeLock(Event event) {
        context.probeLocks.computeIfAbsent(event.getInt("nameKey"), _ -> {
            Lock.Kind kind = switch (event.getString("kind")) {
                case "semaphore" -> Lock.Kind.SEMAPHORE;
                case "spin" -> Lock.Kind.SPIN;
                case "cas" -> Lock.Kind.CAS;
                default -> Lock.Kind.LOCK;
            };
            return new ProbeLock(getText(event, "name"), kind, symbols.getClassName(event, "lockClass"));
        });
    }

    private void decodeOpenWait(Event event) {
        String lockClass = symbols.getClassName(event, "lockClass");
        int nameKey = event.getInt("nameKey");
        WaitKind kind;
        if (event.getBoolean("other")) {
            kind = WaitKind.OTHER_PARK;
        } else if (event.getBoolean("monitor")) {
            kind = WaitKind.AGENT_MONITOR_ENTER;
        } else {
            kind = lockClass.isEmpty() && nameKey == 0 ? WaitKind.SPIN_LOOP : WaitKind.LOCK;
        }
        SymbolCache cache = symbols.cache();
        LockUsage usage = new LockUsage(
                kind, cache.parseStack(event.getString("waiterStack")), symbols.getLockClass(event), nameKey);
        OpenWait wait = new OpenWait(
                event.getEndNanos() - Math.max(0, event.getNanos("waited")),
                event.getEndNanos(),
                symbols.getThread(event, "waiter"),
                usage,
                event.getInt("lock"),
                symbols.getThread(event, "holder"),
                cache.parseStack(event.getString("holderStack")));
        context.addOpenWait(wait, (int) event.getLongOrDefault(event.type().findField("waiterStackId"), 0));
    }

    private void copyText(Event event, String field) {
        settings.putProperty(field, getText(event, field));
    }

    /** A field that is not a duration has the unit 1, so {@code getNanos} returns it unchanged. */
    private void copyNumber(Event event, String field) {
        settings.putProperty(field, Long.toString(event.getNanos(field)));
    }

    private static String getText(Event event, String field) {
        return SymbolCache.truncate(event.getString(field));
    }
}
