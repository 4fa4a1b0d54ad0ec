package dev.holdup.analyzer.reader.event;

/** {@code count} identical samples, evenly spaced from time {@code first} to time {@code last}. */
public record SampleRun(long first, long last, long count) {
    public long getTime(long index) {
        return first + getSpacing() * index;
    }

    /** Returns the number of samples that were taken before {@code time}. */
    public long countBefore(long time) {
        if (time <= first) {
            return 0;
        }
        long spacing = getSpacing();
        return spacing <= 0 || time > last ? count : Math.min(count, (time - 1 - first) / spacing + 1);
    }

    /** Returns the samples that were taken in {@code interval}. */
    public SampleRun clip(Interval interval) {
        long firstIndex = countBefore(interval.start());
        long endIndex = Math.max(firstIndex, countBefore(interval.end()));
        return new SampleRun(getTime(firstIndex), getTime(endIndex - 1), endIndex - firstIndex);
    }

    private long getSpacing() {
        return count <= 1 ? 0 : (last - first) / (count - 1);
    }
}
