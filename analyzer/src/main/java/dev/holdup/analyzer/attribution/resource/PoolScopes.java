package dev.holdup.analyzer.attribution.resource;

import dev.holdup.analyzer.attribution.join.WaitBehavior;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Stack;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stretches of code in which a thread has an object of one pool, derived from the stacks that wait and release. */
final class PoolScopes {
    /** Bounds the comparisons for each distinct sample. The stacks with the most weight come first. */
    private static final int MAX_STACKS = 64;

    private final StackResolver stacks;
    private final List<Scope> scopes = new ArrayList<>();

    /** The part of the invocation at {@code index} of the release, or else of the acquisition, that lies between them. */
    private record Scope(
            @Nullable CallPath acquisition, @Nullable CallPath release, int index) {}

    PoolScopes(WaitBehavior behavior, StackResolver stacks, ApplicationPackages application) {
        this.stacks = stacks;
        List<CallPath> acquisitions = behavior.rows.stream()
                .sorted(Comparator.comparingDouble(row -> -row.score))
                .map(row -> row.source.stack())
                .distinct()
                .limit(MAX_STACKS)
                .map(stack -> CallPath.of(stack, stacks))
                .toList();
        Set<CallPath> unreleased = new LinkedHashSet<>(acquisitions);
        for (Stack stack : behavior.wakeupsByStack.keySet().stream()
                .sorted(Comparator.comparingDouble(key -> -behavior.wakeupsByStack.getOrDefault(key, 0.0)))
                .limit(MAX_STACKS)
                .toList()) {
            CallPath release = CallPath.of(stack, stacks);
            CallPath acquisition = acquisitions.stream()
                    .max(Comparator.comparingInt(
                            path -> release.findDivergence(path).index()))
                    .orElseThrow();
            CallPath.Divergence divergence = release.findDivergence(acquisition);
            if (divergence.order() < 0) {
                scopes.add(new Scope(acquisition, release, divergence.index()));
                unreleased.remove(acquisition);
            } else if (release.frames().stream().anyMatch(application::contains) || !application.isKnown()) {
                scopes.add(new Scope(null, release, findUserIndex(release, application)));
            }
        }
        // Object.notify records no stack, and a holder may never release.
        unreleased.forEach(path -> scopes.add(new Scope(path, null, findBorrowerIndex(path, application))));
    }

    /** Returns the frame that has the object in {@code sample}, or null if the sample is in no scope. */
    @Nullable
    Frame findHoldingFrame(Stack sample) {
        CallPath path = CallPath.of(sample, stacks);
        for (Scope scope : scopes) {
            CallPath anchor = scope.release != null ? scope.release : Objects.requireNonNull(scope.acquisition);
            CallPath.Divergence divergence = anchor.findDivergence(path);
            if (scope.index >= 0
                    && divergence.index() >= scope.index
                    && (scope.release == null || divergence.order() <= 0)
                    && (scope.acquisition == null || isAfter(scope.acquisition, path))) {
                CallPath known = Objects.requireNonNullElse(scope.acquisition, anchor);
                return known.frames()
                        .get(
                                known == anchor
                                        ? scope.index
                                        : known.findDivergence(anchor).index());
            }
        }
        return null;
    }

    /** A sample on the line of the acquisition is after it only if it has left the path to the pool. */
    private static boolean isAfter(CallPath acquisition, CallPath sample) {
        CallPath.Divergence divergence = acquisition.findDivergence(sample);
        return divergence.order() > 0
                || (divergence.order() == 0
                        && divergence.index() < acquisition.frames().size() - 1);
    }

    private static int findUserIndex(CallPath path, ApplicationPackages application) {
        int index = application.findNearestIndex(path.frames().reversed(), 0);
        return path.frames().size() - 1 - Math.max(0, index);
    }

    /** If the application's own method waits, that method is the pool's, and its caller receives the object. */
    private static int findBorrowerIndex(CallPath path, ApplicationPackages application) {
        int index = findUserIndex(path, application);
        return index == path.frames().size() - 1 && index > 0 ? index - 1 : index;
    }
}
