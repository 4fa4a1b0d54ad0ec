package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.MethodNames;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.StackTable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Removes the parts of frames that differ between builds, and interns the result for all runs. It is thread-safe. */
final class StackNormalizer {
    private final Map<String, Frame> framesByMethod = new ConcurrentHashMap<>();
    private final StackTable table = new StackTable();

    /** Returns {@code frame} without its line or lambda number. */
    Frame normalize(Frame frame) {
        return framesByMethod.computeIfAbsent(
                frame.method(),
                method -> new Frame(MethodNames.stripLambdaNumber(method), Frame.NO_LINE, frame.kind()));
    }

    Stack normalize(Stack stack) {
        return table.internStack(stack.frames().stream().map(this::normalize).toList(), stack.callSiteIndex());
    }
}
