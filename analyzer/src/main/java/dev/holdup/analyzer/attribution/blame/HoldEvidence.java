package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.blame.BlameAccount.Holder;
import dev.holdup.analyzer.attribution.blame.BlameAccount.HolderActivity;
import dev.holdup.analyzer.attribution.join.SampleJoin;
import dev.holdup.analyzer.attribution.join.SampleJoin.HolderSample;
import dev.holdup.analyzer.attribution.join.SampleJoin.MatchTotals;
import dev.holdup.analyzer.attribution.table.HoldRow;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.attribution.table.LockInstanceTable;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.HoldSeries.Observation;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Charges each observed hold with the wait time during it, split by what the holder was doing. */
public record HoldEvidence(
        Collection<HoldRow> holds, LockInstanceTable instances, SampleJoin.Result joined, HolderAnalyzer analyzer)
        implements HolderEvidence {
    @Override
    public void charge(BlameAccounts accounts) {
        Map<BlameAccount, Double> unobservedNanos = new LinkedHashMap<>();
        for (HoldRow row : holds) {
            BlameAccount account = accounts.findForHold(row.instance);
            if (account == null) {
                continue;
            }
            int identity = account.toAwaitedIdentity(row.instance.identity);
            double nanos = row.blameNanos * account.getSelectedFraction(identity);
            if (row.eventCount == 0) {
                unobservedNanos.merge(account, nanos, Double::sum);
            } else {
                account.lastHoldEnd = Math.max(account.lastHoldEnd, row.lastEnd);
                Holder holder = new Holder(identity, row.stack, row.threadName);
                account.charge(holder, nanos, row.heldNanos, (double) row.eventCount, getActivities(row, account.lock));
            }
        }
        // Where no hold was observed, a later source explains all of the wait time.
        unobservedNanos.forEach((account, nanos) ->
                account.chargeWithoutCallSite(Holder.UNKNOWN, account.hasObservedHolds() ? nanos : 0));
    }

    /** The agent's own observations take precedence. The profiler's samples supply the stack or state that they lack. */
    private Map<HolderActivity, Double> getActivities(HoldRow row, Lock lock) {
        Map<HolderActivity, Double> sampled = getSampledActivities(row, lock);
        if (row.blameByObservation.keySet().stream().allMatch(Observation.NONE::equals)) {
            return sampled;
        }
        Map<HolderActivity, Double> defaults =
                sampled.isEmpty() ? Map.of(new HolderActivity(row.stack, HolderState.UNKNOWN, null), 1.0) : sampled;
        double totalWeight =
                defaults.values().stream().mapToDouble(Double::doubleValue).sum();
        Map<HolderActivity, Double> activities = new LinkedHashMap<>();
        row.blameByObservation.forEach((observation, nanos) -> {
            if (observation.stack() != Stack.EMPTY && observation.state() != HolderState.UNKNOWN) {
                activities.merge(
                        toActivity(observation, defaults.keySet().iterator().next()), nanos, Double::sum);
            } else {
                defaults.forEach((sample, weight) ->
                        activities.merge(toActivity(observation, sample), nanos * weight / totalWeight, Double::sum));
            }
        });
        return activities;
    }

    private HolderActivity toActivity(Observation observation, HolderActivity defaults) {
        Stack stack =
                observation.stack() == Stack.EMPTY ? defaults.stack() : analyzer.locateCallSite(observation.stack());
        if (observation.state() == HolderState.UNKNOWN) {
            return new HolderActivity(stack, defaults.state(), defaults.waitingFor());
        }
        LockInstance blocker = observation.state() == HolderState.WAITING
                ? instances.findByIdentity(observation.blockerIdentity())
                : null;
        return new HolderActivity(
                stack,
                observation.state(),
                blocker == null ? null : analyzer.names().getLock(blocker));
    }

    private Map<HolderActivity, Double> getSampledActivities(HoldRow row, Lock lock) {
        Map<HolderActivity, Double> activities = new LinkedHashMap<>();
        double sampledWeight = 0;
        for (Map.Entry<HolderSample, MatchTotals> match :
                joined.holdMatches().getOrDefault(row, Map.of()).entrySet()) {
            // A hold's bounds are approximate, so it may contain the acquisition and the release, which are not work.
            if (!match.getKey().row().stack.containsMethod(row.releaseMethod)
                    && !lock.equals(analyzer.findAwaitedLock(match.getKey()))) {
                activities.merge(analyzer.getActivity(match.getKey(), lock), match.getValue().weight, Double::sum);
                sampledWeight += match.getValue().weight;
            }
        }
        // CPU samples say nothing about the time that the holder spent off the CPU.
        double unsampledWeight = row.blameNanos / analyzer.sampleIntervalNanos() - sampledWeight;
        if (analyzer.clock() == Clock.CPU && sampledWeight > 0 && unsampledWeight > 0) {
            activities.put(new HolderActivity(row.stack, HolderState.UNKNOWN, null), unsampledWeight);
        }
        return activities;
    }
}
