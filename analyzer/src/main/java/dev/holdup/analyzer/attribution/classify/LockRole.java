package dev.holdup.analyzer.attribution.classify;

import dev.holdup.analyzer.model.Lock;

/** The name that one stack gives a lock. {@code LockNameResolver} chooses among the roles of an instance. */
public record LockRole(Lock lock, NameSource nameSource, String operation) {
    static final String POLLING_TYPE = "polling loop";

    public LockRole(Lock lock, NameSource nameSource) {
        this(lock, nameSource, "");
    }

    /** {@code newOperation} is the method that waits, for a role that {@code ResourceClassifier} has to decide on. */
    LockRole withOperation(String newOperation) {
        return new LockRole(lock, nameSource, newOperation);
    }

    public static boolean isPolling(Lock lock) {
        return lock.type().equals(POLLING_TYPE);
    }

    /** What a name is derived from. A higher rank is a better name. */
    public enum NameSource {
        CALL_SITE(0),
        CLASS(1),
        FIELD(2);

        public final int rank;

        NameSource(int rank) {
            this.rank = rank;
        }
    }
}
