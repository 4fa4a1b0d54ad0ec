package dev.holdup.analyzer.options;

import java.util.List;
import java.util.regex.Pattern;

/**
 * How inputs are read.
 *
 * @param lockFrames the user's own lock wrappers, which count as lock machinery
 * @param lockNames names for the numbered locks of old {@code LWLOCK_STATS} output
 * @param totalsOnly a reader may save time by leaving out the timeline and how long single waits took
 */
public record ReadOptions(
        Filter filter,
        List<Pattern> lockFrames,
        List<LockName> lockNames,
        ClassificationOptions classification,
        boolean totalsOnly) {
    public static final ReadOptions DEFAULT = new ReadOptions(Filter.ALL, List.of(), List.of());

    public ReadOptions(Filter filter, List<Pattern> lockFrames, List<LockName> lockNames) {
        this(filter, lockFrames, lockNames, ClassificationOptions.DEFAULT, false);
    }

    public ReadOptions forTotalsOnly() {
        return new ReadOptions(filter, lockFrames, lockNames, classification, true);
    }

    public ReadOptions withFilter(Filter newFilter) {
        return new ReadOptions(newFilter, lockFrames, lockNames, classification, totalsOnly);
    }

    /** The locks numbered {@code first} to {@code last} are the instances of one lock. */
    public record LockName(int first, int last, String name) {}
}
