package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import org.jspecify.annotations.Nullable;

/** Identifies a row across runs: a method, over all its lines and locks, since a patch may change both. */
public record SiteKey(@Nullable Frame method, String lockName) {
    static final SiteKey UNKNOWN = new SiteKey(null, "");

    static SiteKey ofMethod(Frame method) {
        return new SiteKey(method, "");
    }

    /** For waits without a call site. */
    static SiteKey ofLock(Lock lock) {
        return new SiteKey(null, lock.name());
    }

    /** The method with its package, or null. */
    public @Nullable String fullName() {
        return method == null ? null : method.method();
    }

    /** The method without its package, or the lock's name. Empty if neither is known. */
    public String name() {
        return method == null ? lockName : method.shortMethod();
    }
}
