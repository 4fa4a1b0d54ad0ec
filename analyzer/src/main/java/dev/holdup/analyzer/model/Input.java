package dev.holdup.analyzer.model;

import java.util.Map;

/**
 * One file of a profile.
 *
 * @param events the unweighted totals of each JFR event type that was used
 * @param settings the recording settings by display label, such as {@code JDK}, thresholds and sampling intervals. A
 *     comparison warns if they differ between runs.
 */
public record Input(String path, Format format, Map<String, EventTotal> events, Map<String, String> settings) {

    public Content content() {
        return format.content;
    }

    /** The kind of data in an input. Analysis depends on this, never on the {@link Format}. */
    public enum Content {
        /** Timed wait events, and possibly stack samples. */
        WAIT_EVENTS,
        STACK_SAMPLES,
        LOCK_COUNTERS,
        /** A throughput, which describes the profiles that are read with it. */
        BENCHMARK_LOG
    }

    /** A file format, detected from the file's bytes. */
    public enum Format {
        JFR("jfr", Content.WAIT_EVENTS),
        PERF("perf", Content.STACK_SAMPLES),
        COLLAPSED("folded", Content.STACK_SAMPLES),
        LWLOCK_STATS("lwlock-stats", Content.LOCK_COUNTERS),
        PGBENCH("pgbench", Content.BENCHMARK_LOG);

        private final String key;
        private final Content content;

        Format(String key, Content content) {
            this.key = key;
            this.content = content;
        }

        /** The value of {@code inputs[].format} in JSON. */
        public String key() {
            return key;
        }
    }

    /** The number and summed duration of the events of one type. */
    public record EventTotal(long count, long durationNanos) {}
}
