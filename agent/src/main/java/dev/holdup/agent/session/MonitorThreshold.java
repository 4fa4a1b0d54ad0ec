package dev.holdup.agent.session;

import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The threshold of one of the JDK's monitor events, which changes several times a second while they are sampled.
 *
 * <p>Holdup's recording always states 0 ns, and the threshold is set in the JVM directly. {@code Recording.setSettings}
 * would write every {@code jdk.ActiveSetting} event again, into all recordings. As in JFR, the lowest request applies.
 */
final class MonitorThreshold {
    private static final Pattern TIMESPAN = Pattern.compile("\\s*(\\d{1,12})\\s*(ns|us|ms|s)\\s*");
    private static final long NO_REQUEST = Long.MAX_VALUE;

    private final List<String> eventKeys;
    private final LongConsumer jvmThreshold;
    private long ownNanos;
    private long othersNanos = NO_REQUEST;
    private boolean isClosed;

    /** Settings identify an event type by its name or by its id. */
    MonitorThreshold(String eventName, long eventId, LongConsumer jvmThreshold) {
        this.eventKeys = List.of(eventName, Long.toString(eventId));
        this.jvmThreshold = jvmThreshold;
    }

    synchronized void request(long nanos) {
        ownNanos = nanos;
        apply();
    }

    /** Takes the settings of the other running recordings. It also undoes a reset that JFR made when they changed. */
    synchronized void update(List<Map<String, String>> otherSettings) {
        long minNanos = NO_REQUEST;
        for (Map<String, String> settings : otherSettings) {
            for (String key : eventKeys) {
                if (Boolean.parseBoolean(settings.get(key + "#enabled"))) {
                    minNanos = Math.min(minNanos, parseNanos(settings.getOrDefault(key + "#threshold", "")));
                }
            }
        }
        othersNanos = minNanos;
        apply();
    }

    /** Leaves the value that JFR assumes. It skips a setting that equals the last one that it applied. */
    synchronized void close() {
        if (!isClosed) {
            jvmThreshold.accept(othersNanos == NO_REQUEST ? 0 : othersNanos);
            isClosed = true;
        }
    }

    private void apply() {
        if (!isClosed) {
            jvmThreshold.accept(Math.min(ownNanos, othersNanos));
        }
    }

    /** Any other value counts as 0, so that the other recording never loses an event. */
    private static long parseNanos(String timespan) {
        Matcher matcher = TIMESPAN.matcher(timespan);
        if (!matcher.matches()) {
            return 0;
        }
        double nanosPerUnit = switch (matcher.group(2)) {
            case "ns" -> 1;
            case "us" -> 1e3;
            case "ms" -> 1e6;
            default -> 1e9;
        };
        return (long) (Long.parseLong(matcher.group(1)) * nanosPerUnit);
    }
}
