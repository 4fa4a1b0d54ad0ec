package dev.holdup.probe.runtime;

import dev.holdup.probe.event.OpenWaitEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reports waits that have not ended, so that a hang or a deadlock is in the recording even if the JVM is killed. */
final class OpenWaitReporter {
    /** Younger waits are likely to end by themselves, and add little if they do not. */
    private static final long MIN_AGE_AT_CHUNK_END_NANOS = 100_000_000;

    private static final long MIN_LOCK_WAIT_AGE_NANOS = 500_000_000;

    /** Most waits outside a lock are idle threads. */
    private static final long MIN_OTHER_WAIT_AGE_NANOS = 2_000_000_000;

    /** Bounds the work between two chunk ends. At a chunk end, every open wait is reported. */
    private static final int MAX_REPORTS_PER_SECOND = 256;

    /** A waiter's stack does not change during its wait, so it is taken once. */
    record Report(String stack, long ageNanos) {}

    private final ProbeRuntime runtime;
    private final ContentionSource source;
    private final StackTable stacks;

    OpenWaitReporter(ProbeRuntime runtime, ContentionSource source, StackTable stacks) {
        this.runtime = runtime;
        this.source = source;
        this.stacks = stacks;
    }

    void report(Function<@Nullable Object, @Nullable TrackedLock> trackedLocks, boolean isChunkEnd) {
        List<ActiveWait> waits = findDueWaits(isChunkEnd);
        takeMissingStacks(waits);
        Set<String> writtenStacks = new HashSet<>();
        Map<TrackedLock, OpenWaitEvent> firstEvents = new HashMap<>();
        for (ActiveWait wait : waits) {
            String stack = Objects.requireNonNull(wait.openReport).stack();
            OpenWaitEvent event = new OpenWaitEvent();
            TrackedLock lock = wait.isLockWait ? trackedLocks.apply(wait.lock) : null;
            if (lock == null) {
                TrackedLock.identify(wait.lock, event);
            } else {
                lock.identifyAsSampled(event);
                describeHolder(lock, event, firstEvents.putIfAbsent(lock, event));
            }
            event.other = !wait.isLockWait;
            event.waiter = wait.thread;
            event.waited = runtime.clock.getNanos() - wait.startNanos;
            wait.openReport = new Report(stack, event.waited);
            // If the wait is open even now, its stack was taken within it, and its end will see the report.
            if (wait.isOpen(runtime)) {
                if (writtenStacks.add(stack)) {
                    event.waiterStack = stack;
                } else {
                    event.waiterStackId = stacks.intern(stack);
                }
                runtime.sink.commit(event);
            }
        }
    }

    /** The holder's stack is taken for a lock's first waiter only. */
    private static void describeHolder(TrackedLock lock, OpenWaitEvent event, @Nullable OpenWaitEvent firstEvent) {
        Thread holder = firstEvent == null ? lock.findOwner() : firstEvent.holder;
        event.holder = holder;
        if (holder != null && firstEvent == null) {
            event.holderStack = StackTable.format(holder.getStackTrace());
        }
    }

    /** Lock waits come first, and among them the oldest, which include any deadlock that others have queued behind. */
    private List<ActiveWait> findDueWaits(boolean isChunkEnd) {
        long now = runtime.clock.getNanos();
        List<ActiveWait> waits = new ArrayList<>();
        Consumer<@Nullable ActiveWait> addIfDue = wait -> {
            if (wait != null && now - wait.startNanos > getDueAge(wait, isChunkEnd)) {
                waits.add(wait);
            }
        };
        runtime.threadRecorders.forEach(recorder -> addIfDue.accept(recorder.getWait()));
        source.collectOpenWaits(addIfDue);
        waits.sort(Comparator.<ActiveWait, Boolean>comparing(wait -> !wait.isLockWait)
                .thenComparingLong(wait -> wait.startNanos - now));
        return isChunkEnd ? waits : waits.subList(0, Math.min(waits.size(), MAX_REPORTS_PER_SECOND));
    }

    /** A wait is reported again each time its age doubles. */
    private static long getDueAge(ActiveWait wait, boolean isChunkEnd) {
        Report report = wait.openReport;
        if (isChunkEnd) {
            return MIN_AGE_AT_CHUNK_END_NANOS;
        } else if (report != null) {
            return 2 * report.ageNanos();
        }
        return wait.isLockWait ? MIN_LOCK_WAIT_AGE_NANOS : MIN_OTHER_WAIT_AGE_NANOS;
    }

    private void takeMissingStacks(List<ActiveWait> waits) {
        List<ActiveWait> unreported =
                waits.stream().filter(wait -> !wait.isReportedAsOpen()).toList();
        Map<String, String> distinctStacks = new HashMap<>();
        // In batches, so that thousands of waiters do not need all their frames in the program's heap at once.
        for (int start = 0; start < unreported.size(); start += MAX_REPORTS_PER_SECOND) {
            List<ActiveWait> batch =
                    unreported.subList(start, Math.min(unreported.size(), start + MAX_REPORTS_PER_SECOND));
            List<StackTraceElement[]> frames = source.getWaiterStacks(batch);
            for (int i = 0; i < batch.size(); i++) {
                String stack = distinctStacks.computeIfAbsent(StackTable.format(frames.get(i)), Function.identity());
                batch.get(i).openReport = new Report(stack, 0);
            }
        }
    }
}
