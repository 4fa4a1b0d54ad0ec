package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lock, with the call sites that waited for it and those that held it, each worst first.
 *
 * @param instanceCount the number of distinct instances, or null if the input identifies none
 * @param hasMoreInstances whether {@code instanceCount} is a lower bound
 * @param hasCounters whether the lock maintains exact counters
 * @param occupancy null unless the agent's sampler observed the lock
 * @param samplingVariance the variance of each measure that is estimated from a sample of the waits
 */
public record LockRow(
        Lock lock,
        @Nullable Integer instanceCount,
        boolean hasMoreInstances,
        boolean hasCounters,
        WaitSummary summary,
        List<SiteRow> sites,
        List<HolderRow> holders,
        @Nullable LockOccupancy occupancy,
        Measures samplingVariance)
        implements SummaryRow {
    /** An estimate is imprecise if its 95% interval, of 1.96 standard errors, is wider than 25% each way. */
    private static final double MAX_RELATIVE_STANDARD_ERROR = 0.25 / 1.96;

    @Override
    public boolean isImprecise(Measure measure) {
        return Math.sqrt(samplingVariance.get(measure)) > MAX_RELATIVE_STANDARD_ERROR * summary.get(measure);
    }

    /** Returns the wait time during which no thread held the lock, or NaN if the lock was not sampled. */
    public double handoffNanos() {
        return occupancy == null
                ? Double.NaN
                : holders.stream()
                        .mapToDouble(holder -> holder.blameByState().getOrDefault(HolderState.HANDOFF, 0.0))
                        .sum();
    }

    /** The handoff share is a binomial proportion of the lock's samples. */
    public boolean isHandoffImprecise() {
        double share = handoffNanos() / blameNanos();
        return occupancy != null
                && Math.sqrt(share * (1 - share) / occupancy.sampleCount()) > MAX_RELATIVE_STANDARD_ERROR * share;
    }

    /** Whether a holder's blame is a binomial estimate from too few of the sampler's observations. */
    public boolean isImprecise(HolderRow holder) {
        double unblamedShare = 1 - holder.blameNanos() / blameNanos();
        return occupancy != null
                && holder.observations() > 0
                && Math.sqrt(unblamedShare / holder.observations()) > MAX_RELATIVE_STANDARD_ERROR;
    }

    /** Returns the fraction of the observed time for which the lock was held, or NaN. */
    public double utilization() {
        return occupancy == null ? Double.NaN : occupancy.utilization();
    }

    public double blameNanos() {
        return holders.stream().mapToDouble(HolderRow::blameNanos).sum();
    }

    /** The call site with more than half of the blame, if any. */
    public @Nullable Frame mainHolder() {
        return !holders.isEmpty() && holders.getFirst().blameNanos() > blameNanos() / 2
                ? holders.getFirst().callSite()
                : null;
    }
}
