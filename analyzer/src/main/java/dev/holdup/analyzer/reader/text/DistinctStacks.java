package dev.holdup.analyzer.reader.text;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.reader.WeightedStack;
import java.util.ArrayList;
import java.util.List;

/** Groups the samples of one input by stack, so that memory grows with the distinct stacks and not with the file. */
final class DistinctStacks {
    static final int MAX_DEPTH = 100_000;

    /** A stack whose hash is taken has the next free key. Unlike a HashMap, this hashes a new stack only once. */
    private final IntObjectHashMap<WeightedStack> stacksByHash = new IntObjectHashMap<>();

    private final List<WeightedStack> stacks = new ArrayList<>();

    /** Rejects the current line of {@code lines} if it has extended {@code frames} beyond {@link #MAX_DEPTH}. */
    static void checkDepth(List<Frame> frames, LineReader lines) {
        if (frames.size() > MAX_DEPTH) {
            throw lines.createError("the stack exceeds the limit of 100,000 frames.");
        }
    }

    /** Returns the stack with {@code frames}, which are innermost first. The caller may reuse the list. */
    WeightedStack getOrAdd(List<Frame> frames) {
        for (int key = frames.hashCode(); ; key++) {
            WeightedStack stack = stacksByHash.get(key);
            if (stack == null) {
                stack = new WeightedStack(frames);
                stacksByHash.put(key, stack);
                stacks.add(stack);
                return stack;
            }
            if (stack.frames().equals(frames)) {
                return stack;
            }
        }
    }

    /** In order of first occurrence. */
    List<WeightedStack> toList() {
        return stacks;
    }
}
