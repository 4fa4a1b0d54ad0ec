package dev.holdup.analyzer.attribution.resource;

import static dev.holdup.analyzer.attribution.stack.JavaNames.getQualifier;
import static dev.holdup.analyzer.attribution.stack.JavaNames.getSimpleName;
import static dev.holdup.analyzer.model.ApplicationPackages.getOrganization;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.join.WaitBehavior;
import dev.holdup.analyzer.attribution.naming.LockNames;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.ResourceType;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes {@link WaitClassifier}'s decision where one stack is not enough. Once the whole process is read, it decides
 * from each role's {@link WaitBehavior} whether its threads waited for a lock, for a resource or for work.
 *
 * <p>A false finding is worse than a missing one, so a wait with no evidence of work in hand is idle.
 */
public final class ResourceClassifier {
    /** The share of wakeups by threads that also wait, from which waiters are taken to return what they receive. */
    private static final double MIN_SYMMETRIC_SHARE = 0.25;

    /** With fewer recorded waits than this for each object, an object serves a single waiter. */
    private static final double MAX_WAITS_PER_PRIVATE_OBJECT = 1.5;

    /** A consumer that spins for work does little else, unlike a reader that spins for a writer. */
    private static final double MIN_IDLE_SPIN_SHARE = 0.8;

    /** A producer and a consumer behave alike, so only the conventional name of the operation tells them apart. */
    private static final Pattern INSERT_OPERATION = Pattern.compile(
            ".*\\.(put|offer|add|enqueue|push|publish|produce|send|submit|write|append|transfer)(\\p{Lu}\\w*)?");

    private static final Pattern FUTURE_CLASS = Pattern.compile("Future|Promise|CountDownLatch|ForkJoinTask");

    /** A pool that takes its objects back on a thread of its own, or never gets them back, is not symmetric. */
    private static final Pattern POOL_CLASS = Pattern.compile("(?<!Thread|Worker|ForkJoin)Pool$");

    private static final Pattern BARRIER_CLASS =
            Pattern.compile("java\\.util\\.concurrent\\.(CyclicBarrier|Phaser|Exchanger)\\.");

    private final ProcessScope process;

    private final StackResolver stacks;
    private final CodeSiteIndex sites;
    private final ApplicationPackages application;

    /** The waits for one resource by one operation. {@code lock} has its final category. */
    public record Resource(Lock lock, WaitBehavior behavior) {}

    private record Key(Lock lock, String operation) {}

    public ResourceClassifier(
            ProcessScope process, StackResolver stacks, CodeSiteIndex sites, ApplicationPackages application) {

        this.process = process;

        this.stacks = stacks;
        this.sites = sites;
        this.application = application;
    }

    /** Gives each instance in {@code names} its final category, and returns the resources. */
    public List<Resource> classifyAll(Map<LockRole, WaitBehavior> behaviors, LockNames names) {
        Map<Key, WaitBehavior> merged = new LinkedHashMap<>();
        behaviors.forEach((role, behavior) -> merged.computeIfAbsent(
                        new Key(names.getLock(behavior.rows.iterator().next().instance), role.operation()),
                        _ -> new WaitBehavior())
                .add(behavior));
        Set<Lock> permits = merged.entrySet().stream()
                .filter(entry -> entry.getKey().lock.kind() == Lock.Kind.SEMAPHORE && isPermit(entry.getValue()))
                .map(entry -> entry.getKey().lock)
                .collect(Collectors.toSet());
        Map<Lock, WaitBehavior> resources = new LinkedHashMap<>();
        merged.forEach((key, behavior) -> {
            Lock lock = permits.contains(key.lock) ? key.lock : classify(key.lock, key.operation, behavior);
            behavior.rows.forEach(row -> names.setLock(row.instance, lock));
            if (lock.kind() == Lock.Kind.OTHER) {
                resources.computeIfAbsent(lock, _ -> new WaitBehavior()).add(behavior);
            }
        });
        return resources.entrySet().stream()
                .map(entry -> new Resource(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Lock classify(Lock lock, String operation, WaitBehavior behavior) {
        if (lock.resourceType() == ResourceType.CLASS) {
            return lock;
        } else if (lock.kind() == Lock.Kind.SPIN) {
            return isIdleSpin(behavior) ? lock.toIdle() : lock;
        }
        ResourceType type = findResourceType(lock, operation, behavior);
        return type == null ? lock.toIdle() : lock.toResource(type);
    }

    /** Returns null if the threads wait for work. */
    private @Nullable ResourceType findResourceType(Lock lock, String operation, WaitBehavior behavior) {
        Stack stack = behavior.getMainStack();
        boolean inserts = INSERT_OPERATION.matcher(operation).matches();
        boolean runsApplication = behavior.isMostly(row -> runsApplication(row.source.stack()));
        if (inserts && (runsApplication || operation.startsWith("java."))) {
            return ResourceType.QUEUE;
        }
        boolean isSymmetric = isSymmetric(behavior);
        if (!runsApplication && !(isSymmetric && countLibraries(stack) > 1)) {
            return null;
        } else if (LockRole.isPolling(lock)) {
            return ResourceType.QUEUE;
        }
        boolean isBarrier = BARRIER_CLASS.matcher(operation).lookingAt();
        boolean isFuture = FUTURE_CLASS
                .matcher(getSimpleName(getQualifier(operation)) + ' ' + lock.type())
                .find();
        boolean hasPrivateObjects = behavior.eventCount < MAX_WAITS_PER_PRIVATE_OBJECT * behavior.objectCount;
        if (isSymmetric && !isBarrier) {
            return hasPrivateObjects || !(isFuture || isComputedInCallback(stack, behavior))
                    ? ResourceType.POOL
                    : ResourceType.FUTURE;
        } else if (application.isKnown()
                && POOL_CLASS.matcher(getQualifier(operation)).find()) {
            return ResourceType.POOL;
        }
        boolean isInTask = isCalledByLibrary(stack);
        // A start gate, a shutdown latch, or the thread that coordinates the others.
        boolean waitsOnce =
                behavior.eventCount <= behavior.waitersById.size() && !isInTask && countProgramFrames(stack) <= 2;
        if (process.info().hasWakeups()
                && (waitsOnce
                        || behavior.isMostly(row -> row.source.threadName().equals("main")))) {
            return null;
        } else if (isFuture
                || (hasPrivateObjects
                        && behavior.eventCount > 2L * behavior.waitersById.size()
                        && !behavior.wakeupsByThreadId.isEmpty())) {
            return ResourceType.FUTURE;
        }
        boolean isInLibrary = stack.callSite() != null && !application.contains(stack.callSite());
        return !process.info().hasWakeups() || isBarrier || (isInTask && isInLibrary) ? ResourceType.SIGNAL : null;
    }

    /** A semaphore is a lock if those that release it have acquired it. One that nothing releases may be a hang. */
    private boolean isPermit(WaitBehavior behavior) {
        Stack stack = behavior.getMainStack();
        if (!process.info().hasWakeups() || behavior.wakeupsByThreadId.isEmpty()) {
            return runsApplication(stack);
        }
        return (isSymmetric(behavior) && (runsApplication(stack) || countLibraries(stack) > 1))
                || getShare(
                                behavior.wakeupsByStack,
                                release -> sites.find(release.callSite(), CodeSite.Role.HOLD) != null)
                        >= MIN_SYMMETRIC_SHARE;
    }

    private boolean isIdleSpin(WaitBehavior behavior) {
        return !runsApplication(behavior.getMainStack())
                || (behavior.waitersById.size() == 1
                        && behavior.nanos
                                > MIN_IDLE_SPIN_SHARE
                                        * process.window()
                                                .intersect(process.info().recordedInterval())
                                                .length())
                || countProgramFrames(behavior.getMainStack()) == 1;
    }

    /** Whether the threads that wait are also those that end the waits: by identity, or because they run the same method. */
    private boolean isSymmetric(WaitBehavior behavior) {
        Set<String> waitingMethods = behavior.getStacks().stream()
                .flatMap(stack -> Stream.ofNullable(application.findNearest(stack)))
                .map(Frame::method)
                .collect(Collectors.toSet());
        return getShare(behavior.wakeupsByThreadId, behavior.waitersById::containsKey) >= MIN_SYMMETRIC_SHARE
                || getShare(
                                behavior.wakeupsByStack,
                                stack -> stack.frames().stream()
                                        .anyMatch(frame -> waitingMethods.contains(frame.method())))
                        >= MIN_SYMMETRIC_SHARE;
    }

    /** Whether the wakers mostly run a callback of the library in which the others wait, such as a cache's loader. */
    private boolean isComputedInCallback(Stack stack, WaitBehavior behavior) {
        Frame site = stack.callSite();
        if (site == null || application.contains(site)) {
            return false;
        }
        String library = getOrganization(getQualifier(site.method())) + '.';
        Map<List<Frame>, Double> weights = new HashMap<>();
        behavior.samples.forEach((sample, overlap) -> {
            if (sample.enclosingWait() == null) {
                weights.merge(sample.row().stack.frames(), overlap.wokenWaiters, Double::sum);
            }
        });
        return getShare(weights, frames -> {
                    int index = application.findNearestIndex(frames, 0);
                    return index >= 0
                            && frames.stream()
                                    .skip(index)
                                    .anyMatch(frame -> frame.method().startsWith(library));
                })
                > 0.5;
    }

    /** Returns NaN if there are no weights. */
    private static <K> double getShare(Map<K, Double> weights, Predicate<K> predicate) {
        double matching = 0;
        double total = 0;
        for (Map.Entry<K, Double> entry : weights.entrySet()) {
            matching += predicate.test(entry.getKey()) ? entry.getValue() : 0;
            total += entry.getValue();
        }
        return matching / total;
    }

    /** Without known packages, any code may be the application's. */
    private boolean runsApplication(Stack stack) {
        return !application.isKnown() || application.findNearest(stack) != null;
    }

    /** Whether the application's code runs as a library's callback, such as a request handler. */
    private boolean isCalledByLibrary(Stack stack) {
        int index = application.findNearestIndex(stack.frames(), 0);
        return index >= 0
                && getProgramFrames(stack.frames().subList(index, stack.frames().size()))
                        .anyMatch(frame -> !application.contains(frame));
    }

    private long countProgramFrames(Stack stack) {
        return getProgramFrames(stack.frames()).count();
    }

    /** An idle worker runs only its own library. Work crosses from one into another. */
    private long countLibraries(Stack stack) {
        return getProgramFrames(stack.frames())
                .map(frame -> getOrganization(getQualifier(frame.method())))
                .distinct()
                .count();
    }

    private Stream<Frame> getProgramFrames(List<Frame> frames) {
        return frames.stream().filter(stacks::isSourceFrame);
    }
}
