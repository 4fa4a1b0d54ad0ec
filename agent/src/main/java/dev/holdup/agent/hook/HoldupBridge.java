package dev.holdup.agent.hook;

import org.jspecify.annotations.Nullable;

/**
 * The only class that instrumented code calls. The build moves it to {@code java.lang}, which every module and class
 * loader can see, so it may refer to nothing but the JDK.
 *
 * <p>Each static hook is inlined, tests something local to its lock or site, and only then calls the instance method of
 * the installed handler. Hooks that come in pairs pass a token through a local variable, so the second does nothing
 * unless the first did.
 *
 * <p>No hook throws, since that could leave one of the program's locks held. The catch blocks call no method, because
 * after a {@code StackOverflowError} the call could throw again.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Concurrent failures can count as one; an atomic update needs a call.
public class HoldupBridge {
    /** Kinds of step in a loop, in the low bits of its flags. */
    public static final int STEP_CAS_FAILURE = 0;

    public static final int STEP_CAS_SUCCESS = 1;
    public static final int STEP_SPIN = 2;
    public static final int STEP_SLEEP = 3;
    public static final int STEP_PARK = 4;
    public static final int STEP_PAUSE = 5;
    public static final int STEP_MASK = 7;

    /** Flags of a loop. */
    public static final int LOOP_SPINS = 8;

    public static final int LOOP_ON_RELEASE = 16;

    /** A loop in the JDK is named by its callers. Above its flags it has a key that distinguishes it from others. */
    public static final int LOOP_FIRST_KEY = 32;

    /** Marks the threads whose last standalone CAS failed, by hash, a cache line apart. A collision costs only accuracy. */
    protected static final byte[] RETRYING_THREADS = new byte[256 * 64];

    /** By identity hash, whether a synchronizer may have samples for its holder to claim. */
    protected static final boolean[] SAMPLED_LOCKS = new boolean[1024];

    protected static final HoldupBridge NO_HANDLER = new HoldupBridge();

    protected static volatile HoldupBridge handler = NO_HANDLER;
    protected static volatile boolean areMonitorHooksEnabled;
    protected static volatile boolean areMountHooksEnabled;

    protected volatile long failureCount;
    protected volatile @Nullable Throwable lastFailure;

    protected HoldupBridge() {}

    /** Starts a synchronizer's slow path. {@code conditionNode} is not null if it reacquires after an await. */
    public static @Nullable Object onAcquireStart(Object lock, @Nullable Object conditionNode) {
        try {
            return handler.startAcquire(lock, conditionNode != null);
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
        return null;
    }

    public static void onAcquireEnd(@Nullable Object token) {
        if (token != null) {
            try {
                handler.endAcquire(token);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static @Nullable Object onParkStart(@Nullable Object blocker, boolean isTimed) {
        try {
            return handler.startPark(blocker, isTimed);
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
        return null;
    }

    public static void onParkEnd(@Nullable Object token) {
        if (token != null) {
            try {
                handler.endPark(token);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static void onTry(boolean succeeded, Object lock) {
        if (!succeeded) {
            try {
                handler.recordFailedTry(lock);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static void onTry(long stamp, Object lock) {
        onTry(stamp != 0, lock);
    }

    /** With a positive {@code timeout}, the failure has been recorded as a wait. */
    public static void onTry(boolean succeeded, Object lock, long timeout) {
        onTry(succeeded || timeout > 0, lock);
    }

    public static void onStateCas(boolean succeeded) {
        if (!succeeded) {
            try {
                handler.recordStateCasFailure();
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static void onUnpark(@Nullable Thread waiter) {
        if (waiter != null) {
            try {
                handler.recordUnpark(waiter);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static void onSignal(Object lock, @Nullable Thread waiter) {
        if (waiter != null) {
            try {
                handler.recordSignal(lock, waiter);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    /** {@code hasContended} says whether any thread has ever queued for this lock. */
    public static void onSharedAcquire(Object lock, boolean hasContended) {
        if (hasContended) {
            try {
                if (mayBeSampled(lock)) {
                    handler.recordSharedAcquisition(lock);
                }
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static @Nullable Object onReleaseStart(Object lock, boolean hasContended, boolean isShared) {
        if (hasContended) {
            try {
                return mayBeSampled(lock) ? handler.startRelease(lock, isShared) : null;
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
        return null;
    }

    public static void onReleaseEnd(boolean isReleased, @Nullable Object token) {
        if (token != null) {
            try {
                handler.endRelease(token, isReleased);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    /** Only sites that have been contended call the two monitor hooks. */
    public static void onMonitorEnter(Object monitor) {
        if (areMonitorHooksEnabled) {
            try {
                handler.recordMonitorEntry(monitor);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static void onMonitorExit(Object monitor) {
        if (areMonitorHooksEnabled) {
            try {
                handler.recordMonitorExit(monitor);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static @Nullable Object onLoopCas(
            boolean succeeded, @Nullable Object lock, @Nullable Object token, int flags) {
        if (!succeeded) {
            try {
                return handler.recordLoopStep(lock, token, flags);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
        return onLoopExit(token);
    }

    public static @Nullable Object onLoopStep(@Nullable Object token, int flags) {
        try {
            return handler.recordLoopStep(null, token, flags);
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
        return token;
    }

    /** Returns the new value of the token, which is always null. */
    public static @Nullable Object onLoopExit(@Nullable Object token) {
        if (token != null) {
            try {
                handler.endLoop(token);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
        return null;
    }

    /** A CAS with no loop around it in its own method. {@code site} is that method, a space, and a variable name. */
    public static void onStandaloneCas(boolean succeeded, String site) {
        try {
            if (!succeeded || RETRYING_THREADS[getThreadSlot()] != 0) {
                handler.recordStandaloneStep(site, succeeded ? STEP_CAS_SUCCESS : STEP_CAS_FAILURE);
            }
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
    }

    public static void onSpinHint(String site) {
        try {
            handler.recordStandaloneStep(site, STEP_SPIN);
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
    }

    /** Starts an interval in which the thread is ignored, such as a wait that the probe API reports. */
    public static @Nullable Object onSuppressionStart() {
        try {
            return handler.startSuppression();
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
        return null;
    }

    public static void onSuppressionEnd(@Nullable Object token) {
        if (token != null) {
            try {
                handler.endSuppression();
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static void onUnmount(Thread virtualThread) {
        try {
            handler.recordUnmount(virtualThread);
        } catch (Throwable e) {
            handler.lastFailure = e;
            handler.failureCount++;
        }
    }

    public static void onMount(Thread virtualThread) {
        if (areMountHooksEnabled) {
            try {
                handler.recordMount(virtualThread);
            } catch (Throwable e) {
                handler.lastFailure = e;
                handler.failureCount++;
            }
        }
    }

    public static boolean isSame(int actual, int expected) {
        return actual == expected;
    }

    public static boolean isSame(long actual, long expected) {
        return actual == expected;
    }

    public static boolean isSame(@Nullable Object actual, @Nullable Object expected) {
        return actual == expected;
    }

    private static boolean mayBeSampled(Object lock) {
        return SAMPLED_LOCKS[System.identityHashCode(lock) & (SAMPLED_LOCKS.length - 1)];
    }

    protected static int getThreadSlot() {
        return (System.identityHashCode(Thread.currentThread()) & 255) << 6;
    }

    protected @Nullable Object startAcquire(Object lock, boolean isReacquisition) {
        return null;
    }

    protected void endAcquire(Object token) {}

    protected @Nullable Object startPark(@Nullable Object blocker, boolean isTimed) {
        return null;
    }

    protected void endPark(Object token) {}

    protected void recordFailedTry(Object lock) {}

    protected void recordStateCasFailure() {}

    protected void recordUnpark(Thread waiter) {}

    protected void recordSignal(Object lock, Thread waiter) {}

    protected void recordSharedAcquisition(Object lock) {}

    protected @Nullable Object startRelease(Object lock, boolean isShared) {
        return null;
    }

    protected void endRelease(Object token, boolean isReleased) {}

    protected void recordMonitorEntry(Object monitor) {}

    protected void recordMonitorExit(Object monitor) {}

    protected @Nullable Object recordLoopStep(@Nullable Object lock, @Nullable Object token, int flags) {
        return null;
    }

    protected void endLoop(Object token) {}

    protected void recordStandaloneStep(String site, int kind) {}

    protected @Nullable Object startSuppression() {
        return null;
    }

    protected void endSuppression() {}

    protected void recordUnmount(Thread virtualThread) {}

    protected void recordMount(Thread virtualThread) {}
}
