package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.attribution.table.LockInstanceTable;
import dev.holdup.analyzer.model.LockOccupancy;
import dev.holdup.analyzer.reader.event.EventBatch.ContentionPeriod;
import dev.holdup.analyzer.reader.event.Interval;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Sums the sampler's totals for each lock instance. As evidence, it charges the handoff time, and tells each account how
 * much wait time was sampled, so that the part without an observed holder stays unknown.
 */
public final class ContentionTable implements HolderEvidence {
    private final Interval window;
    private final LockInstanceTable instances;
    private final Map<Key, Totals> totals = new LinkedHashMap<>();

    private record Key(boolean isMonitor, int identity) {}

    private record Totals(double sampledNanos, double handoffNanos, LockOccupancy occupancy) {
        Totals plus(Totals other) {
            return new Totals(
                    sampledNanos + other.sampledNanos,
                    handoffNanos + other.handoffNanos,
                    occupancy.plus(other.occupancy));
        }
    }

    public ContentionTable(Interval window, LockInstanceTable instances) {
        this.window = window;
        this.instances = instances;
    }

    public void add(ContentionPeriod period) {
        double fraction = window.getOverlapFraction(
                period.interval().start(), period.interval().end());
        if (fraction > 0) {
            LockOccupancy seen = period.occupancy();
            LockOccupancy occupancy = new LockOccupancy(
                    fraction * seen.sampleCount(), fraction * seen.heldNanos(), fraction * seen.freeNanos());
            totals.merge(
                    new Key(period.isMonitor(), period.identity()),
                    new Totals(fraction * period.sampledNanos(), fraction * period.handoffNanos(), occupancy),
                    Totals::plus);
        }
    }

    @Override
    public void charge(BlameAccounts accounts) {
        totals.forEach((key, sum) -> {
            LockInstance instance = instances.findByIdentity(key.isMonitor, key.identity);
            BlameAccount account = instance == null ? null : accounts.findForHold(instance);
            if (account != null) {
                int identity = account.toAwaitedIdentity(key.identity);
                double fraction = account.getSelectedFraction(identity);
                account.addSampledWait(fraction * sum.sampledNanos, sum.occupancy);
                account.chargeHandoff(identity, fraction * sum.handoffNanos);
            }
        });
    }
}
