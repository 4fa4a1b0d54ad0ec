package dev.holdup.flamegraphs.tree;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.SampleAggregate;
import org.jspecify.annotations.Nullable;

/** The label of a flame graph node: a method, or a marker in brackets that names a lock or a state. */
public record NodeLabel(String name, Role role) {
    public static final NodeLabel NO_STACK = new NodeLabel("[no stack]", Role.UNRESOLVED);
    static final NodeLabel NO_HOLDER = new NodeLabel("[holder unknown]", Role.UNRESOLVED);

    /** Determines the color. */
    public enum Role {
        JAVA,
        NATIVE,
        KERNEL,
        UNRESOLVED,
        LOCK,
        SPINNING,
        PARKED,
        HOLDING,
        STATE
    }

    /** A marker's name without its brackets. */
    public String text() {
        return name.substring(1, name.length() - 1);
    }

    static NodeLabel of(Frame frame) {
        Role role = switch (frame.kind()) {
            case JAVA -> Role.JAVA;
            case NATIVE -> Role.NATIVE;
            case KERNEL -> Role.KERNEL;
            case UNRESOLVED -> Role.UNRESOLVED;
        };
        return new NodeLabel(frame.method(), role);
    }

    static NodeLabel ofWait(@Nullable Lock lock) {
        return createMarker("waiting for ", lock, Role.LOCK);
    }

    static NodeLabel ofHold(Lock lock) {
        return createMarker("holding ", lock, Role.HOLDING);
    }

    /** Returns null for a working thread. */
    static @Nullable NodeLabel ofActivity(SampleAggregate.Activity activity, @Nullable Lock lock) {
        return switch (activity) {
            case WORKING -> null;
            case SPINNING -> createMarker("spinning on ", lock, Role.SPINNING);
            case PARKED -> createMarker("parked on ", lock, Role.PARKED);
        };
    }

    /** Returns null if the holder's state is unknown. */
    static @Nullable NodeLabel ofHolderState(Blame blame) {
        return switch (blame.state()) {
            case RUNNING -> new NodeLabel("[running]", Role.STATE);
            case RUNNABLE -> new NodeLabel("[runnable, no CPU]", Role.STATE);
            case UNMOUNTED -> new NodeLabel("[runnable, no carrier]", Role.STATE);
            case TERMINATED -> new NodeLabel("[terminated]", Role.STATE);
            case HANDOFF -> new NodeLabel("[handoff]", Role.STATE);
            case OFF_CPU -> new NodeLabel("[off CPU]", Role.STATE);
            case GC_PAUSE -> new NodeLabel("[collector pause]", Role.STATE);
            case WAITING -> ofWait(blame.waitingFor());
            case UNKNOWN -> null;
        };
    }

    private static NodeLabel createMarker(String prefix, @Nullable Lock lock, Role role) {
        return new NodeLabel("[" + prefix + (lock == null ? "a lock" : lock.name()) + "]", role);
    }
}
