package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.blame.BlameAccount.HolderActivity;
import dev.holdup.analyzer.attribution.join.SampleJoin.HolderSample;
import dev.holdup.analyzer.attribution.naming.LockNames;
import dev.holdup.analyzer.attribution.sample.SampleClassifier;
import dev.holdup.analyzer.attribution.sample.WaitLocationIndex.AwaitedLock;
import dev.holdup.analyzer.attribution.stack.CallSiteLocator;
import dev.holdup.analyzer.attribution.stack.CodeSiteIndex;
import dev.holdup.analyzer.attribution.stack.ProgramStack;
import dev.holdup.analyzer.attribution.stack.StackResolver;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.SampleAggregate.Clock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.reader.event.CodeSite;
import org.jspecify.annotations.Nullable;

/**
 * Interprets a holder's stacks for the sources of {@link HolderEvidence}.
 *
 * @param clock the clock of the holders' samples
 * @param sampleIntervalNanos the time that one of those samples represents, or NaN
 */
public record HolderAnalyzer(
        StackResolver stacks,
        CodeSiteIndex sites,
        SampleClassifier sampleClassifier,
        LockNames names,
        Clock clock,
        double sampleIntervalNanos) {
    public HolderActivity getActivity(HolderSample sample, Lock heldLock) {
        Stack stack = locateCallSite(sample.row().stack);
        Lock awaitedLock = findAwaitedLock(sample);
        if (sample.isInGcPause()) {
            return new HolderActivity(stack, HolderState.GC_PAUSE, null);
        } else if (awaitedLock != null && !awaitedLock.equals(heldLock)) {
            return new HolderActivity(stack, HolderState.WAITING, awaitedLock);
        }
        return new HolderActivity(stack, sample.row().isSleeping ? HolderState.OFF_CPU : HolderState.RUNNING, null);
    }

    @Nullable
    Lock findAwaitedLock(HolderSample sample) {
        WaitRow wait = sample.enclosingWait();
        if (wait != null) {
            Lock lock = names.getLock(wait.instance);
            return lock.isIdle() ? null : lock;
        }
        AwaitedLock awaited = sampleClassifier.findAwaitedLock(sample.row());
        return awaited == null ? null : awaited.lock();
    }

    Stack locateCallSite(ProgramStack stack) {
        return new CallSiteLocator(stacks, sites).locate(stack);
    }

    Stack locateCallSite(Stack recorded) {
        return locateCallSite(stacks.removeHoldupFrames(recorded));
    }

    boolean hasCodeSites() {
        return !sites.isEmpty();
    }

    /** Returns the frames from {@code index} outwards. */
    Stack getHolderStack(Stack stack, int index) {
        return stacks.locateCallSite(
                stack.frames().subList(index, stack.frames().size()));
    }

    /**
     * Returns the index of the frame that holds the account's lock, or -1. It prefers a frame whose code names the lock,
     * then one in a method where other threads waited for it, and then any that holds a monitor.
     */
    int findHoldingFrame(Stack stack, BlameAccount account) {
        boolean isMonitor = account.lock.kind() == Lock.Kind.MONITOR;
        int firstInWaitingMethod = -1;
        int firstInMonitor = -1;
        for (int i = 0; i < stack.frames().size(); i++) {
            Frame frame = stack.frames().get(i);
            boolean isInMonitor = false;
            for (CodeSite site : sites.getSitesInMethod(frame)) {
                boolean isAcquisition = isMonitor
                        ? site.role() == CodeSite.Role.MONITOR && site.containsLine(frame.line())
                        : site.role() == CodeSite.Role.CALL;
                if (isAcquisition && site.lockName().equals(account.lock.name())) {
                    return i;
                }
                isInMonitor |= isAcquisition && isMonitor;
            }
            boolean mayHold = isInMonitor || !isMonitor || sites.isEmpty();
            if (firstInWaitingMethod < 0 && mayHold && account.waitingMethods.contains(frame.method())) {
                firstInWaitingMethod = i;
            }
            if (firstInMonitor < 0 && isInMonitor) {
                firstInMonitor = i;
            }
        }
        return firstInWaitingMethod >= 0 ? firstInWaitingMethod : firstInMonitor;
    }
}
