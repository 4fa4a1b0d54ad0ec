package dev.holdup.analyzer.reader.event;

/** The times from {@code start}, inclusive, to {@code end}, exclusive. */
public record Interval(long start, long end) {
    public static final Interval ALL = new Interval(Long.MIN_VALUE, Long.MAX_VALUE);

    /** Contains no time, and is the identity element of {@link #span}. */
    public static final Interval EMPTY = new Interval(Long.MAX_VALUE, Long.MIN_VALUE);

    public long length() {
        return start < end ? end - start : 0;
    }

    public boolean contains(long time) {
        return time >= start && time < end;
    }

    public boolean overlaps(Interval other) {
        return start < other.end && other.start < end;
    }

    /** Whether an event ends inside this interval or overlaps it. The event may have a duration of 0. */
    public boolean touches(long eventStart, long eventEnd) {
        return eventEnd >= start && eventStart < end;
    }

    /** Returns the fraction, from 0 to 1, of an event's duration that is inside this interval. */
    public double getOverlapFraction(long eventStart, long eventEnd) {
        if (eventStart >= start && eventEnd < end) {
            return 1;
        }
        long overlapStart = Math.max(eventStart, start);
        long overlapEnd = Math.min(eventEnd, end);
        return overlapStart < overlapEnd ? (double) (overlapEnd - overlapStart) / (eventEnd - eventStart) : 0;
    }

    public Interval intersect(Interval other) {
        return new Interval(Math.max(start, other.start), Math.min(end, other.end));
    }

    /** Returns the smallest interval that contains both. */
    public Interval span(Interval other) {
        return new Interval(Math.min(start, other.start), Math.max(end, other.end));
    }
}
