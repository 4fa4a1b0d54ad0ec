package dev.holdup.analyzer.attribution.classify;

import static dev.holdup.analyzer.attribution.classify.LockRoleResolver.createRole;
import static dev.holdup.analyzer.attribution.stack.JavaNames.getQualifier;
import static dev.holdup.analyzer.attribution.stack.JavaNames.getSimpleName;
import static dev.holdup.analyzer.attribution.stack.JavaNames.getTopLevelClass;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.attribution.frames.StackClassifier.LockWait;
import dev.holdup.analyzer.attribution.stack.CallSiteLocator;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.JavaNames;
import dev.holdup.analyzer.attribution.stack.ProgramStack;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.ResourceType;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.ProcessInfo.ProbeLock;
import dev.holdup.analyzer.reader.event.WaitKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether an event is a lock wait, another wait or an idle wait, and derives its call site and lock role. */
public final class WaitClassifier {
    /** How many frames above its retry loop a failed compare-and-set may be. */
    private static final int MAX_RETRY_DEPTH = 4;

    private static final String CONCURRENT = "java.util.concurrent.";
    private static final String CONDITION_SUFFIX = "$ConditionObject";
    private static final Set<String> POOL_WORKER_METHODS =
            Set.of(CONCURRENT + "ThreadPoolExecutor.getTask", CONCURRENT + "ThreadPoolExecutor.processWorkerExit");
    private static final Pattern LOCK_METHOD = Pattern.compile(
            "(?i)(try)?(read|write)?(lock|unlock|acquire|release)(shared|exclusive|read|write)?(interruptibly)?");

    private static final Pattern TERMINATION_METHOD =
            Pattern.compile("\\.awaitTermination$|^java\\.lang\\.Process\\w*\\.waitFor$");

    /** JMH's threads wait for each other between iterations. */
    private static final Pattern HARNESS_METHOD = Pattern.compile("^org\\.openjdk\\.jmh\\.|\\.jmh_generated\\.");

    private final Map<Integer, ProbeLock> probeLocks;
    private final StackResolver stacks;
    private final StackClassifier stackClassifier;
    private final CodeSiteIndex sites;
    private final CallSiteLocator callSites;
    private final LockRoleResolver roles;
    private final List<Pattern> idleFrames;

    /** A stack with its call site, and the role of the lock there. */
    public record Classification(Stack stack, LockRole role) {}

    public WaitClassifier(
            ProcessInfo process,
            StackResolver stacks,
            CodeSiteIndex sites,
            StackClassifier stackClassifier,
            List<Pattern> idleFrames) {
        this.idleFrames = idleFrames;
        this.probeLocks = process.probeLocks();
        this.stacks = stacks;
        this.stackClassifier = stackClassifier;
        this.sites = sites;
        this.callSites = new CallSiteLocator(stacks, sites);
        this.roles = new LockRoleResolver(sites);
        probeLocks.values().forEach(lock -> stacks.addProbeClass(lock.lockClass()));
    }

    /** Returns null for an ignored wait: one inside Holdup's hooks, or one that is part of another. */
    @Nullable
    public Classification classifyWait(LockUsage usage, boolean hasSpins) {
        ProgramStack recorded = stacks.removeHoldupFrames(usage.stack());
        if (usage.kind().isExternal() && recorded.hook() != ProgramStack.Hook.NONE) {
            return null;
        }
        if (usage.nameKey() != 0) {
            Classification probed = classifyProbeLock(usage, recorded.frames());
            return hasIdleFrame(probed.stack) ? toIdle(probed) : probed;
        }
        Stack stack = callSites.locate(recorded);
        Classification result = switch (usage.kind()) {
            case LOCK -> classifySynchronizer(usage, stack);
            case MONITOR_ENTER, AGENT_MONITOR_ENTER ->
                new Classification(stack, roles.resolveMonitor(stack, usage.lockClass()));
            case SPIN_LOOP, CAS_LOOP -> classifyLoop(stack, usage.kind() == WaitKind.SPIN_LOOP);
            case FIRST_CAS_FAILURE, REPEATED_CAS_FAILURE -> classifyCasFailure(stack, hasSpins);
            case OTHER_PARK, MONITOR_WAIT -> classifyOtherWait(usage, stack);
            case PARK -> classifyPark(usage, stack);
            case NATIVE_LOCK -> {
                LockWait wait = findLockWait(stack.frames());
                yield new Classification(
                        stack, createRole(stack, "", wait == null ? "native lock" : wait.type(), Lock.Kind.LOCK));
            }
        };
        if (result == null) {
            return null;
        }
        return isIdleWait(stack, result.role.lock()) ? toIdle(result) : addOperation(result);
    }

    private static Classification toIdle(Classification wait) {
        return new Classification(wait.stack, new LockRole(wait.role.lock().toIdle(), wait.role.nameSource()));
    }

    /** Marks the waits whose category depends on their behavior. */
    private Classification addOperation(Classification wait) {
        List<Frame> frames = wait.stack.frames();
        Lock.Kind kind = wait.role.lock().kind();
        boolean isUndecided = kind == Lock.Kind.OTHER
                || kind == Lock.Kind.SEMAPHORE
                || (kind == Lock.Kind.SPIN && sites.find(wait.stack.callSite(), CodeSite.Role.WATCH) != null);
        if (!isUndecided || frames.isEmpty() || !wait.role.operation().isEmpty()) {
            return wait;
        }
        int index = Math.min(wait.stack.callSiteIndex(), frames.size() - 1);
        String callee = index == 0 ? "" : frames.get(index - 1).method();
        boolean isJdkOperation = callee.startsWith(CONCURRENT)
                && !callee.startsWith(CONCURRENT + "locks.")
                && !callee.startsWith(CONCURRENT + "TimeUnit.");
        return new Classification(
                wait.stack,
                wait.role.withOperation(
                        isJdkOperation ? callee : frames.get(index).method()));
    }

    /** Returns null if the waits for this lock are ignored. */
    @Nullable
    public Classification classifyHold(LockUsage usage) {
        if (usage.kind() != WaitKind.MONITOR_ENTER || usage.nameKey() != 0) {
            return classifyWait(usage, false);
        }
        Stack stack = callSites.locate(stacks.removeHoldupFrames(usage.stack()));
        return isBetweenTasks(stack.frames())
                ? null
                : new Classification(moveToOutermostBlock(stack), roles.resolveMonitor(stack, usage.lockClass()));
    }

    /** Returns the lock with this name key. The event that declares it may have been lost. */
    public Lock getProbeLock(int nameKey, String lockClass) {
        ProbeLock declared = probeLocks.get(nameKey);
        if (declared == null) {
            String type = getSimpleName(lockClass);
            return new Lock(type + " #" + Integer.toHexString(nameKey), type, Lock.Kind.LOCK);
        }
        return new Lock(declared.name(), JavaNames.getInnermostName(declared.lockClass()), declared.kind());
    }

    @Nullable
    public LockWait findLockWait(List<Frame> frames) {
        return stackClassifier.findLockWait(frames);
    }

    /** Whether a sampled thread is running Java code, and is not a worker that waits for a task. */
    public boolean runsProgram(ProgramStack stack) {
        return stack.hasJavaFrame() && !stackClassifier.isIdle(stack.frames());
    }

    /** Whether this is a pool's worker that waits for a task or exits. One that only takes its queue's lock is at work. */
    public boolean isBetweenTasks(List<Frame> frames) {
        boolean isAwaiting = false;
        boolean isInQueueLock = false;
        for (Frame frame : frames) {
            isAwaiting |= frame.method().contains(CONDITION_SUFFIX + ".");
            isInQueueLock |= frame.method().startsWith(CONCURRENT + "locks.ReentrantLock.");
            if (POOL_WORKER_METHODS.contains(frame.method())) {
                return isAwaiting || !isInQueueLock || frame.method().endsWith("Exit");
            } else if (stacks.isProgramFrame(frame)) {
                return false;
            }
        }
        return false;
    }

    /** A thread that waits for a signal with none of the program's code on its stack is one of the JDK's services. */
    private boolean isIdleWait(Stack stack, Lock lock) {
        Frame callSite = stack.callSite();
        return hasIdleFrame(stack)
                || isBetweenTasks(stack.frames())
                || (callSite != null
                        && HARNESS_METHOD.matcher(callSite.method()).find())
                || switch (lock.kind()) {
                    case IDLE -> true;
                    case MONITOR, LOCK, SEMAPHORE -> false;
                    case SPIN, CAS -> stackClassifier.isIdle(stack.frames());
                    case OTHER ->
                        !stack.frames().isEmpty()
                                && lock.resourceType() != ResourceType.CLASS
                                && (callSite == null
                                        || lock.type().equals("Thread.join")
                                        || isAwaitingTermination(stack)
                                        || stackClassifier.isImplementationFrame(callSite)
                                        || stackClassifier.isIdle(stack.frames()));
                };
    }

    private static boolean isAwaitingTermination(Stack stack) {
        return stack.frames().stream()
                .limit(stack.callSiteIndex())
                .anyMatch(frame -> TERMINATION_METHOD.matcher(frame.method()).find());
    }

    private boolean hasIdleFrame(Stack stack) {
        return idleFrames.stream()
                .anyMatch(pattern -> stack.frames().stream()
                        .anyMatch(frame -> pattern.matcher(frame.method()).find()));
    }

    /** A hold may end at the exit of an inner, re-entrant block. Its holder is the outermost block on the same field. */
    private Stack moveToOutermostBlock(Stack stack) {
        List<Frame> frames = stack.frames();
        CodeSite inner = frames.isEmpty() ? null : sites.find(frames.getFirst(), CodeSite.Role.MONITOR);
        if (inner == null || inner.lockName().isEmpty()) {
            return stack;
        }
        for (int i = frames.size() - 1; i > stack.callSiteIndex(); i--) {
            Frame frame = frames.get(i);
            for (CodeSite site : sites.getSitesInMethod(frame)) {
                if (site.role() == CodeSite.Role.MONITOR
                        && site.containsLine(frame.line())
                        && site.lockName().equals(inner.lockName())) {
                    return stacks.moveCallSite(stack, stacks.findCallSiteIndex(frames, i));
                }
            }
        }
        return stack;
    }

    private Classification classifyProbeLock(LockUsage usage, List<Frame> frames) {
        stacks.addProbeClass(usage.lockClass());
        // A recording has no supertypes. The class that calls the probe is assumed to be one if it shares the package.
        String caller = frames.isEmpty() ? "" : getQualifier(frames.getFirst().method());
        if (!stacks.isProbeClass(caller)
                && getQualifier(caller).equals(getQualifier(usage.lockClass()))
                && isCalledByProgram(frames, caller)) {
            stacks.addProbeClass(caller);
        }
        Lock lock = getProbeLock(usage.nameKey(), usage.lockClass());
        return new Classification(stacks.locateCallSite(frames), new LockRole(lock, LockRole.NameSource.FIELD));
    }

    private boolean isCalledByProgram(List<Frame> frames, String className) {
        String topLevelClass = getTopLevelClass(className);
        return frames.stream()
                .anyMatch(
                        frame -> !getTopLevelClass(getQualifier(frame.method())).equals(topLevelClass)
                                && !stackClassifier.isImplementationFrame(frame));
    }

    /** A park's blocker is the lock's synchronizer. For a class outside the JDK, only the stack shows whether it is. */
    private @Nullable Classification classifyPark(LockUsage usage, Stack stack) {
        for (Frame frame : stack.frames().subList(0, stack.callSiteIndex())) {
            if (stacks.isProbeClass(getQualifier(frame.method()))) {
                return null; // The probe reports the whole wait.
            }
        }
        String blocker = usage.lockClass();
        boolean isJdkSynchronizer =
                blocker.startsWith(CONCURRENT) && (blocker.endsWith("Sync") || blocker.endsWith(".StampedLock"));
        boolean isLock = isJdkSynchronizer
                ? !blocker.contains("FutureTask")
                : !blocker.endsWith(CONDITION_SUFFIX) && findLockWait(stack.frames()) != null;
        return isLock ? classifySynchronizer(usage, stack) : classifyOtherWait(usage, stack);
    }

    private Classification classifySynchronizer(LockUsage usage, Stack stack) {
        String lockClass = usage.lockClass();
        if (lockClass.startsWith(CONCURRENT + "CountDownLatch")) {
            return classifyOtherWait(usage, stack);
        }
        List<Frame> frames = stack.frames();
        int index = stack.callSiteIndex();
        while (sites.isEmpty() && index + 1 < frames.size() && isLockMethodOf(frames.get(index), lockClass)) {
            index++;
        }
        Stack located = stacks.moveCallSite(stack, index);
        // At the end of an await the lock is reacquired, but the call site's field is the condition's.
        boolean isAfterAwait = index > 0 && frames.get(index - 1).method().contains(CONDITION_SUFFIX + ".");
        String type = getSimpleName(
                lockClass.startsWith(CONCURRENT) && lockClass.endsWith("Sync")
                        ? getTopLevelClass(lockClass)
                        : lockClass);
        Lock.Kind kind = lockClass.startsWith(CONCURRENT + "Semaphore") ? Lock.Kind.SEMAPHORE : Lock.Kind.LOCK;
        return new Classification(
                located,
                createRole(
                        located, isAfterAwait ? "" : roles.findField(located), type.isEmpty() ? "lock" : type, kind));
    }

    /** Without code sites, a method such as {@code lock} in the synchronizer or its outer class is taken as a wrapper. */
    private static boolean isLockMethodOf(Frame frame, String lockClass) {
        String className = getQualifier(frame.method());
        return (className.equals(lockClass) || lockClass.startsWith(className + "$"))
                && LOCK_METHOD.matcher(getSimpleName(frame.method())).matches();
    }

    private Classification classifyLoop(Stack stack, boolean spins) {
        Frame top = stack.frames().isEmpty() ? null : stack.frames().getFirst();
        CodeSite polling = sites.find(stack.callSite(), CodeSite.Role.POLL);
        if (polling != null && spins) {
            return new Classification(
                    stack, createRole(stack, polling.lockName(), LockRole.POLLING_TYPE, Lock.Kind.OTHER));
        }
        CodeSite spinLoop = sites.find(top, CodeSite.Role.SPIN);
        CodeSite loop = spinLoop == null ? sites.find(top, CodeSite.Role.RETRY) : spinLoop;
        return createLoop(stack, roles.findLoopField(loop, stack, stack.callSiteIndex() > 0), spins);
    }

    /** A failed compare-and-set belongs to the loop that retries it. Without such a loop it is not contention. */
    private @Nullable Classification classifyCasFailure(Stack stack, boolean spins) {
        for (int i = 0; i < Math.min(stack.frames().size(), MAX_RETRY_DEPTH); i++) {
            CodeSite loop = sites.find(stack.frames().get(i), CodeSite.Role.RETRY);
            if (loop != null) {
                Stack atLoop = stacks.moveCallSite(stack, Math.max(i, stack.callSiteIndex()));
                String field = roles.findLoopField(loop, atLoop, i < stack.callSiteIndex());
                return createLoop(atLoop, field.isEmpty() ? roles.findField(stack) : field, spins);
            }
        }
        return null;
    }

    private static Classification createLoop(Stack stack, String field, boolean spins) {
        return new Classification(
                stack,
                createRole(stack, field, spins ? "spin loop" : "CAS loop", spins ? Lock.Kind.SPIN : Lock.Kind.CAS));
    }

    /** The type is the class that the program called, such as a queue, and not the condition inside it. */
    private Classification classifyOtherWait(LockUsage usage, Stack stack) {
        String callee = stack.callSiteIndex() == 0
                ? ""
                : stack.frames().get(stack.callSiteIndex() - 1).method();
        String type = getSimpleName(getTopLevelClass(usage.lockClass()));
        if (callee.startsWith(CONCURRENT) && !callee.startsWith(CONCURRENT + "locks.")) {
            type = getSimpleName(getTopLevelClass(getQualifier(callee)));
        } else if (callee.equals("java.lang.Thread.join")) {
            type = "Thread.join";
        } else if (usage.kind() == WaitKind.MONITOR_WAIT) {
            return new Classification(stack, resolveMonitorWait(stack, usage.lockClass()));
        } else if (usage.lockClass().endsWith(CONDITION_SUFFIX)) {
            type = "Condition";
        }
        return new Classification(
                stack,
                roles.resolveAtCallSite(
                        stack, type.isEmpty() || type.equals("Object") ? "park" : type, Lock.Kind.OTHER));
    }

    /** Only the JVM's class initialization waits on a monitor without a call to {@code Object.wait}. */
    private LockRole resolveMonitorWait(Stack stack, String lockClass) {
        if (lockClass.equals(LockRoleResolver.INITIALIZATION_MONITOR_CLASS)
                && !stack.frames().isEmpty()
                && !LockRoleResolver.isBlockingFrame(stack.frames().getFirst())) {
            return LockRoleResolver.createInitializationRole();
        }
        LockRole monitor = roles.resolveMonitor(stack, lockClass);
        String field = monitor.nameSource() == LockRole.NameSource.CALL_SITE
                ? ""
                : monitor.lock().name();
        return createRole(stack, field, "Object.wait", Lock.Kind.OTHER);
    }
}
