package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The wait time that one call site caused by holding a lock.
 *
 * @param callSite null if the holder is unknown
 * @param transitiveBlameNanos the blame without the part during which it waited for another holder, plus the blame
 *     that waiting holders passed on to it
 * @param holdNanos NaN if unmeasured
 * @param observations the number of holds or samples behind the estimate
 * @param blameByState the blame by the holder's state, largest first
 * @param waitingFor the lock that the holder itself waited for most, if any
 * @param mostlyIn the callee with more than half of the sampled blame, if any
 * @param appFrame the deepest application frame with more than half of it, if any
 */
public record HolderRow(
        Lock lock,
        @Nullable Frame callSite,
        double blameNanos,
        double transitiveBlameNanos,
        double holdNanos,
        double observations,
        Map<HolderState, Double> blameByState,
        @Nullable Lock waitingFor,
        @Nullable Frame mostlyIn,
        @Nullable Frame appFrame) {

    /** Returns {@link #appFrame}, or null if that is the call site's own method. */
    public @Nullable Frame distinctAppFrame() {
        return appFrame == null || (callSite != null && callSite.method().equals(appFrame.method())) ? null : appFrame;
    }

    /** Returns the blame incurred in {@code state}, or NaN if the holder's state was never observed. */
    public double getBlameNanos(HolderState state) {
        boolean observed = blameByState.keySet().stream()
                .anyMatch(key -> key != HolderState.UNKNOWN && key != HolderState.HANDOFF);
        return observed ? blameByState.getOrDefault(state, 0.0) : Double.NaN;
    }
}
