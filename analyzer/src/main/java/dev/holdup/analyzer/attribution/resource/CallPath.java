package dev.holdup.analyzer.attribution.resource;

import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A stack's frames outside the JDK, outermost first. Two paths through one method are ordered by their lines in it,
 * which tells whether a sample lies between the acquisition of a pooled object and its release.
 */
record CallPath(List<Frame> frames) {
    static CallPath of(Stack stack, StackResolver stacks) {
        return new CallPath(
                stack.frames().reversed().stream().filter(stacks::isSourceFrame).toList());
    }

    /**
     * Where two paths part.
     *
     * @param index the deepest frame of the same invocation, or -1
     * @param order negative if the other path is at an earlier line there, positive if at a later one
     */
    record Divergence(int index, int order) {}

    /** Either stack may be truncated at its outer end, so they are first aligned on a common frame. */
    Divergence findDivergence(CallPath other) {
        if (frames.isEmpty() || other.frames.isEmpty()) {
            return new Divergence(-1, 0);
        }
        int offset = other.indexOf(frames.getFirst());
        int start = offset >= 0 ? 0 : indexOf(other.frames.getFirst());
        int shift = offset >= 0 ? offset : -start;
        Divergence result = new Divergence(-1, 0);
        for (int i = start; i >= 0 && i < frames.size() && i + shift < other.frames.size() && result.order == 0; i++) {
            Frame theirs = other.frames.get(i + shift);
            if (!frames.get(i).method().equals(theirs.method())) {
                break;
            }
            result = new Divergence(
                    i, Integer.compare(theirs.line(), frames.get(i).line()));
        }
        return result;
    }

    private int indexOf(Frame frame) {
        return IntStream.range(0, frames.size())
                .filter(i -> frames.get(i).method().equals(frame.method()))
                .findFirst()
                .orElse(-1);
    }
}
