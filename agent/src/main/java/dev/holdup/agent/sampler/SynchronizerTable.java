package dev.holdup.agent.sampler;

import dev.holdup.probe.runtime.IdentityTable;
import java.lang.invoke.VarHandle;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tracked synchronizers. The sampler adds and removes them; hooks look them up. */
public final class SynchronizerTable {
    /** Holds beyond these are still blamed as they end. */
    private static final int MAX_STACKS_PER_TICK = 8;

    private static final Predicate<SynchronizerLock> HAS_UNCLAIMED_SAMPLES = SynchronizerLock::hasUnclaimedSamples;

    private final IdentityTable<SynchronizerLock> locks;

    /** One flag for each of the table's buckets. */
    private final boolean[] sampledLocks;

    private final SamplerContext context;
    private int stackPermitCount;

    SynchronizerTable(SamplerContext context, boolean[] sampledLocks) {
        locks = new IdentityTable<>(sampledLocks.length);
        this.sampledLocks = sampledLocks;
        this.context = context;
    }

    /** A hook calls it. Returns null unless the lock has samples that a holder can claim. */
    public @Nullable SynchronizerLock findWithUnclaimedSamples(Object synchronizer) {
        SynchronizerLock lock = locks.get(synchronizer);
        if (lock != null && lock.hasUnclaimedSamples()) {
            return lock;
        }
        if (!locks.anyInBucket(synchronizer, HAS_UNCLAIMED_SAMPLES)) {
            // The sampler adds a tick and then sets the flag, so a tick that this second test misses sets it
            // afterwards.
            setSampled(synchronizer, false);
            if (locks.anyInBucket(synchronizer, HAS_UNCLAIMED_SAMPLES)) {
                setSampled(synchronizer, true);
            }
        }
        return null;
    }

    /** Enables or disables the hooks of the synchronizer's holders. */
    void setSampled(Object synchronizer, boolean isSampled) {
        sampledLocks[System.identityHashCode(synchronizer) & (sampledLocks.length - 1)] = isSampled;
        VarHandle.fullFence();
    }

    SynchronizerLock getOrCreate(Object synchronizer) {
        SynchronizerLock lock = locks.get(synchronizer);
        if (lock == null) {
            lock = new SynchronizerLock(synchronizer, this, context);
            locks.add(synchronizer, lock);
        }
        return lock;
    }

    void startTick() {
        stackPermitCount = MAX_STACKS_PER_TICK;
    }

    boolean tryAcquireStackPermit() {
        return stackPermitCount-- > 0;
    }

    long getNanos() {
        return context.runtime().clock.getNanos();
    }

    void flush(boolean isChunkEnd) {
        locks.removeIf(lock -> !lock.isTracked());
        if (isChunkEnd) {
            locks.forEach(SynchronizerLock::flush);
        }
    }
}
