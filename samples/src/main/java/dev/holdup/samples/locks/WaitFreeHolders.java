package dev.holdup.samples.locks;

/**
 * A reader increments the count, which cannot fail, and undoes the increment if a writer holds the lock.
 *
 * <p>If that writer releases between the two steps, the next writer finds a nonzero count and parks although the lock
 * is free. So a reader may report {@code HELD} only if the writer still holds the lock when it undoes its increment.
 * Otherwise it retries, and its own release wakes any writer that it blocked.
 */
class WaitFreeHolders extends WordHolders {
    WaitFreeHolders(Word word) {
        super(word);
    }

    @Override
    AcquireResult tryAcquireShared() {
        return word.getAndAdd(1) < WRITER ? AcquireResult.ACQUIRED : undoIncrement();
    }

    AcquireResult undoIncrement() {
        return word.getAndAdd(-1) >= WRITER ? AcquireResult.HELD : AcquireResult.UPDATE_IN_PROGRESS;
    }
}
