package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.naming.LockNames;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@link BlameAccount} of each lock of a process that has wait time and can have a holder. */
public final class BlameAccounts {
    private final LockNames names;
    private final Map<Lock, BlameAccount> accounts = new LinkedHashMap<>();

    public BlameAccounts(LockNames names, List<LockInstance> instances, List<WaitRow> waits) {
        this.names = names;
        for (LockInstance instance : instances) {
            Lock lock = names.getLock(instance);
            if (instance.waitNanos > 0 && !lock.isIdle() && lock.kind() != Lock.Kind.CAS) {
                accounts.computeIfAbsent(lock, BlameAccount::new).addInstance(instance);
            }
        }
        for (WaitRow row : waits) {
            BlameAccount account = find(names.getLock(row.instance));
            Frame callSite = row.source.stack().callSite();
            if (account != null && callSite != null) {
                account.waitingMethods.add(callSite.method());
            }
        }
    }

    /** Adds wait time that was estimated from samples, and so belongs to no instance. */
    public void addEstimatedWait(Lock lock, double nanos, double selectedNanos) {
        accounts.computeIfAbsent(lock, BlameAccount::new).total.add(nanos, selectedNanos);
    }

    /** Adds each lock's blame and occupancy, after all evidence is charged. */
    public void addTo(ProfileBuilder profile) {
        for (BlameAccount account : accounts.values()) {
            account.toBlameRows().forEach(profile::add);
            if (account.occupancy != null) {
                profile.add(account.lock, account.occupancy);
            }
        }
    }

    Collection<BlameAccount> all() {
        return accounts.values();
    }

    @Nullable
    public BlameAccount find(Lock lock) {
        return accounts.get(lock);
    }

    /**
     * Returns the account for the holds of an instance. A pooled instance that is released where no thread waited is
     * named after that call site, so its holds go to the pool of the same type that has the most wait time.
     */
    @Nullable
    BlameAccount findForHold(LockInstance instance) {
        Lock lock = names.getLock(instance);
        if (accounts.containsKey(lock) || instance.role.nameSource() == LockRole.NameSource.FIELD) {
            return accounts.get(lock);
        }
        return accounts.values().stream()
                .filter(account -> account.lock.kind() == lock.kind()
                        && account.lock.type().equals(lock.type())
                        && account.getPooledNanos() > 0)
                .max(Comparator.comparingDouble(BlameAccount::getPooledNanos))
                .orElse(null);
    }
}
