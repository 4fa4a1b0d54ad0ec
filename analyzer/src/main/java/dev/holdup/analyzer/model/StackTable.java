package dev.holdup.analyzer.model;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Interns the frames and stacks of one profile by value, so that stacks can compare by identity. It is thread-safe. */
public final class StackTable {
    private final Map<Frame, Frame> frames = new ConcurrentHashMap<>();
    private final Map<Key, Stack> stacks = new ConcurrentHashMap<>();

    private record Key(List<Frame> frames, int callSiteIndex) {}

    public Frame internFrame(String method, int line, Frame.Kind kind) {
        return frames.computeIfAbsent(new Frame(method, line, kind), frame -> frame);
    }

    /** Returns the one stack with these frames and this call site. A mutable list is copied. */
    public Stack internStack(List<Frame> innermostFirst, int callSiteIndex) {
        if (innermostFirst.isEmpty()) {
            return Stack.EMPTY;
        }
        return stacks.computeIfAbsent(
                new Key(List.copyOf(innermostFirst), callSiteIndex), key -> new Stack(key.frames, key.callSiteIndex));
    }
}
