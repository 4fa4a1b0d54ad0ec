package dev.holdup.agent.naming;

import dev.holdup.agent.bytecode.Instructions;
import dev.holdup.agent.bytecode.Origin;
import dev.holdup.agent.bytecode.WaitLoopFinder;
import dev.holdup.probe.event.SiteEvent;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Reads, in the code along one stack, the name of the lock that it waited for and the loop that retried. */
final class StackAnalyzer {
    /** How far up a lock is followed through parameters, or a result through wrappers. The analyzer looks as far. */
    private static final int MAX_CALLERS = 3;

    private static final int RECEIVER = -1;

    private final SiteRegistry sites;

    StackAnalyzer(SiteRegistry sites) {
        this.sites = sites;
    }

    /** Names the lock that the program's innermost frame called into, and returns that name if the code shows one. */
    @Nullable
    String nameLock(List<CallerFrame> stack, @Nullable Class<?> lockClass) throws AnalyzerException {
        int first = 0;
        while (first < stack.size() && isImplementationFrame(stack.get(first), lockClass)) {
            first++;
        }
        int operandIndex = RECEIVER;
        for (int i = first; i > 0 && i < Math.min(stack.size(), first + MAX_CALLERS); i++) {
            CallSite call = CallSite.of(stack.get(i), stack.get(i - 1));
            Origin origin = call == null ? null : call.getOperand(operandIndex);
            if (call == null || origin == null) {
                return null;
            } else if (origin.name() != null) {
                sites.add(call.toSite(SiteEvent.CALL, origin.name()));
                return origin.name();
            } else if (origin.parameter() < 0) {
                return null;
            }
            sites.add(call.toSite(SiteEvent.PASSED, null));
            operandIndex = origin.parameter();
        }
        return null;
    }

    /** The JDK, a synchronizer of the program's own, and the lock-like methods of the class that is built around it. */
    private boolean isImplementationFrame(CallerFrame frame, @Nullable Class<?> lockClass) {
        if (frame.isJdk()) {
            return true;
        }
        boolean isWrapper = lockClass != null
                && AbstractOwnableSynchronizer.class.isAssignableFrom(lockClass)
                && isInSamePackage(frame, lockClass)
                && (Instructions.isAcquireName(frame.method()) || Instructions.isReleaseName(frame.method()));
        if (isWrapper) {
            sites.add(new Site(SiteEvent.WRAPPER, frame.className() + '.' + frame.method(), 0, 0, null));
        }
        return isWrapper;
    }

    private static boolean isInSamePackage(CallerFrame frame, Class<?> lockClass) {
        return !ClassFiles.isJdk(lockClass.getClassLoader())
                && frame.className().startsWith(lockClass.getPackageName());
    }

    /**
     * Looks for the caller that repeats the innermost frame's standalone compare-and-set or spin hint.
     *
     * @param name what the compare-and-set changes, if its own method shows that
     */
    void findLoop(List<CallerFrame> stack, boolean isHint, @Nullable String name) throws AnalyzerException {
        for (int i = 1; i < Math.min(stack.size(), MAX_CALLERS + 1); i++) {
            CallSite call = CallSite.of(stack.get(i), stack.get(i - 1));
            if (call == null) {
                return;
            }
            WaitLoopFinder loops = new WaitLoopFinder(call.flow(), call.origins(), Set.of());
            BitSet loop = isHint ? loops.findSpinLoop(call.index()) : loops.findRetryLoop(call.index(), false);
            if (!loop.isEmpty()) {
                if (!isInsideWaitLoop(loops, call.index())) {
                    sites.add(
                            call.toSite(SiteEvent.RETRY, isHint ? call.origins().getLoopSubjectName(loop) : name));
                    nameLock(stack, null);
                }
                return;
            } else if (!isHint && !call.returnsValue()) {
                return;
            }
        }
    }

    private static boolean isInsideWaitLoop(WaitLoopFinder loops, int index) {
        return loops.find(true).stream().anyMatch(loop -> loop.instructions().get(index));
    }
}
