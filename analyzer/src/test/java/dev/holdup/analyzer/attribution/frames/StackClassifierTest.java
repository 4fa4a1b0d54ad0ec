package dev.holdup.analyzer.attribution.frames;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Stacks are written innermost first. {@code k:} marks the kernel, {@code ?} no symbol, and a dot Java. */
class StackClassifierTest {
    private static final String LOCKS = "java.util.concurrent.locks.";
    private static final String ACQUIRE = LOCKS + "AbstractQueuedSynchronizer.acquire ";
    private static final String PARK = "jdk.internal.misc.Unsafe.park " + LOCKS + "LockSupport.park ";
    private static final String AWAIT = PARK + LOCKS + "AbstractQueuedSynchronizer$ConditionObject.await ";
    private static final String FUTEX = "k:schedule k:futex_wait k:do_futex k:__x64_sys_futex k:do_syscall_64 ";

    private final StackClassifier classifier = new StackClassifier(List.of(Pattern.compile("^my_lock")));

    private static List<Frame> parseFrames(String stack) {
        List<Frame> frames = new ArrayList<>();
        for (String name : stack.split(" ", -1)) {
            Frame.Kind kind = name.contains(".") ? Frame.Kind.JAVA : Frame.Kind.NATIVE;
            kind = name.startsWith("k:") ? Frame.Kind.KERNEL : name.equals("?") ? Frame.Kind.UNRESOLVED : kind;
            frames.add(new Frame(name.replaceFirst("^k:", ""), 0, kind));
        }
        return frames;
    }

    private String classify(String stack) {
        List<Frame> frames = parseFrames(stack);
        StackClassifier.LockWait wait = classifier.findLockWait(frames);
        String activity =
                wait == null ? "working" : wait.activity().name().toLowerCase(Locale.ROOT) + " on " + wait.type();
        return activity + " at "
                + frames.get(classifier.findCallSiteIndex(frames)).method();
    }

    @Test
    void classifiesSpinlockBackOffAsSpinning() {
        assertThat(classify("k:schedule clock_nanosleep pg_usleep perform_spin_delay s_lock ? XLogInsertRecord main"))
                .isEqualTo("spinning on s_lock at XLogInsertRecord");
    }

    @Test
    void fastPathsAreNotWaits() {
        assertThat(classify("LWLockAttemptLock LWLockAcquire GetSnapshot")).isEqualTo("working at GetSnapshot");
        assertThat(classify("finish_spin_delay LockBufHdr PinBuffer")).isEqualTo("working at PinBuffer");
        assertThat(classify("___pthread_mutex_lock bump")).isEqualTo("working at bump");
        assertThat(classify("k:_raw_spin_lock k:ext4_write write")).isEqualTo("working at write");
        assertThat(classify(ACQUIRE + LOCKS + "ReentrantLock.lock a.B.c")).isEqualTo("working at a.B.c");
    }

    @Test
    void preemptionAndWakeUpsAreNotWaits() {
        assertThat(classify("k:schedule k:irqentry_exit LWLockAcquire f")).isEqualTo("working at f");
        assertThat(classify("k:futex_wake k:do_futex sem_post PGSemaphoreUnlock LWLockRelease f"))
                .isEqualTo("working at f");
    }

    @Test
    void reportsTheOutermostLock() {
        assertThat(classify(FUTEX + "? __new_sem_wait_slow64 PGSemaphoreLock LWLockAcquire XLogFlush"))
                .isEqualTo("parked on LWLock at XLogFlush");
        assertThat(classify("perform_spin_delay LWLockWaitListLock LWLockWakeup LWLockRelease f"))
                .isEqualTo("spinning on LWLock at f");
        assertThat(classify(
                        "k:native_queued_spin_lock_slowpath " + FUTEX + "__GI___lll_lock_wait pthread_mutex_lock f"))
                .isEqualTo("parked on pthread mutex at f");
    }

    @Test
    void attributesAKernelLockToItsKernelCaller() {
        assertThat(classify("k:native_queued_spin_lock_slowpath k:_raw_spin_lock k:ext4_write write a.B.c"))
                .isEqualTo("spinning on kernel spinlock at ext4_write");
        assertThat(classify("k:osq_lock k:rwsem_down_write_slowpath k:down_write k:vm_mmap LWLockAcquire f"))
                .isEqualTo("spinning on kernel rwsem at vm_mmap");
    }

    @Test
    void treatsAFutexAsALockUnlessItMayBeACondition() {
        assertThat(classify(FUTEX + "syscall take main")).isEqualTo("parked on futex at take");
        assertThat(classify(FUTEX + "pthread_cond_wait take")).isEqualTo("working at take");
        assertThat(classify("futex_wait el0_svc pthread_cond_wait take")).startsWith("working");
        assertThat(classify(FUTEX + "? take")).isEqualTo("working at take");
    }

    @Test
    void javaSlowPathsAreWaits() {
        assertThat(classify(ACQUIRE + ACQUIRE + LOCKS + "ReentrantLock$Sync.lock a.B.c"))
                .isEqualTo("spinning on ReentrantLock at a.B.c");
        assertThat(classify(PARK + ACQUIRE + ACQUIRE + "a.Mutex.lock"))
                .isEqualTo("parked on AbstractQueuedSynchronizer at a.Mutex.lock");
        assertThat(classify(PARK + LOCKS + "StampedLock.acquireWrite a.B.c"))
                .isEqualTo("parked on StampedLock at a.B.c");
        assertThat(classify(FUTEX + "pthread_cond_wait PlatformEvent::park ObjectMonitor::enter stub a.B.c"))
                .isEqualTo("parked on monitor at a.B.c");
        assertThat(classify("ObjectMonitor::TrySpin ObjectMonitor::enter a.B.c"))
                .isEqualTo("spinning on monitor at a.B.c");
    }

    @Test
    void conditionsAndLatchesAreNotLocks() {
        assertThat(classify(AWAIT + "a.Pool.borrow")).isEqualTo("working at a.Pool.borrow");
        assertThat(classify(PARK + ACQUIRE + LOCKS + "AbstractQueuedSynchronizer.acquireSharedInterruptibly"
                        + " java.util.concurrent.CountDownLatch.await a.B.c"))
                .isEqualTo("working at a.B.c");
    }

    @Test
    void prefersAnApplicationFrameAsCallSite() {
        assertThat(classify("java.io.PrintStream.write a.Log.info java.lang.Thread.run"))
                .endsWith("a.Log.info");
        assertThat(classify(PARK + "java.io.PrintStream.write java.lang.Thread.run JavaCalls::call"))
                .endsWith("java.io.PrintStream.write");
    }

    @Test
    void treatsAWrapperAsWaitingOnlyIfItIsInnermost() {
        assertThat(classify("my_lock_acquire f")).isEqualTo("spinning on my_lock_acquire at f");
        assertThat(classify(FUTEX + "syscall my_lock_acquire f")).isEqualTo("parked on my_lock_acquire at f");
        assertThat(classify("critical_section my_lock_run f")).isEqualTo("working at critical_section");
        assertThat(classify("pthread_mutex_lock my_lock_acquire f")).isEqualTo("working at f");
        assertThat(classify("s_lock my_lock_acquire f")).isEqualTo("spinning on s_lock at f");
    }

    @Test
    void workersAreIdleOnlyWhileTheyWaitForATask() {
        String getTask =
                "java.util.concurrent.LinkedBlockingQueue.take java.util.concurrent.ThreadPoolExecutor.getTask";
        assertThat(classifier.isIdle(parseFrames(AWAIT + getTask))).isTrue();
        assertThat(classifier.isIdle(parseFrames(PARK + ACQUIRE + ACQUIRE + getTask)))
                .isFalse();
        assertThat(classifier.isIdle(parseFrames("java.lang.Object.wait java.util.TimerThread.mainLoop")))
                .isTrue();
        assertThat(classifier.isIdle(parseFrames("java.lang.Object.wait a.Task.run java.util.TimerThread.mainLoop")))
                .isFalse();
    }

    @Test
    void distinguishesTheFastAndSlowPathsOfAKernelMutex() {
        assertThat(classify("k:mutex_lock k:pipe_write write")).isEqualTo("working at write");
        assertThat(classify("k:__mutex_lock k:pipe_write write")).isEqualTo("spinning on kernel mutex at pipe_write");
        assertThat(classify("k:osq_lock k:__mutex_lock k:__mutex_lock_slowpath k:mutex_lock k:fdget_pos read"))
                .isEqualTo("spinning on kernel mutex at fdget_pos");
    }

    @Test
    void treatsOutlinedAtomicsAsPartOfTheirCaller() {
        assertThat(classify("__aarch64_swp4_acq my_lock f")).isEqualTo("spinning on my_lock at f");
        assertThat(classify("__aarch64_ldadd8_acq_rel my_lock f")).isEqualTo("spinning on my_lock at f");
        assertThat(classify("__aarch64_cas4_acq pthread_mutex_lock f")).isEqualTo("working at f");
    }
}
