package dev.holdup.analyzer.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call stack, innermost frame first, without the frames of Holdup's instrumentation.
 *
 * <p>Stacks are interned per profile, so they compare by identity.
 */
public final class Stack {
    public static final Stack EMPTY = new Stack(List.of(), 0);

    private final List<Frame> frames;
    private final int callSiteIndex;

    /** The frames before {@code callSiteIndex} implement the lock. If all do, it equals the frame count. */
    public Stack(List<Frame> frames, int callSiteIndex) {
        this.frames = List.copyOf(frames);
        this.callSiteIndex = callSiteIndex;
    }

    public List<Frame> frames() {
        return frames;
    }

    public int callSiteIndex() {
        return callSiteIndex;
    }

    /** The innermost frame outside the lock's implementation, or null if there is none. */
    public @Nullable Frame callSite() {
        return callSiteIndex < frames.size() ? frames.get(callSiteIndex) : null;
    }

    @Override
    public String toString() {
        return frames.toString();
    }
}
