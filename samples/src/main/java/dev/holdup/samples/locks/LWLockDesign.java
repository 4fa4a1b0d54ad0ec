package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.LockProbe.Kind;
import dev.holdup.samples.locks.LWLock.WakePolicy;

/** The variants of an {@link LWLock}. Each combines a {@link Holders} and a {@link WaitQueue} implementation. */
public enum LWLockDesign {
    /** One spinlock guards the counts and the queue. */
    SPINLOCK,
    /** Readers increment one word atomically; a spinlock guards only the queue. */
    WAIT_FREE,
    /** Readers compare-and-set that word, as in current PostgreSQL. */
    CAS,
    /** Readers increment one of several words. */
    PARTITIONED,
    /** A spinlock guards the counts, and the queue is lock-free. */
    LOCKLESS_QUEUE;

    /** The number of words that one lock allocates from a {@link PaddedMemory}. */
    public static final int WORDS_PER_LOCK = 2;

    public LWLock create(String name) {
        return create(name, WakePolicy.DEFAULT, new PaddedMemory(WORDS_PER_LOCK));
    }

    public LWLock create(String name, WakePolicy wakePolicy, PaddedMemory memory) {
        LockProbe probe = LockProbe.of(LWLock.class, name, Kind.LOCK);
        Guard guard = new Guard(name, probe, memory.allocateWord());
        return new LWLock(
                name, probe, createHolders(guard, memory.allocateWord()), createQueue(guard, probe), wakePolicy);
    }

    Holders createHolders(Guard guard, Word word) {
        return switch (this) {
            case SPINLOCK, LOCKLESS_QUEUE -> new GuardedHolders(guard, word);
            case WAIT_FREE -> new WaitFreeHolders(word);
            case CAS -> new CasHolders(word);
            case PARTITIONED -> new PartitionedHolders(word);
        };
    }

    WaitQueue createQueue(Guard guard, LockProbe probe) {
        return this == LOCKLESS_QUEUE ? new LocklessQueue(probe) : new GuardedQueue(guard);
    }
}
