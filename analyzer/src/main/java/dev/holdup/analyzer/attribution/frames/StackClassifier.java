package dev.holdup.analyzer.attribution.frames;

import dev.holdup.analyzer.attribution.frames.FunctionTable.Entry;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.SampleAggregate.Activity;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Determines from a stack alone its call site, whether it waits for a lock, and whether it is an idle worker.
 *
 * <p>Frames are innermost first. Each call traverses the stack, so classify a distinct stack once. Thread-safe.
 */
public final class StackClassifier {
    private static final Entry UNRESOLVED = new Entry(FunctionRole.UNRESOLVED, null);

    private final List<Pattern> wrapperPatterns;
    private final Map<String, Entry> entriesByMethod = new ConcurrentHashMap<>();

    /** Methods that match one of {@code wrapperPatterns} are the user's own lock functions. */
    public StackClassifier(List<Pattern> wrapperPatterns) {
        this.wrapperPatterns = List.copyOf(wrapperPatterns);
    }

    /**
     * A stack's wait for a lock.
     *
     * @param activity spinning or parked; running in the slow path of a lock counts as spinning
     * @param type such as {@code LWLock} or {@code ReentrantLock}
     */
    public record LockWait(Activity activity, String type, Lock.Kind kind, Phase phase) {
        /** A stack does not identify the lock instance, so the lock is named after {@code callSite}. */
        public Lock toLock(@Nullable Frame callSite) {
            return new Lock(callSite == null ? "unknown caller" : callSite.method(), type, kind);
        }
    }

    /** The results of {@link #findCallSiteIndex} and {@link #findLockWait}. */
    public record Classification(
            int callSiteIndex, @Nullable LockWait lockWait) {}

    public Classification classify(List<Frame> frames) {
        LockWaitDetector detector = detectLockWait(frames);
        return new Classification(findCallSiteIndex(frames, detector), detector.toLockWait());
    }

    /** Returns null if the stack is working, is in the fast path of a lock, or waits for a condition or a task. */
    public @Nullable LockWait findLockWait(List<Frame> frames) {
        return detectLockWait(frames).toLockWait();
    }

    /**
     * Returns the index of the innermost application frame outside the lock; otherwise that of the innermost JDK or
     * kernel frame; otherwise the frame count. The call site of a kernel lock is the kernel function that acquires it.
     */
    public int findCallSiteIndex(List<Frame> frames) {
        return findCallSiteIndex(frames, detectLockWait(frames));
    }

    private int findCallSiteIndex(List<Frame> frames, LockWaitDetector detector) {
        boolean isKernelLock = detector.isKernelLockWait();
        boolean javaFramesOnly = !isKernelLock && hasJavaFrame(frames);
        int fallbackIndex = frames.size();
        for (int i = detector.endIndex(); i < frames.size(); i++) {
            Frame frame = frames.get(i);
            if (!getEntry(frame).role().canBeCallSite() || (javaFramesOnly && frame.kind() != Frame.Kind.JAVA)) {
                continue;
            }
            if (isKernelLock || !isImplementationFrame(frame)) {
                return i;
            }
            fallbackIndex = Math.min(fallbackIndex, i);
        }
        return fallbackIndex;
    }

    /** Returns whether {@code frame} belongs to a lock, the JDK or the kernel, or has no symbol. */
    public boolean isImplementationFrame(Frame frame) {
        FunctionRole role = getEntry(frame).role();
        return frame.kind() == Frame.Kind.KERNEL || role == FunctionRole.RUNTIME || !role.canBeCallSite();
    }

    /** Returns whether a worker waits for a task. A worker that contends for the lock of its queue is not idle. */
    public boolean isIdle(List<Frame> frames) {
        boolean isInTask = false;
        for (Frame frame : frames) {
            FunctionRole role = getEntry(frame).role();
            if (role == FunctionRole.IDLE || (role == FunctionRole.WORKER_LOOP && !isInTask)) {
                return findLockWait(frames) == null;
            }
            isInTask |= role == FunctionRole.APPLICATION && frame.kind() == Frame.Kind.JAVA;
        }
        return false;
    }

    private LockWaitDetector detectLockWait(List<Frame> frames) {
        LockWaitDetector detector = new LockWaitDetector(frames);
        for (int i = 0; i < frames.size(); i++) {
            Entry entry = getEntry(frames.get(i));
            FunctionRole role = entry.role();
            if (role == FunctionRole.AQS_ACQUIRE) {
                // Frames have no signatures. The slow path is the overload that AQS itself calls.
                boolean isCalledByAqs = i + 1 < frames.size()
                        && FunctionTable.isAqsMethod(frames.get(i + 1).method());
                role = isCalledByAqs ? FunctionRole.SLOW_PATH : FunctionRole.ACQUIRE;
            }
            detector.visit(i, role, entry.lockType());
        }
        return detector;
    }

    private static boolean hasJavaFrame(List<Frame> frames) {
        for (Frame frame : frames) {
            if (frame.kind() == Frame.Kind.JAVA) {
                return true;
            }
        }
        return false;
    }

    private Entry getEntry(Frame frame) {
        if (frame.kind() == Frame.Kind.UNRESOLVED) {
            return UNRESOLVED;
        }
        // Unlike get, computeIfAbsent may lock even if the key is present.
        Entry entry = entriesByMethod.get(frame.method());
        return entry != null ? entry : entriesByMethod.computeIfAbsent(frame.method(), this::lookUp);
    }

    private Entry lookUp(String method) {
        Entry entry = FunctionTable.lookUp(method);
        boolean isWrapper = entry.role().canBeCallSite()
                && wrapperPatterns.stream()
                        .anyMatch(pattern -> pattern.matcher(method).find());
        return isWrapper ? new Entry(FunctionRole.WRAPPER, new LockType(method, Lock.Kind.LOCK, false)) : entry;
    }
}
