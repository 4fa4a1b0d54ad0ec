package dev.holdup.analyzer.attribution.sample;

import dev.holdup.analyzer.attribution.classify.LockRole;
import dev.holdup.analyzer.attribution.classify.LockRoleResolver;
import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.frames.StackClassifier.LockWait;
import dev.holdup.analyzer.attribution.join.SampleJoin;
import dev.holdup.analyzer.attribution.join.SampleJoin.MatchTotals;
import dev.holdup.analyzer.attribution.naming.LockNames;
import dev.holdup.analyzer.attribution.sample.WaitLocationIndex.AwaitedLock;
import dev.holdup.analyzer.attribution.sample.WaitLocationIndex.Signature;
import dev.holdup.analyzer.attribution.stack.CallSiteLocator;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.ProgramStack;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.attribution.table.SampleRow;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.SampleAggregate.Activity;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.reader.event.CodeSite;
import dev.holdup.analyzer.reader.event.ProcessInfo;
import dev.holdup.analyzer.reader.event.WaitKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether each sample was working or waiting, and for which lock. A sample inside a recorded wait was waiting
 * for that lock. Most short waits have no event, so the other samples are classified by their stacks.
 */
public final class SampleClassifier {
    /** The JVM calls these functions only after it has started a monitor event. */
    private static final List<String> MONITOR_EVENT_FUNCTIONS = List.of(
            "ObjectMonitor::EnterI",
            "ObjectMonitor::ReenterI",
            "ObjectMonitor::enter_internal",
            "ObjectMonitor::reenter_internal",
            "ObjectMonitor::enter_with_contention_mark",
            "ObjectMonitor::wait");

    private final ProcessInfo process;
    private final WaitClassifier classifier;
    private final CodeSiteIndex sites;
    private final CallSiteLocator callSites;
    private final LockRoleResolver roles;
    private final StackResolver stacks;
    private final LockNames names;
    private final WaitLocationIndex locations = new WaitLocationIndex();
    private final Set<String> slowPathMethods = new HashSet<>();

    public SampleClassifier(
            ProcessInfo process,
            WaitClassifier classifier,
            StackResolver stacks,
            CodeSiteIndex sites,
            LockNames names,
            List<WaitRow> waits) {
        this.process = process;
        this.classifier = classifier;
        this.sites = sites;
        this.callSites = new CallSiteLocator(stacks, sites);
        this.roles = new LockRoleResolver(sites);
        this.stacks = stacks;
        this.names = names;
        waits.forEach(this::indexWait);
    }

    /**
     * Passes the classified samples to {@code output}.
     *
     * @return the estimated time spent spinning for monitors inside the JVM, for which there is no event
     */
    public List<WaitAggregate> classifyAll(
            Collection<SampleRow> rows,
            SampleJoin.Result joined,
            Map<Clock, Double> intervals,
            Consumer<SampleAggregate> output) {
        List<WaitAggregate> monitorSpins = new ArrayList<>();
        for (SampleRow row : rows) {
            if (process.hasAgent() && classifier.isBetweenTasks(row.stack.frames())) {
                continue;
            }
            double interval = intervals.getOrDefault(row.clock, Double.NaN);
            Map<WaitRow, MatchTotals> matches = joined.waitMatches().getOrDefault(row, Map.of());
            double remaining = row.count;
            for (Map.Entry<WaitRow, MatchTotals> match : matches.entrySet()) {
                output.accept(
                        createWaiting(row, getAwaitedLock(match.getKey()), match.getValue().sampleCount, interval));
                remaining -= match.getValue().sampleCount;
            }
            AwaitedLock awaited = remaining > 0 ? findAwaitedLock(row) : null;
            if (awaited != null) {
                output.accept(createWaiting(row, awaited, remaining, interval));
                if (remaining * interval > 0 && isMonitorSpin(row, awaited.lock())) {
                    monitorSpins.add(createMonitorSpin(row, awaited.lock(), remaining * interval));
                }
                continue;
            }
            // A retry has the same stack as a first attempt, so a sample in a sampled retry represents others by
            // weight.
            for (Map.Entry<WaitRow, MatchTotals> match : matches.entrySet()) {
                AwaitedLock loop = getAwaitedLock(match.getKey());
                double retryCount = Math.min(remaining, match.getValue().weight - match.getValue().sampleCount);
                if (loop.lock().kind() == Lock.Kind.CAS && retryCount > 0) {
                    output.accept(createWaiting(row, loop, retryCount, interval));
                    remaining -= retryCount;
                }
            }
            if (remaining > 0 && !(process.hasAgent() && isIdle(row))) {
                Stack stack = callSites.locate(row.stack);
                output.accept(new SampleAggregate(
                        row.clock, stack, row.threadName, Activity.WORKING, null, remaining, remaining * interval));
            }
        }
        return monitorSpins;
    }

    /** Returns the lock that a sample is waiting for according to its stack alone. */
    @Nullable
    public AwaitedLock findAwaitedLock(SampleRow row) {
        int slowPathIndex = findSlowPathIndex(row.stack);
        if (slowPathIndex >= 0) {
            String method = row.stack.frames().get(slowPathIndex).method();
            return locations.find(new Signature.SlowPath(method), locateWaitingCallSite(row.stack));
        }
        Stack stack = callSites.locate(row.stack);
        LockWait wait = classifier.findLockWait(stack.frames());
        if (wait != null) {
            return classifier.isBetweenTasks(stack.frames()) ? null : findKnownLock(row.stack, stack, wait);
        }
        boolean isInHook = row.stack.hook() == ProgramStack.Hook.WAIT;
        boolean isInLoop = !row.isSleeping && sites.find(stack.callSite(), CodeSite.Role.SPIN) != null;
        AwaitedLock spinLoop =
                isInHook || isInLoop ? locations.find(new Signature.JavaLock(Lock.Kind.SPIN), stack) : null;
        return spinLoop == null && isInHook ? locations.find(new Signature.JavaLock(Lock.Kind.CAS), stack) : spinLoop;
    }

    private void indexWait(WaitRow row) {
        AwaitedLock awaited = getAwaitedLock(row);
        if (!row.instance.role.lock().isContention()) {
            return;
        }
        Signature signature = row.usage.kind() == WaitKind.NATIVE_LOCK
                ? new Signature.NativeLock()
                : new Signature.JavaLock(awaited.lock().kind());
        Stack stack = row.source.stack();
        if (row.usage.nameKey() == 0) {
            // The classifier may have moved the row's call site, but a sample has the default one.
            stack = callSites.locate(stacks.removeHoldupFrames(row.usage.stack()));
        } else if (stack.callSiteIndex() > 0) {
            String slowPath = stack.frames().getFirst().method();
            slowPathMethods.add(slowPath);
            signature = new Signature.SlowPath(slowPath);
        }
        locations.add(signature, stack, awaited, row.score);
    }

    private AwaitedLock getAwaitedLock(WaitRow row) {
        return new AwaitedLock(names.getLock(row.instance), row.source.phase());
    }

    /** Returns the outermost frame in a probe-API lock's slow path, or -1. A nested wait is part of the outer one. */
    private int findSlowPathIndex(ProgramStack stack) {
        int index = slowPathMethods.isEmpty() ? -1 : stack.frames().size() - 1;
        while (index >= 0 && !slowPathMethods.contains(stack.frames().get(index).method())) {
            index--;
        }
        return index;
    }

    /** A slow path's callees are part of the wait even if they are the program's code, so the call site is outside. */
    private Stack locateWaitingCallSite(ProgramStack recorded) {
        Stack stack = callSites.locate(recorded);
        int slowPathIndex = findSlowPathIndex(recorded);
        if (slowPathIndex < stack.callSiteIndex()) {
            return stack;
        }
        List<Frame> callers =
                stack.frames().subList(slowPathIndex, stack.frames().size());
        return stacks.moveCallSite(stack, slowPathIndex + stacks.findCallSiteIndex(callers));
    }

    private @Nullable AwaitedLock findKnownLock(ProgramStack recorded, Stack stack, LockWait wait) {
        boolean isJavaLock =
                wait.kind() == Lock.Kind.MONITOR || classifier.findLockWait(recorded.getJavaFrames()) != null;
        AwaitedLock recordedLock =
                locations.find(isJavaLock ? new Signature.JavaLock(wait.kind()) : new Signature.NativeLock(), stack);
        // The mutexes of the JVM and the kernel are not the program's locks, unless a wait was recorded in one.
        if (recordedLock != null || (!isJavaLock && (recorded.hasJavaFrame() || process.hasAgent()))) {
            return recordedLock;
        }
        LockRole role = wait.kind() == Lock.Kind.MONITOR
                ? roles.resolveMonitor(stack, "")
                : roles.resolveAtCallSite(stack, wait.type(), wait.kind());
        return new AwaitedLock(names.getLock(role), wait.phase());
    }

    private SampleAggregate createWaiting(SampleRow row, AwaitedLock awaited, double count, double interval) {
        return new SampleAggregate(
                row.clock,
                locateWaitingCallSite(row.stack),
                row.threadName,
                getActivity(row, awaited.lock()),
                awaited.lock(),
                count,
                count * interval,
                awaited.phase());
    }

    /** A spinlock's back-off sleep is spinning. So is a CPU sample, unless it is entering or leaving a park. */
    private Activity getActivity(SampleRow row, Lock lock) {
        if (lock.kind() == Lock.Kind.SPIN || lock.kind() == Lock.Kind.CAS) {
            return Activity.SPINNING;
        }
        ProgramStack stack = row.stack;
        LockWait wait = classifier.findLockWait(stack.frames());
        if (wait != null && wait.activity() == Activity.PARKED) {
            return Activity.PARKED;
        }
        boolean backsOff = stack.containsMethod("java.lang.Thread.sleep")
                || stack.containsMethod("java.lang.Thread.yield")
                || (wait == null && stack.containsMethod("java.util.concurrent.locks.LockSupport.parkNanos"));
        boolean parks = row.isSleeping || stack.containsMethod("java.util.concurrent.locks.LockSupport.park");
        return parks && !backsOff ? Activity.PARKED : Activity.SPINNING;
    }

    private boolean isMonitorSpin(SampleRow row, Lock lock) {
        return process.hasAgent()
                && row.clock == process.sampler().clock()
                && lock.kind() == Lock.Kind.MONITOR
                && !row.isSleeping
                && MONITOR_EVENT_FUNCTIONS.stream().noneMatch(row.stack::containsMethod);
    }

    private WaitAggregate createMonitorSpin(SampleRow row, Lock lock, double nanos) {
        Measures measures = new Measures.Builder()
                .add(Measure.WAIT_NANOS, nanos)
                .add(Measure.SPIN_NANOS, nanos)
                .build();
        return new WaitAggregate(
                lock,
                WaitAggregate.UNKNOWN_INSTANCE,
                stacks.locateCallSite(row.stack.getJavaFrames()),
                row.threadName,
                Phase.ACQUIRE,
                measures,
                DurationHistogram.EMPTY);
    }

    private boolean isIdle(SampleRow row) {
        return row.stack.hasJavaFrame() ? !classifier.runsProgram(row.stack) : row.isSleeping;
    }
}
