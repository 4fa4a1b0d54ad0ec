package dev.holdup.analyzer.attribution.frames;

import dev.holdup.analyzer.attribution.frames.StackClassifier.LockWait;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.SampleAggregate.Activity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lock wait in one stack, visiting its frames from the innermost outward. Locks are built on other locks, so
 * an outer lock replaces an inner one: the application requested the outermost.
 */
final class LockWaitDetector {
    private final List<Frame> frames;
    private @Nullable LockType lockType;
    private Activity activity = Activity.WORKING;
    private Phase phase = Phase.ACQUIRE;
    private int endIndex;

    // What the frames visited so far contain.
    private boolean hasSleep;
    private boolean hasUnexplainedFutex;
    private boolean hasFastPath;
    private boolean hasApplicationFrame;

    LockWaitDetector(List<Frame> frames) {
        this.frames = frames;
    }

    /** {@code type} is the lock that the function at {@code index} implements, if it implements a specific one. */
    void visit(int index, FunctionRole role, @Nullable LockType type) {
        boolean isWaiting = lockType != null && !lockType.inKernel();
        switch (role) {
            case FUTEX -> {
                hasSleep = true;
                hasUnexplainedFutex = true;
            }
            case SLEEP -> {
                hasSleep = true;
                hasUnexplainedFutex = false;
                if (LockType.FUTEX.equals(lockType)) {
                    clearWait();
                }
            }
            case SPIN -> setWait(index, type, Activity.SPINNING);
            case PARK -> setWait(index, type, Activity.PARKED);
            case SLOW_PATH -> setWait(index, type, getSlowPathActivity());
            case ACQUIRE -> {
                hasFastPath = true;
                if (isWaiting || hasSleep) {
                    setWait(index, type, isWaiting ? activity : Activity.PARKED);
                }
            }
            case RELEASE -> {
                hasFastPath = true;
                if (isWaiting) {
                    setWait(index, type, activity);
                    phase = Phase.RELEASE;
                }
            }
            case WRAPPER -> {
                // A wrapper may also run the critical section, or the fast path of a known lock.
                if (lockType == null && !hasApplicationFrame && (hasSleep || !hasFastPath)) {
                    setWait(index, type, getSlowPathActivity());
                }
            }
            case LATCH -> clearWait();
            // The missing symbol may be the one that distinguishes a lock from a condition.
            case UNRESOLVED -> hasUnexplainedFutex = false;
            case APPLICATION -> {
                if (frames.get(index).kind() != Frame.Kind.KERNEL) {
                    hasApplicationFrame = true;
                    if (hasUnexplainedFutex && !isOnlyUserFrame(index)) {
                        setWait(index - 1, LockType.FUTEX, Activity.PARKED);
                    }
                }
            }
            case WORKER_LOOP, IDLE, RUNTIME, INTERNAL, AQS_ACQUIRE -> {}
        }
    }

    @Nullable
    LockWait toLockWait() {
        return lockType == null ? null : new LockWait(activity, lockType.name(), lockType.kind(), phase);
    }

    boolean isKernelLockWait() {
        return lockType != null && lockType.inKernel();
    }

    /** The index after the outermost frame of the wait, or 0 if there is no wait. */
    int endIndex() {
        return endIndex;
    }

    /** In a kernel-only stack, such a frame is the name of the process, and the caller of the futex is unknown. */
    private boolean isOnlyUserFrame(int index) {
        return index == frames.size() - 1 && frames.get(index - 1).kind() == Frame.Kind.KERNEL;
    }

    private Activity getSlowPathActivity() {
        return hasSleep || activity == Activity.PARKED ? Activity.PARKED : Activity.SPINNING;
    }

    private void setWait(int index, @Nullable LockType type, Activity waitActivity) {
        lockType = type;
        activity = waitActivity;
        endIndex = index + 1;
        hasUnexplainedFutex = false;
    }

    private void clearWait() {
        lockType = null;
        endIndex = 0;
    }
}
