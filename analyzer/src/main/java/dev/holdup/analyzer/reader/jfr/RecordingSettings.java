package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How Holdup, the JDK and async-profiler were configured in one JVM. */
final class RecordingSettings {
    /** The latest schema of Holdup's events that this version reads. */
    private static final int SUPPORTED_SCHEMA = 1;

    private static final String ASYNC_PROFILER = "async-profiler";
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,15}) ?(ns|us|ms|s)?");
    private static final List<String> TIME_UNITS = List.of("ns", "us", "ms", "s");
    private static final Pattern JDK_VERSION = Pattern.compile("JRE \\(([^)+]+)");
    private static final Set<String> CPU_TIMER_EVENTS = Set.of("", "cpu", "itimer", "ctimer", "cpu-clock");
    private static final Map<String, String> COLLECTOR_NAMES =
            Map.of("G1Old", "G1", "ParallelOld", "Parallel", "SerialOld", "Serial");

    // async-profiler records 0 for an interval that has its default value.
    private static final long DEFAULT_CPU_INTERVAL_NANOS = 10_000_000;
    private static final long DEFAULT_WALL_INTERVAL_NANOS = 50_000_000;

    private final Map<String, String> values = new HashMap<>();

    /** Sets a property of the JVM or the agent, named after its event field. An empty value is ignored. */
    void putProperty(String name, String value) {
        if (!value.isEmpty()) {
            values.put(name, value);
        }
    }

    void putEventSetting(String eventType, String name, String value) {
        putProperty(eventType + "#" + name, value);
    }

    /** The event type that carries an option differs between versions of async-profiler, so it is not in the key. */
    void putAsyncProfilerOption(String name, String value) {
        putEventSetting(ASYNC_PROFILER, name, value);
    }

    void putAll(RecordingSettings other) {
        values.putAll(other.values);
    }

    boolean hasNewerSchema() {
        return parseQuantity(getProperty("schema")) > SUPPORTED_SCHEMA;
    }

    String getMainClass() {
        return getProperty("mainClass");
    }

    boolean hasWakeups() {
        return parseQuantity(getProperty("wakeupBudget")) > 0;
    }

    long getPid() {
        return parseQuantity(getProperty("pid"));
    }

    @Nullable
    Integer getCpuCount() {
        for (String name : List.of("cpus", "effectiveCpuCount", "hwThreads")) {
            if (parseQuantity(getProperty(name)) > 0) {
                return (int) parseQuantity(getProperty(name));
            }
        }
        return null;
    }

    /** Whether the JDK recorded this event type, or null if the recording does not say. */
    @Nullable
    Boolean isEnabled(String eventType) {
        String enabled = getProperty(eventType + "#enabled");
        return enabled.isEmpty() ? null : Boolean.valueOf(enabled);
    }

    long getThresholdNanos(String eventType) {
        return parseQuantity(getProperty(eventType + "#threshold"));
    }

    boolean hasAsyncProfilerLocks() {
        return !getOption("lock").isEmpty();
    }

    /** From async-profiler 4, the options {@code lock} and {@code nativelock} are the wait time between events. */
    long getLockIntervalNanos(String option) {
        return isBeforeAsyncProfiler4() ? 0 : parseQuantity(getOption(option));
    }

    /** Before async-profiler 4, the option {@code lock} is a threshold. */
    long getAsyncProfilerThresholdNanos() {
        return isBeforeAsyncProfiler4() ? parseQuantity(getOption("lock")) : 0;
    }

    boolean samplesWallTime() {
        return getOption("event").equals("wall") || !getOption("wall").isEmpty();
    }

    /** Returns the nanoseconds that one sample by async-profiler or by the JDK represents, or 0 if it is unknown. */
    long getSampleInterval(Clock clock, boolean isAsyncProfiler) {
        long agentInterval = parseQuantity(getProperty(clock == Clock.CPU ? "cpuInterval" : "wallInterval"));
        if (!isAsyncProfiler) {
            return parseQuantity(getProperty(SampleDecoder.EXECUTION_SAMPLE + "#period"), agentInterval);
        } else if (clock == Clock.WALL && samplesWallTime()) {
            return parseQuantity(
                    getOption(getOption("wall").isEmpty() ? "interval" : "wall"), DEFAULT_WALL_INTERVAL_NANOS);
        } else if (clock == Clock.CPU && !getOption("interval").isEmpty()) {
            boolean isTimer = CPU_TIMER_EVENTS.contains(getOption("event"));
            return isTimer ? parseQuantity(getOption("interval"), DEFAULT_CPU_INTERVAL_NANOS) : 0;
        }
        return agentInterval;
    }

    /** Returns the value of {@link Input#settings}. */
    Map<String, String> toLabelledValues(boolean hasAgent, boolean hasAsyncProfiler) {
        Matcher version = JDK_VERSION.matcher(getProperty("jvmVersion"));
        String collector = getProperty("oldCollector");
        Map<String, String> labelled = new LinkedHashMap<>();
        labelled.put("JDK", values.getOrDefault("jdk", version.find() ? version.group(1) : ""));
        labelled.put("collector", values.getOrDefault("collector", COLLECTOR_NAMES.getOrDefault(collector, collector)));
        labelled.put("CPUs", Objects.toString(getCpuCount(), ""));
        labelled.put("sampler", values.getOrDefault("sampler", hasAsyncProfiler ? ASYNC_PROFILER : ""));
        labelled.put("CPU interval", formatInterval(getSampleInterval(Clock.CPU, hasAsyncProfiler)));
        labelled.put("wall interval", hasAsyncProfiler ? formatInterval(getSampleInterval(Clock.WALL, true)) : "");
        labelled.put("event budget", getProperty("eventBudget"));
        if (!hasAgent) {
            labelled.put("monitor threshold", formatThreshold(WaitDecoder.MONITOR_ENTER));
            labelled.put("park threshold", formatThreshold(WaitDecoder.THREAD_PARK));
            labelled.put("lock interval", hasAsyncProfilerLocks() ? formatNanos(parseQuantity(getOption("lock"))) : "");
        }
        labelled.values().removeIf(String::isEmpty);
        return labelled;
    }

    private boolean isBeforeAsyncProfiler4() {
        return getOption("version").matches("[123]\\..*");
    }

    private String getOption(String name) {
        return getProperty(ASYNC_PROFILER + "#" + name);
    }

    private String getProperty(String name) {
        return values.getOrDefault(name, "");
    }

    private String formatThreshold(String eventType) {
        Boolean enabled = isEnabled(eventType);
        if (enabled == null) {
            return "";
        }
        return enabled ? formatNanos(getThresholdNanos(eventType)) : "off";
    }

    private static String formatInterval(long nanos) {
        return nanos > 0 ? formatNanos(nanos) : "";
    }

    /** Formats a time in the syntax of JFR's settings, such as {@code 20 ms}. */
    private static String formatNanos(long nanos) {
        int unit = Math.min(TIME_UNITS.size() - 1, (Long.toString(nanos).length() - 1) / 3);
        BigDecimal value = BigDecimal.valueOf(Math.round(nanos / Math.pow(1000, unit) * 100), 2);
        return value.stripTrailingZeros().toPlainString() + " " + TIME_UNITS.get(unit);
    }

    private static long parseQuantity(String text, long defaultValue) {
        long quantity = parseQuantity(text);
        return quantity > 0 ? quantity : defaultValue;
    }

    /** Parses a plain number, or a time as nanoseconds. It returns 0 for any other text. */
    private static long parseQuantity(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        if (!quantity.matches()) {
            return 0;
        }
        int unit = quantity.group(2) == null ? 0 : TIME_UNITS.indexOf(quantity.group(2));
        return (long) (Long.parseLong(quantity.group(1)) * Math.pow(1000, unit));
    }
}
