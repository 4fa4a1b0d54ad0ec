package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.model.Lock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lock instances of one process. */
public final class LockInstanceTable {
    /** Enough for any striped lock. A role's further instances are pooled. */
    public static final int MAX_INSTANCES_PER_ROLE = 256;

    /** Bounds the memory for short-lived locks. */
    private static final int MAX_POOLED_IDENTITIES = 100_000;

    private final List<LockInstance> instances = new ArrayList<>();
    private final Map<LockRole, Map<Integer, LockInstance>> instancesByRole = new HashMap<>();
    private final Set<LockInstance> overflowInstances = new LinkedHashSet<>();

    private final Map<IdentityKey, LockInstance> instancesByIdentity = new HashMap<>();

    private record IdentityKey(boolean isMonitor, int identity) {}

    /** Returns the instance with this identity, or the role's pool if the role has too many instances. */
    LockInstance getOrCreate(LockRole role, int identity) {
        Map<Integer, LockInstance> byIdentity = instancesByRole.computeIfAbsent(role, _ -> new HashMap<>());
        boolean isTracked = byIdentity.size() < MAX_INSTANCES_PER_ROLE || byIdentity.containsKey(identity);
        LockInstance instance = byIdentity.computeIfAbsent(isTracked ? identity : 0, key -> {
            instances.add(new LockInstance(instances.size(), role, key));
            return instances.getLast();
        });
        if (instance.identity != identity) {
            overflowInstances.add(instance);
        }
        if (identity != 0 && (isTracked || instancesByIdentity.size() < MAX_POOLED_IDENTITIES)) {
            instancesByIdentity.putIfAbsent(
                    new IdentityKey(role.lock().kind() == Lock.Kind.MONITOR, identity), instance);
        }
        return instance;
    }

    /** Returns an instance, in any of its roles, or its pool. */
    @Nullable
    public LockInstance findByIdentity(boolean isMonitor, int identity) {
        return instancesByIdentity.get(new IdentityKey(isMonitor, identity));
    }

    @Nullable
    public LockInstance findByIdentity(int identity) {
        LockInstance lock = findByIdentity(false, identity);
        return lock == null ? findByIdentity(true, identity) : lock;
    }

    /** Returns the instances in the order of their ids. */
    public List<LockInstance> all() {
        return instances;
    }

    /** Returns the pools that have selected wait time and replace instances beyond the limit. */
    public List<LockInstance> getOverflowInstances() {
        return overflowInstances.stream().filter(pool -> pool.selectedNanos > 0).toList();
    }
}
