package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node of the caller tree. A root is a lock, its children are the call sites that waited for it, and so on outwards.
 * Samples identify only the type of a lock, so for them a root is a type, and the lock function precedes the call site.
 *
 * <p>Children are computed on demand, so listing the top of a large tree is cheap.
 */
final class CallerNode {
    private static final Comparator<CallerNode> HEAVIEST_FIRST = Comparator.<CallerNode>comparingDouble(
                    node -> -node.weight)
            .thenComparing(node -> node.frame == null ? "" : node.frame.shortLocation())
            .thenComparing((first, second) -> Ranking.FRAMES_BY_NAME.compare(first.frame, second.frame))
            .thenComparing(node -> node.lock, Ranking.LOCKS_BY_NAME);

    private final Lock lock;
    private final @Nullable Frame frame;
    private final List<StackSuffix> suffixes = new ArrayList<>();
    private double weight;

    /** The frames from {@code start} outwards, which belong to the node's descendants. */
    private record StackSuffix(List<Frame> frames, int start, double weight) {}

    private record Visit(CallerNode node, CallerRow row) {}

    private CallerNode(Lock lock, @Nullable Frame frame) {
        this.lock = lock;
        this.frame = frame;
    }

    /** Returns the root of each tree, heaviest first. */
    static List<CallerNode> createRoots(Profile profile, SampleSet samples, RankingBasis basis, Set<Lock> locks) {
        Map<Lock, CallerNode> roots = new HashMap<>();
        Function<Lock, CallerNode> root = lock -> roots.computeIfAbsent(lock, _ -> new CallerNode(lock, null));
        if (basis == RankingBasis.SAMPLES) {
            for (SampleAggregate row : samples.rows()) {
                Lock lock = SampleSet.getAwaitedLock(row);
                if (lock != null && lock.isContention()) {
                    String type = lock.type().isEmpty() ? lock.name() : lock.type();
                    root.apply(new Lock(type, type, lock.kind()))
                            .add(row.stack().frames(), findLockFunction(row.stack(), type), row.count());
                }
            }
        } else {
            for (WaitAggregate row : profile.waits()) {
                double weight = row.measures().getOrZero(basis.measure());
                if (locks.contains(row.lock()) && weight > 0) {
                    root.apply(row.lock()).add(row.stack().frames(), row.stack().callSiteIndex(), weight);
                }
            }
        }
        return roots.values().stream().sorted(HEAVIEST_FIRST).toList();
    }

    /** Lists the nodes of at least {@code minWeight}, without recursion because stacks can be very deep. */
    static List<CallerRow> flatten(List<CallerNode> roots, double minWeight) {
        List<CallerRow> rows = new ArrayList<>();
        Deque<Visit> pending = new ArrayDeque<>();
        pushSiblings(pending, roots, minWeight, 0, Double.POSITIVE_INFINITY);
        while (!pending.isEmpty()) {
            Visit visit = pending.pop();
            rows.add(visit.row);
            pushSiblings(pending, visit.node.computeCallers(), minWeight, visit.row.depth() + 1, visit.node.weight);
        }
        return rows;
    }

    private static void pushSiblings(
            Deque<Visit> pending, List<CallerNode> siblings, double minWeight, int depth, double calleeWeight) {
        boolean isLast = true;
        for (CallerNode node : siblings.reversed()) {
            if (node.weight >= minWeight) {
                boolean isOnly = siblings.size() == 1 && node.weight >= calleeWeight;
                pending.push(new Visit(node, new CallerRow(depth, node.lock, node.frame, node.weight, isOnly, isLast)));
                isLast = false;
            }
        }
    }

    /** Returns the index of the function that the call site called, or that of the call site if it is {@code type}. */
    private static int findLockFunction(Stack stack, String type) {
        for (int i = stack.callSiteIndex() - 1; i >= 0; i--) {
            Frame frame = stack.frames().get(i);
            if (frame.kind() != Frame.Kind.UNRESOLVED) {
                return frame.method().equals(type) ? stack.callSiteIndex() : i;
            }
        }
        return stack.callSiteIndex();
    }

    private void add(List<Frame> frames, int start, double stackWeight) {
        weight += stackWeight;
        suffixes.add(new StackSuffix(frames, start, stackWeight));
    }

    /** Skips frames without a symbol. */
    private List<CallerNode> computeCallers() {
        Map<Frame, CallerNode> callers = new HashMap<>();
        for (StackSuffix suffix : suffixes) {
            int index = suffix.start;
            while (index < suffix.frames.size() && suffix.frames.get(index).kind() == Frame.Kind.UNRESOLVED) {
                index++;
            }
            if (index < suffix.frames.size()) {
                callers.computeIfAbsent(suffix.frames.get(index), caller -> new CallerNode(lock, caller))
                        .add(suffix.frames, index + 1, suffix.weight);
            }
        }
        return callers.values().stream().sorted(HEAVIEST_FIRST).toList();
    }
}
