package dev.holdup.samples.locks;

import dev.holdup.probe.LockProbe.Mode;

/** One word: the reader count, and above it a bit that a writer sets if the word is 0. All accesses are volatile. */
abstract class WordHolders implements Holders {
    static final long WRITER = 1L << 32;

    final Word word;

    WordHolders(Word word) {
        this.word = word;
    }

    abstract AcquireResult tryAcquireShared();

    @Override
    public AcquireResult tryAcquire(Mode mode) {
        if (mode == Mode.SHARED) {
            return tryAcquireShared();
        }
        return word.compareAndSet(0, WRITER) ? AcquireResult.ACQUIRED : AcquireResult.HELD;
    }

    @Override
    public void release(Mode mode) {
        word.getAndAdd(mode == Mode.SHARED ? -1 : -WRITER);
    }

    @Override
    public boolean isFree() {
        return word.getVolatile() == 0;
    }

    @Override
    public boolean hasWriter() {
        return word.getVolatile() >= WRITER;
    }
}
