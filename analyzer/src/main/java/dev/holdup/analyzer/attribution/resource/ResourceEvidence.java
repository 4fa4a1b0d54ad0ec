package dev.holdup.analyzer.attribution.resource;

import static dev.holdup.analyzer.attribution.stack.JavaNames.getQualifier;
import static dev.holdup.analyzer.attribution.stack.JavaNames.getTopLevelClass;

import dev.holdup.analyzer.attribution.blame.BlameAccount;
import dev.holdup.analyzer.attribution.blame.BlameAccount.Holder;
import dev.holdup.analyzer.attribution.blame.BlameAccount.HolderActivity;
import dev.holdup.analyzer.attribution.blame.BlameAccounts;
import dev.holdup.analyzer.attribution.blame.HolderAnalyzer;
import dev.holdup.analyzer.attribution.blame.HolderEvidence;
import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.classify.LockRoleResolver;
import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.join.SampleJoin.HolderSample;
import dev.holdup.analyzer.attribution.join.WaitBehavior;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.ResourceType;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Charges the wait time for each resource to what its holders were doing meanwhile: the borrowers of a pool, the
 * consumer of a full queue, the thread that completes a future, or the one that loads a class.
 */
public final class ResourceEvidence implements HolderEvidence {
    /** A consumer that no wakeup identifies must have been seen for this share of the wait time. */
    private static final double MIN_CONSUMER_OVERLAP = 0.3;

    private final List<ResourceClassifier.Resource> resources;
    private final HolderAnalyzer analyzer;
    private final WaitClassifier classifier;
    private final StackResolver stacks;
    private final ApplicationPackages application;

    private record Charge(Holder holder, HolderActivity activity, double nanos, double observationCount) {}

    public ResourceEvidence(
            List<ResourceClassifier.Resource> resources,
            HolderAnalyzer analyzer,
            WaitClassifier classifier,
            StackResolver stacks,
            ApplicationPackages application) {
        this.resources = resources;
        this.analyzer = analyzer;
        this.stacks = stacks;
        this.classifier = classifier;
        this.application = application;
    }

    @Override
    public void charge(BlameAccounts accounts) {
        for (ResourceClassifier.Resource resource : resources) {
            BlameAccount account = accounts.find(resource.lock());
            if (account == null || account.getUnchargedNanos() < account.total.selectedNanos) {
                continue;
            }
            List<Charge> charges = findCharges(resource.lock(), resource.behavior());
            // Holders that overlap in time divide the waiting. Time in which none was observed stays unknown.
            double observedNanos = charges.stream().mapToDouble(Charge::nanos).sum();
            double scale = account.total.selectedNanos / Math.max(observedNanos, account.total.nanos);
            charges.forEach(charge -> account.charge(
                    charge.holder,
                    scale * charge.nanos,
                    Double.NaN,
                    charge.observationCount,
                    Map.of(charge.activity, 1.0)));
        }
    }

    private List<Charge> findCharges(Lock lock, WaitBehavior behavior) {
        ResourceType type = Objects.requireNonNull(lock.resourceType());
        boolean isDirect = type == ResourceType.FUTURE || type == ResourceType.SIGNAL;
        // A wakeup that was passed on has the same cause as those that were not.
        double relayFactor = behavior.wokenNanos / Math.max(1, behavior.wokenNanos - behavior.relayedNanos);
        ToDoubleFunction<WaitBehavior.Overlap> weight =
                overlap -> isDirect ? relayFactor * overlap.wokenWaiters : overlap.allWaiters;
        PoolScopes scopes = type == ResourceType.POOL ? new PoolScopes(behavior, stacks, application) : null;
        Set<String> consumers = LockRole.isPolling(lock) ? findConsumers(behavior) : Set.of();
        Set<Frame> waitingSites = new HashSet<>();
        behavior.getStacks().forEach(stack -> waitingSites.add(stack.callSite()));
        List<Charge> charges = new ArrayList<>();
        behavior.samples.forEach((sample, overlap) -> {
            HolderActivity activity = analyzer.getActivity(sample, lock);
            Stack stack = activity.stack();
            WaitRow wait = sample.enclosingWait();
            // Short waits have no event, so they are recognized by their stacks.
            boolean isWaiting = (wait != null && behavior.rows.contains(wait))
                    || (type != ResourceType.CLASS && isParkedAt(stack, waitingSites));
            Frame scope = scopes == null || isWaiting ? null : scopes.findHoldingFrame(stack);
            boolean holds = switch (type) {
                case POOL -> scope != null;
                case QUEUE -> (overlap.isWaker && !overlap.isWaiter) || consumers.contains(sample.row().threadName);
                case CLASS -> stack.frames().stream().anyMatch(LockRoleResolver::isClassSetupFrame);
                // A waker that sleeps outside the application only relays an external event.
                case FUTURE, SIGNAL ->
                    !sample.row().isSleeping || application.findNearest(stack) != null || !application.isKnown();
            };
            double nanos = weight.applyAsDouble(overlap) * analyzer.sampleIntervalNanos();
            if (holds && !isWaiting && nanos > 0 && !isIdle(sample)) {
                charges.add(new Charge(
                        toHolder(stack, scope, type, sample.row().threadName),
                        activity,
                        nanos,
                        overlap.observationCount));
            }
        });
        behavior.virtualReleases.forEach((stack, overlap) -> {
            if (type == ResourceType.POOL || isDirect) {
                Holder holder = toHolder(stack, null, type, "");
                charges.add(new Charge(
                        holder,
                        new HolderActivity(holder.stack(), HolderState.UNKNOWN, null),
                        weight.applyAsDouble(overlap),
                        overlap.observationCount));
            }
        });
        return charges;
    }

    private static boolean isParkedAt(Stack stack, Set<Frame> waitingSites) {
        return waitingSites.contains(stack.callSite())
                && stack.frames().stream()
                        .limit(stack.callSiteIndex())
                        .anyMatch(frame -> frame.method().contains(".LockSupport.park")
                                || frame.method().startsWith("java.lang.Object.wait"));
    }

    private boolean isIdle(HolderSample sample) {
        WaitRow wait = sample.enclosingWait();
        return !classifier.runsProgram(sample.row().stack)
                || (wait != null && analyzer.names().getLock(wait.instance).isIdle());
    }

    /**
     * Nothing wakes a producer that polls. Its consumer is a thread that never waits there, and that runs the queue's own
     * package, or class in the application. Of such threads, those count that call the application from there, if any do.
     */
    private Set<String> findConsumers(WaitBehavior behavior) {
        Frame site = behavior.getMainStack().callSite();
        if (site == null) {
            return Set.of();
        }
        String owner = application.contains(site)
                ? getTopLevelClass(getQualifier(site.method()))
                : getQualifier(getQualifier(site.method()));
        Map<String, Double> nanosInQueue = new HashMap<>();
        Map<String, Double> nanosInApplication = new HashMap<>();
        behavior.samples.forEach((sample, overlap) -> {
            List<Frame> frames = sample.row().stack.frames();
            int ownerIndex = IntStream.range(0, frames.size())
                    .filter(i -> frames.get(i).method().startsWith(owner))
                    .max()
                    .orElse(-1);
            if (!overlap.isWaiter && ownerIndex >= 0 && !isIdle(sample)) {
                double nanos = overlap.allWaiters * analyzer.sampleIntervalNanos();
                nanosInQueue.merge(sample.row().threadName, nanos, Double::sum);
                if (application.findNearestIndex(frames.subList(0, ownerIndex + 1), 0) >= 0) {
                    nanosInApplication.merge(sample.row().threadName, nanos, Double::sum);
                }
            }
        });
        for (Map<String, Double> candidates : List.of(nanosInApplication, nanosInQueue)) {
            candidates.values().removeIf(nanos -> !(nanos >= MIN_CONSUMER_OVERLAP * behavior.nanos));
            if (!candidates.isEmpty()) {
                // Several candidates are a guess, unless a library calls the application in each of them.
                boolean isCallback = candidates == nanosInApplication && !application.contains(site);
                return isCallback || candidates.size() == 1 ? candidates.keySet() : Set.of();
            }
        }
        return Set.of();
    }

    /** The holder is the method that has the pooled object, if it is the application's, or else its innermost callback. */
    private Holder toHolder(Stack stack, @Nullable Frame scope, ResourceType type, String threadName) {
        List<Frame> frames = new ArrayList<>(stack.frames());
        int scopeIndex = scope == null
                ? -1
                : IntStream.range(0, frames.size())
                        .filter(i -> frames.get(i).method().equals(scope.method()))
                        .findFirst()
                        .orElse(-1);
        int index = scopeIndex >= 0 && application.contains(frames.get(scopeIndex))
                ? scopeIndex
                : findEntryIndex(frames, scopeIndex, type);
        if (index < 0) {
            index = scopeIndex >= 0 ? scopeIndex : stack.callSiteIndex();
        }
        if (index >= frames.size()) {
            return new Holder(WaitAggregate.UNKNOWN_INSTANCE, Stack.EMPTY, threadName);
        }
        frames.set(
                index,
                index == scopeIndex
                        ? Objects.requireNonNull(scope)
                        : frames.get(index).withoutLine());
        return new Holder(
                WaitAggregate.UNKNOWN_INSTANCE, stacks.intern(frames.subList(index, frames.size())), threadName);
    }

    /** Returns the outermost named method of the innermost run of application frames, or -1. */
    private int findEntryIndex(List<Frame> frames, int scopeIndex, ResourceType type) {
        int index = application.findNearestIndex(frames, 0);
        if (index > scopeIndex && scopeIndex >= 0) {
            return index;
        }
        for (int i = index + 1; index >= 0 && i < frames.size() && application.contains(frames.get(i)); i++) {
            if (type == ResourceType.CLASS
                    && (!isInInitializer(frames, index)
                            || frames.get(index).method().endsWith(".<clinit>"))) {
                break;
            }
            index = frames.get(i).method().contains(".lambda$") ? index : i;
        }
        return index;
    }

    private static boolean isInInitializer(List<Frame> frames, int index) {
        return frames.stream().skip(index).anyMatch(frame -> frame.method().endsWith(".<clinit>"));
    }
}
