package dev.holdup.analyzer.attribution.stack;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import java.util.List;

/**
 * A recorded stack without Holdup's own frames.
 *
 * @param interned the remaining frames. Its call site is not located.
 * @param hook the kind of Holdup's code that was removed from the top
 */
public record ProgramStack(Stack interned, Hook hook) {
    public enum Hook {
        NONE,
        /** A hook or probe method that runs only during a wait. */
        WAIT,
        OTHER
    }

    public List<Frame> frames() {
        return interned.frames();
    }

    public boolean containsMethod(String method) {
        for (Frame frame : frames()) {
            if (frame.method().equals(method)) {
                return true;
            }
        }
        return false;
    }

    public boolean hasJavaFrame() {
        return findFirstJavaFrame() < frames().size();
    }

    /** Returns the frames from the innermost Java frame outwards. */
    public List<Frame> getJavaFrames() {
        return frames().subList(findFirstJavaFrame(), frames().size());
    }

    private int findFirstJavaFrame() {
        int index = 0;
        while (index < frames().size() && frames().get(index).kind() != Frame.Kind.JAVA) {
            index++;
        }
        return index;
    }
}
