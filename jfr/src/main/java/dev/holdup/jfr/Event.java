package dev.holdup.jfr;

import org.jspecify.annotations.Nullable;

/** The current event of one type in an {@link EventScanner}. The object is reused, so a handler must not keep it. */
public final class Event extends Struct {
    private final ChunkHeader header;
    private final Field startTime;
    private final @Nullable Field duration;

    private long durationNanos;
    private long eventCount;
    private long totalDurationNanos;

    Event(ConstantPools constants, Type type) {
        super(constants, type);
        header = constants.chunk().header();
        startTime = type.getField("startTime");
        duration = type.findField("duration");
    }

    /** Returns the start in nanoseconds since the epoch, by the chunk's own clock. */
    public long getStartNanos() {
        return header.toEpochNanos(getLong(startTime));
    }

    /** Returns 0 for an instant event. */
    public long getDurationNanos() {
        return durationNanos;
    }

    public long getEndNanos() {
        return getStartNanos() + durationNanos;
    }

    /** Replaces this event by the one at the cursor. */
    void decodeNext(Cursor in) {
        decode(in, true);
        durationNanos = header.toNanos(getLongOrDefault(duration, 0));
        eventCount++;
        totalDurationNanos += durationNanos;
    }

    EventScanner.Total getTotal() {
        return new EventScanner.Total(type().name(), eventCount, totalDurationNanos);
    }
}
