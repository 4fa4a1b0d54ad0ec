package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe.Mode;
import java.util.stream.Stream;

/**
 * Like {@link WaitFreeHolders}, with the reader count striped over cache lines: readers rarely write the same line, and
 * a writer must read all of them.
 *
 * <p>A reader increments its count and then reads the writer's word; a writer claims that word and then reads the
 * counts. All accesses are volatile, so at least one observes the other. A claim is withdrawn without a wake-up if
 * there are readers, so a thread that observes a claim spins until it is resolved, and never parks.
 */
class PartitionedHolders implements Holders {
    private static final int PARTITION_COUNT = 16;
    private static final long NONE = 0;
    private static final long CLAIMED = 1;
    private static final long LOCKED = 2;

    private final Word writer;
    private final Word[] readers = Stream.generate(PaddedMemory::allocatePaddedWord)
            .limit(PARTITION_COUNT)
            .toArray(Word[]::new);

    PartitionedHolders(Word writer) {
        this.writer = writer;
    }

    @Override
    public AcquireResult tryAcquire(Mode mode) {
        if (mode == Mode.SHARED) {
            getOwnReaderCount().getAndAdd(1);
            return writer.getVolatile() == NONE ? AcquireResult.ACQUIRED : undoIncrement();
        }
        if (!writer.compareAndSet(NONE, CLAIMED)) {
            return getFailureResult();
        }
        boolean acquired = hasNoReaders();
        writer.setVolatile(acquired ? LOCKED : NONE);
        return acquired ? AcquireResult.ACQUIRED : AcquireResult.HELD;
    }

    AcquireResult undoIncrement() {
        getOwnReaderCount().getAndAdd(-1);
        return getFailureResult();
    }

    @Override
    public void release(Mode mode) {
        if (mode == Mode.SHARED) {
            getOwnReaderCount().getAndAdd(-1);
        } else {
            writer.setVolatile(NONE);
        }
    }

    /** The counts are not read atomically, but an observed reader will call this again when it releases. */
    @Override
    public boolean isFree() {
        return !hasWriter() && hasNoReaders();
    }

    @Override
    public boolean hasWriter() {
        return writer.getVolatile() == LOCKED;
    }

    private AcquireResult getFailureResult() {
        return hasWriter() ? AcquireResult.HELD : AcquireResult.UPDATE_IN_PROGRESS;
    }

    private boolean hasNoReaders() {
        for (Word count : readers) {
            if (count.getVolatile() != 0) {
                return false;
            }
        }
        return true;
    }

    private Word getOwnReaderCount() {
        return readers[(int) (Thread.currentThread().threadId() % PARTITION_COUNT)];
    }
}
