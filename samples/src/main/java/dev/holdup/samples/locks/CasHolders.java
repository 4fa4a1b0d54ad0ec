package dev.holdup.samples.locks;

/** Readers increment the count by compare-and-set. It is always exact, but concurrent readers must retry. */
final class CasHolders extends WordHolders {
    CasHolders(Word word) {
        super(word);
    }

    @Override
    AcquireResult tryAcquireShared() {
        long observed = word.getVolatile();
        if (observed >= WRITER) {
            return AcquireResult.HELD;
        }
        return word.compareAndSet(observed, observed + 1) ? AcquireResult.ACQUIRED : AcquireResult.CAS_FAILED;
    }
}
