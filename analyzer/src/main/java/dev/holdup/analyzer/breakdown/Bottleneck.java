package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Measure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lock or a resource for which threads waited long enough to matter, with its cause.
 *
 * @param shareOfThreadTime NaN if unknown
 * @param waiter the call site with the most wait time
 * @param waiterAppFrame the application frame from which that call site is reached most
 * @param libraryEntry the outermost frame of the library that waits, if the call site is a library's
 * @param holders the main holder, then the main holder of what that one waited for, and so on to the root
 */
public record Bottleneck(
        LockRow row,
        double shareOfThreadTime,
        @Nullable Frame waiter,
        @Nullable Frame waiterAppFrame,
        @Nullable Frame libraryEntry,
        List<HolderRow> holders) {
    public double waitNanos() {
        return row.summary().get(Measure.WAIT_NANOS);
    }

    public @Nullable HolderRow rootHolder() {
        return holders.isEmpty() ? null : holders.getLast();
    }
}
