package dev.holdup.analyzer.model;

import org.jspecify.annotations.Nullable;

/**
 * A named lock. Instances with the same role, such as one field of many objects, are one {@code Lock}.
 *
 * @param name such as {@code Journal.lock}
 * @param type such as {@code ReentrantLock}
 * @param resourceType null unless {@code kind} is {@code OTHER}
 */
public record Lock(
        String name, String type, Kind kind, @Nullable ResourceType resourceType) {
    public Lock(String name, String type, Kind kind) {
        this(name, type, kind, kind == Kind.OTHER ? ResourceType.SIGNAL : null);
    }

    /** {@code OTHER} is a resource, which is never summed with locks. At an {@code IDLE} one, threads wait for work. */
    public enum Kind {
        MONITOR,
        LOCK,
        SEMAPHORE,
        SPIN,
        CAS,
        OTHER,
        IDLE
    }

    public boolean isContention() {
        return kind != Kind.OTHER && kind != Kind.IDLE;
    }

    public boolean isIdle() {
        return kind == Kind.IDLE;
    }

    public Lock toIdle() {
        return new Lock(name, type, Kind.IDLE);
    }

    public Lock toResource(ResourceType newType) {
        return new Lock(name, type, Kind.OTHER, newType);
    }
}
