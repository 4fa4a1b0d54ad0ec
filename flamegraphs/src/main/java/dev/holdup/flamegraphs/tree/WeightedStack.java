package dev.holdup.flamegraphs.tree;

import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Stack;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a profile, with its weight and markers in one type of graph.
 *
 * @param lockFrameCount the number of innermost frames that implement the lock; 0 if the thread was not waiting
 * @param hold where the lock was acquired, in the blame graph
 * @param leafLabel the marker that ends the stack
 * @param weight in the graph's {@link GraphType#unit()}
 * @param detail in its {@link GraphType#detailUnit()}, or NaN if unmeasured
 */
public record WeightedStack(
        Stack stack,
        int lockFrameCount,
        @Nullable HoldMarker hold,
        @Nullable NodeLabel leafLabel,
        String thread,
        @Nullable Lock lock,
        double weight,
        double detail) {

    /** A stack without a thread or a lock. */
    public static WeightedStack of(Stack stack, boolean waiting, double weight) {
        return new WeightedStack(stack, waiting ? countLockFrames(stack) : 0, null, null, "", null, weight, Double.NaN);
    }

    /** A stack without a call site keeps its frames, since nothing else identifies where it waited. */
    static int countLockFrames(Stack stack) {
        return stack.callSite() == null ? 0 : stack.callSiteIndex();
    }

    /** Whether every row measures its detail. */
    public static boolean allHaveDetail(List<WeightedStack> rows) {
        return rows.stream().noneMatch(row -> Double.isNaN(row.detail()));
    }

    /** A marker between the frame at {@code frameIndex} and its callee; at the frame count, above all frames. */
    public record HoldMarker(int frameIndex, NodeLabel label) {}
}
