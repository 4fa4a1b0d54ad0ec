package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.blame.BlameAccount.Holder;
import dev.holdup.analyzer.attribution.join.SampleJoin;
import dev.holdup.analyzer.attribution.join.SampleJoin.HolderSample;
import dev.holdup.analyzer.attribution.join.SampleJoin.MatchTotals;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import java.util.Map;

/** Estimates the holders of a lock without observed holds: by its previous owners' samples, else by their names. */
public final class PreviousOwnerEvidence implements HolderEvidence {
    private final SampleJoin.Result joined;
    private final HolderAnalyzer analyzer;
    private double sampleCount;

    public PreviousOwnerEvidence(SampleJoin.Result joined, HolderAnalyzer analyzer) {
        this.joined = joined;
        this.analyzer = analyzer;
    }

    /** Returns the number of samples that were charged. */
    public double sampleCount() {
        return sampleCount;
    }

    @Override
    public void charge(BlameAccounts accounts) {
        for (BlameAccount account : accounts.all()) {
            if (account.total.selectedNanos > 0 && !account.hasObservedHolds() && account.occupancy == null) {
                double lockSampleCount = 0;
                for (LockInstance instance : account.instances) {
                    for (Map.Entry<HolderSample, MatchTotals> match : joined.previousOwnerMatches()
                            .getOrDefault(instance, Map.of())
                            .entrySet()) {
                        lockSampleCount += chargeSamples(account, instance, match.getKey(), match.getValue());
                    }
                }
                sampleCount += lockSampleCount;
                if (analyzer.clock() == Clock.CPU || !BlameAccount.canScaleUp(lockSampleCount)) {
                    chargeRemainderByName(account);
                }
            }
        }
    }

    /** Returns the number of samples that were charged. With code sites, a sample must be in a synchronized block. */
    private double chargeSamples(BlameAccount account, LockInstance instance, HolderSample sample, MatchTotals totals) {
        Stack stack = analyzer.locateCallSite(sample.row().stack);
        int index = analyzer.findHoldingFrame(stack, account);
        if (index < 0 && !analyzer.hasCodeSites()) {
            index = stack.callSiteIndex();
        }
        double interval = analyzer.sampleIntervalNanos();
        if (index < 0
                || index >= stack.frames().size()
                || Double.isNaN(interval)
                || account.lock.equals(analyzer.findAwaitedLock(sample))) {
            return 0;
        }
        account.charge(
                new Holder(instance.identity, analyzer.getHolderStack(stack, index), sample.row().threadName),
                totals.weight * interval * account.getSelectedFraction(instance.identity),
                totals.sampleCount * interval,
                totals.observationCount,
                Map.of(analyzer.getActivity(sample, account.lock), 1.0));
        return totals.observationCount;
    }

    private static void chargeRemainderByName(BlameAccount account) {
        double fraction = account.getUnchargedNanos() / account.total.selectedNanos;
        for (LockInstance instance : account.instances) {
            instance.nanosByPreviousOwner.forEach((owner, nanos) ->
                    account.chargeWithoutCallSite(new Holder(instance.identity, Stack.EMPTY, owner), fraction * nanos));
        }
        // Less than a nanosecond is a rounding error.
        account.chargeWithoutCallSite(Holder.UNKNOWN, Math.floor(account.getUnchargedNanos()));
    }
}
