package dev.holdup.analyzer.attribution.naming;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.model.Lock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The final names of a process's locks, as {@link LockNameResolver} chose them. */
public final class LockNames {
    private final Map<NameKey, Lock> canonicalLocks = new HashMap<>();
    private final Map<LockRole, LockRole> representatives;
    private final List<Lock> locksByInstanceId;

    /** A field that holds objects of several classes is one lock, and so is a loop that both spins and retries. */
    private record NameKey(Lock.Kind kind, String name) {
        static NameKey of(Lock lock) {
            return new NameKey(lock.kind() == Lock.Kind.CAS ? Lock.Kind.SPIN : lock.kind(), lock.name());
        }
    }

    LockNames(List<Lock> locksByInstanceId, Map<LockRole, LockRole> representatives, Map<LockRole, Double> scores) {
        this.representatives = representatives;
        scores.entrySet().stream()
                .sorted(Map.Entry.<LockRole, Double>comparingByValue().reversed())
                .map(entry -> entry.getKey().lock())
                .forEachOrdered(lock -> canonicalLocks.putIfAbsent(NameKey.of(lock), lock));
        this.locksByInstanceId = new ArrayList<>(
                locksByInstanceId.stream().map(this::canonicalize).toList());
    }

    public List<Lock> locksByInstanceId() {
        return locksByInstanceId;
    }

    public Lock getLock(LockInstance instance) {
        return locksByInstanceId.get(instance.id);
    }

    /** Replaces an instance's lock by one of another category. */
    public void setLock(LockInstance instance, Lock lock) {
        Lock previous = locksByInstanceId.set(instance.id, lock);
        if (previous.isContention() && !lock.isContention()) {
            // A sample outside every recorded wait finds its lock by name.
            canonicalLocks.put(NameKey.of(previous), lock);
        }
    }

    public Lock getLock(LockRole role) {
        return canonicalize(representatives.getOrDefault(role, role).lock());
    }

    /** Returns the lock with the same name and with the type that has the most wait time. */
    public Lock canonicalize(Lock lock) {
        return canonicalLocks.getOrDefault(NameKey.of(lock), lock);
    }
}
