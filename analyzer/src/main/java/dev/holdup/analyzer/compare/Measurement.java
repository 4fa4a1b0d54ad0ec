package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Stack;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one {@link MetricSource} in one run: in total, by call site and by stack. */
record Measurement(
        double total, Map<SiteKey, SiteValue> sites, Map<SiteKey, SiteValue> otherWaits, Map<Stack, Double> stacks) {
    /**
     * The value at one site.
     *
     * @param value NaN if the site waited in a way that the source does not measure
     * @param size the site's importance, for ranking and for its weight in the correction
     * @param lock the lock that the site waited for most
     */
    record SiteValue(double value, double size, @Nullable Lock lock, double waitCount, boolean hasWaitTime) {
        static final SiteValue ABSENT = of(0);

        /** A value that is not a sum of waits. */
        static SiteValue of(double value) {
            return new SiteValue(value, value, null, 0, false);
        }

        SiteValue plus(SiteValue other) {
            return new SiteValue(
                    value + other.value,
                    size + other.size,
                    size >= other.size ? lock : other.lock,
                    waitCount + other.waitCount,
                    hasWaitTime || other.hasWaitTime);
        }

        /** The waits that were counted, but that {@code value} does not include. */
        double unmeasuredCount() {
            return Double.isNaN(value) || !hasWaitTime ? waitCount : 0;
        }
    }
}
