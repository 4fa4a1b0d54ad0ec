package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.reader.WeightedStack;

/**
 * The fields of the line that starts a {@code perf script} sample.
 *
 * @param event empty if the line has none
 * @param timeNanos the timestamp, or {@link #ABSENT}
 * @param period the number of events that the sample represents, or {@link #ABSENT}
 * @param endIndex the index in the line's bytes after the last of these fields
 */
record PerfHeader(String thread, String event, long timeNanos, long period, int endIndex) {
    static final long ABSENT = -1;

    /** For a sample that has only frames. */
    static final PerfHeader NONE = new PerfHeader(WeightedStack.UNKNOWN_THREAD, "", ABSENT, ABSENT, 0);

    /** The event prefix of a line that reports on the recording itself, such as lost samples. */
    static final String METADATA_PREFIX = "PERF_RECORD_";
}
