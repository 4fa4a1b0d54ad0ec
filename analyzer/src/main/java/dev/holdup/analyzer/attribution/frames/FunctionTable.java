package dev.holdup.analyzer.attribution.frames;

import static dev.holdup.analyzer.attribution.frames.FunctionRole.ACQUIRE;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.APPLICATION;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.AQS_ACQUIRE;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.FUTEX;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.IDLE;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.INTERNAL;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.LATCH;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.PARK;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.RELEASE;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.RUNTIME;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.SLEEP;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.SLOW_PATH;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.SPIN;
import static dev.holdup.analyzer.attribution.frames.FunctionRole.WORKER_LOOP;

import dev.holdup.analyzer.model.Lock.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The known lock, runtime and worker functions. A key is a function, a method, a class with its nested classes, or a
 * package with its subpackages; the longest matching key applies. A key also matches with leading underscores.
 */
final class FunctionTable {
    /** {@code lockType} is null unless the function belongs to one specific lock implementation. */
    record Entry(FunctionRole role, @Nullable LockType lockType) {}

    private static final String LOCKS_PACKAGE = "java.util.concurrent.locks.";
    private static final String AQS_PREFIX = LOCKS_PACKAGE + "AbstractQueued";

    /**
     * The prefixes of glibc's aliases and of system call wrappers; the brackets of Rust's {@code <Type>::method}; symbol
     * versions; and parameter lists, but not the receiver in Go's {@code sync.(*Mutex).Lock}.
     */
    private static final Pattern DECORATION =
            Pattern.compile("^_*(?:GI_+)?(?:libc_|new_|x64_|arm64_|se_|do_(?=sys)|<)?|>(?=::)|@.*|(?<!\\.)\\(.*");

    /** Families of functions: PostgreSQL's lock helpers and atomics, and the compiler's outlined atomics on Arm. */
    private static final Pattern INTERNAL_PREFIX =
            Pattern.compile("LWLock|pg_atomic_|aarch64_(?:cas|swp|ld[a-z]{3}\\d)");

    /** The characters at which a name may continue after a key. */
    private static final String NAME_SEPARATORS = ".$:< ";

    private static final int MAX_KEY_LENGTH = 128;
    private static final Map<String, Entry> ENTRIES = new HashMap<>();

    static {
        addPostgresFunctions();
        addLibcFunctions();
        addRustFunctions();
        addGoFunctions();
        addKernelFunctions();
        addHotSpotFunctions();
        addJdkFunctions();
        addWorkerFunctions();
    }

    private FunctionTable() {}

    static Entry lookUp(String method) {
        // DTrace and VTune write module`function.
        String symbol = method.substring(method.indexOf('`') + 1);
        Entry exact = ENTRIES.get(symbol);
        if (exact != null) {
            return exact;
        }
        String name = DECORATION.matcher(symbol).replaceAll("");
        for (int end = Math.min(name.length(), MAX_KEY_LENGTH); end > 0; end--) {
            if (end == name.length() || NAME_SEPARATORS.indexOf(name.charAt(end)) >= 0) {
                Entry entry = ENTRIES.get(name.substring(0, end));
                if (entry != null) {
                    return entry;
                }
            }
        }
        return new Entry(INTERNAL_PREFIX.matcher(name).lookingAt() ? INTERNAL : APPLICATION, null);
    }

    static boolean isAqsMethod(String method) {
        return method.startsWith(AQS_PREFIX);
    }

    private static void addPostgresFunctions() {
        LockType spinlock = new LockType("s_lock", Kind.SPIN, false);
        add(SPIN, spinlock, "s_lock perform_spin_delay");
        add(INTERNAL, "tas spin_delay init_spin_delay finish_spin_delay pg_usleep SpinLockAcquire");
        add(INTERNAL, "PGSemaphoreUnlock");
        add(PARK, new LockType("PGSemaphore", Kind.LOCK, false), "PGSemaphoreLock");

        LockType lwLock = new LockType("LWLock", Kind.LOCK, false);
        add(ACQUIRE, lwLock, """
                LWLockAcquire LWLockAcquireCommon LWLockAcquireWithVar LWLockAcquireOrWait LWLockConditionalAcquire
                LWLockWaitForVar LWLockConflictsWithVar LWLockAttemptLock LWLockWaitListLock""");
        add(SLOW_PATH, lwLock, "LWLockQueueSelf LWLockDequeueSelf");
        add(RELEASE, lwLock, """
                LWLockRelease LWLockReleaseInternal LWLockReleaseClearVar LWLockReleaseAll LWLockWakeup
                LWLockUpdateVar""");

        LockType header = new LockType("buffer header", Kind.SPIN, false);
        add(ACQUIRE, header, "LockBufHdr");
        add(SPIN, header, "WaitBufHdrUnlocked");

        LockType content = new LockType("buffer content", Kind.LOCK, false);
        add(ACQUIRE, content, "BufferLockAcquire BufferLockAttempt");
        add(SLOW_PATH, content, "BufferLockQueueSelf BufferLockDequeueSelf");
        add(RELEASE, content, "BufferLockWakeup");

        add(SPIN, new LockType("RWOptSpin", Kind.SPIN, false), "RWOptSpinAcquire_slowpath RWOptSpinRead_wait");
    }

    private static void addLibcFunctions() {
        LockType mutex = new LockType("pthread mutex", Kind.LOCK, false);
        add(ACQUIRE, mutex, """
                pthread_mutex_lock pthread_mutex_lock_full pthread_mutex_trylock pthread_mutex_timedlock
                pthread_mutex_clocklock pthread_mutex_clocklock_common pthread_mutex_cond_lock
                lll_mutex_lock_optimized mtx_lock gthread_mutex_lock std::mutex::lock std::recursive_mutex::lock""");
        add(PARK, mutex, "lll_lock_wait lll_timedlock_wait lll_clocklock_wait psynch_mutexwait");
        add(RELEASE, mutex, "pthread_mutex_unlock pthread_mutex_unlock_usercnt std::mutex::unlock");
        add(PARK, new LockType("libc lock", Kind.LOCK, false), "lll_lock_wait_private");

        LockType rwlock = new LockType("pthread rwlock", Kind.LOCK, false);
        add(ACQUIRE, rwlock, """
                pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_timedrdlock pthread_rwlock_timedwrlock
                pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock pthread_rwlock_rdlock_full
                pthread_rwlock_wrlock_full pthread_rwlock_rdlock_full64 pthread_rwlock_wrlock_full64""");
        add(RELEASE, rwlock, "pthread_rwlock_unlock");

        // Its fast path is one instruction of the same function, so a profile cannot distinguish the two.
        add(SPIN, new LockType("pthread spinlock", Kind.SPIN, false), "pthread_spin_lock");

        add(FUTEX, """
                futex_wait futex_wait_queue futex_wait_queue_me futex_wait_setup futex_do_wait futex_lock_pi""");
        add(SLEEP, """
                pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait pthread_cond_wait_common
                pthread_cond_timedwait64 pthread_join pthread_clockjoin_ex pthread_timedjoin_ex pthread_barrier_wait
                sem_wait sem_timedwait sem_clockwait sem_wait_slow sem_wait_slow64 do_futex_wait semop semtimedop
                futex_abstimed_wait futex_abstimed_wait64 futex_abstimed_wait_cancelable futex_wait_cancelable
                futex_abstimed_wait_cancelable64 futex_abstimed_wait_common futex_abstimed_wait_common64
                std::__atomic_futex_unsigned_base""");
        add(INTERNAL, """
                syscall syscall_cancel syscall_cancel_arch internal_syscall_cancel sched_yield sem_post lll_lock_wake
                lll_lock_wake_private lll_unlock_wake pthread_spin_unlock std::lock_guard std::unique_lock
                std::scoped_lock std::shared_lock std::shared_mutex std::__shared_mutex_pthread""");
    }

    private static void addRustFunctions() {
        add(SLOW_PATH, new LockType("Rust lock", Kind.LOCK, false), """
                std::sys::sync::mutex::futex::Mutex::lock_contended std::sys::sync::rwlock::futex::RwLock::read_contended
                std::sys::sync::rwlock::futex::RwLock::write_contended parking_lot::raw_mutex::RawMutex::lock_slow
                parking_lot::raw_rwlock::RawRwLock::lock_exclusive_slow parking_lot::raw_rwlock::RawRwLock::lock_shared_slow
                std::sys::unix::locks::futex_mutex::Mutex::lock_contended""");
        add(INTERNAL, """
                std::sync::mutex std::sync::rwlock std::sync::poison::mutex std::sync::poison::rwlock
                std::sys::sync::mutex std::sys::sync::rwlock std::sys::pal::unix::futex std::sys::unix::futex
                core::sync::atomic lock_api parking_lot::raw_mutex parking_lot::raw_rwlock parking_lot_core""");
        add(SLEEP, """
                std::sys::sync::condvar std::sys::sync::thread_parking std::thread::park std::thread::park_timeout
                parking_lot::condvar""");
    }

    private static void addGoFunctions() {
        LockType mutex = new LockType("sync.Mutex", Kind.LOCK, false);
        // Go 1.24 moved the implementation to internal/sync.
        for (String packageName : List.of("sync", "internal/sync")) {
            add(INTERNAL, packageName + ".(*Mutex)");
            add(SLOW_PATH, mutex, packageName + ".(*Mutex).lockSlow");
            add(PARK, mutex, packageName + ".runtime_SemacquireMutex");
        }
        LockType rwMutex = new LockType("sync.RWMutex", Kind.LOCK, false);
        add(INTERNAL, "sync.(*RWMutex) runtime.futex runtime.futexsleep");
        addMethods(ACQUIRE, rwMutex, "sync.(*RWMutex)", "Lock RLock");
        add(PARK, rwMutex, "sync.runtime_SemacquireRWMutex sync.runtime_SemacquireRWMutexR");
        add(SLEEP, "runtime.notesleep runtime.notetsleep_internal runtime.semasleep");
    }

    private static void addKernelFunctions() {
        LockType spinlock = new LockType("kernel spinlock", Kind.SPIN, true);
        add(SPIN, spinlock, """
                queued_spin_lock_slowpath native_queued_spin_lock_slowpath pv_queued_spin_lock_slowpath
                queued_read_lock_slowpath queued_write_lock_slowpath xen_spin_lock_slow xen_lock_spinning
                kvm_lock_spinning resilient_queued_spin_lock_slowpath""");
        add(INTERNAL, """
                raw_spin_lock raw_spin_lock_irq raw_spin_lock_irqsave raw_spin_lock_bh raw_read_lock raw_write_lock
                raw_read_lock_irqsave raw_write_lock_irq raw_write_lock_irqsave raw_read_lock_bh raw_write_lock_bh
                do_raw_spin_lock raw_spin_rq_lock_nested down_read down_write down_read_killable down_write_killable
                entry_SYSCALL_64 entry_SYSCALL_64_after_hwframe entry_SYSCALL_64_fastpath system_call_fastpath
                do_syscall_64 sys_call sys_futex SyS_futex do_futex el0t_64_sync el0t_64_sync_handler el0_svc
                do_el0_svc el0_svc_common invoke_syscall down_read_interruptible mutex_lock mutex_lock_interruptible
                mutex_lock_killable mutex_lock_io ww_mutex_lock rt_mutex_lock""");
        add(SLEEP, "schedule_preempt_disabled");

        LockType mutex = new LockType("kernel mutex", Kind.LOCK, true);
        add(SPIN, mutex, "osq_lock mutex_spin_on_owner mutex_optimistic_spin");
        // mutex_lock is the fast path and __mutex_lock the slow path, whose wrappers are often tail calls.
        add(SLOW_PATH, mutex, """
                __mutex_lock __mutex_lock_common __ww_mutex_lock mutex_lock_slowpath mutex_lock_killable_slowpath
                mutex_lock_interruptible_slowpath ww_mutex_lock_slowpath rt_mutex_slowlock""");

        LockType rwsem = new LockType("kernel rwsem", Kind.LOCK, true);
        add(SPIN, rwsem, "rwsem_spin_on_owner rwsem_optimistic_spin");
        add(SLOW_PATH, rwsem, """
                rwsem_down_read_slowpath rwsem_down_write_slowpath rwsem_down_read_failed rwsem_down_write_failed
                call_rwsem_down_read_failed call_rwsem_down_write_failed""");
    }

    private static void addHotSpotFunctions() {
        LockType monitor = new LockType("monitor", Kind.MONITOR, false);
        add(SLOW_PATH, monitor, """
                ObjectMonitor::enter ObjectMonitor::EnterI ObjectMonitor::ReenterI ObjectMonitor::enter_internal
                ObjectMonitor::reenter_internal ObjectMonitor::enter_with_contention_mark""");
        add(SPIN, monitor, "ObjectMonitor::TrySpin ObjectMonitor::try_spin ObjectMonitor::spin_enter");
        add(SLEEP, """
                Parker::park os::PlatformEvent::park PlatformEvent::park Unsafe_Park os::PlatformMonitor::wait
                PlatformMonitor::wait""");
        add(INTERNAL, """
                ObjectMonitor ObjectSynchronizer LightweightSynchronizer SpinPause InterpreterRuntime::monitorenter
                InterpreterRuntime::monitorenter_obj SharedRuntime::complete_monitor_locking_C
                SharedRuntime::monitor_enter_helper Runtime1::monitorenter complete_monitor_locking_Java""");
    }

    private static void addJdkFunctions() {
        add(RUNTIME, "java javax.crypto javax.management javax.net javax.security jdk sun com.sun.crypto");
        add(RUNTIME, "com.sun.jmx com.sun.proxy com.sun.org");
        add(INTERNAL, """
                java.util.concurrent.locks java.util.concurrent.atomic java.lang.invoke jdk.internal.misc.Unsafe
                sun.misc.Unsafe jdk.internal.misc.InternalLock jdk.internal.misc.VirtualThreads jdk.internal.vm
                java.lang.Thread.onSpinWait java.lang.Thread.yield java.lang.Thread.yield0 java.lang.VirtualThread
                java.lang.System$2 java.lang.System$1 java.lang.Object.wait java.lang.Object.wait0
                dev.holdup.probe dev.holdup.agent dev.holdup.recorder""");
        add(SLEEP, "jdk.internal.misc.Unsafe.park sun.misc.Unsafe.park");
        addMethods(SLEEP, null, LOCKS_PACKAGE + "LockSupport", "park parkNanos parkUntil");
        add(INTERNAL, "dev.holdup.samples.locks");

        LockType aqs = new LockType("AbstractQueuedSynchronizer", Kind.LOCK, false);
        for (String className : List.of(AQS_PREFIX + "Synchronizer", AQS_PREFIX + "LongSynchronizer")) {
            addMethods(AQS_ACQUIRE, aqs, className, "acquire");
            addMethods(SLOW_PATH, aqs, className, """
                    acquireQueued doAcquireInterruptibly doAcquireNanos doAcquireShared doAcquireSharedInterruptibly
                    doAcquireSharedNanos""");
        }
        for (String name : List.of("ReentrantLock", "ReentrantReadWriteLock")) {
            add(ACQUIRE, new LockType(name, Kind.LOCK, false), LOCKS_PACKAGE + name);
        }
        LockType stampedLock = new LockType("StampedLock", Kind.LOCK, false);
        add(ACQUIRE, stampedLock, LOCKS_PACKAGE + "StampedLock");
        addMethods(SLOW_PATH, stampedLock, LOCKS_PACKAGE + "StampedLock", "acquireRead acquireWrite");
        add(ACQUIRE, new LockType("Semaphore", Kind.SEMAPHORE, false), "java.util.concurrent.Semaphore");
        add(LATCH, "java.util.concurrent.CountDownLatch.await");
    }

    private static void addWorkerFunctions() {
        add(IDLE, """
                java.util.concurrent.ThreadPoolExecutor.getTask java.util.concurrent.ForkJoinPool.awaitWork
                java.lang.ref.Reference.waitForReferencePendingList java.lang.ref.ReferenceQueue.remove
                java.lang.VirtualThread.unblockVirtualThreads org.eclipse.jetty.util.thread.QueuedThreadPool.idleJobPoll
                org.eclipse.jetty.util.thread.QueuedThreadPool$Runner.idleJobPoll""");
        add(WORKER_LOOP, """
                java.util.TimerThread.mainLoop java.util.concurrent.DelayScheduler.loop
                java.lang.ref.Reference$ReferenceHandler.run
                java.awt.EventQueue.getNextEvent java.util.prefs.AbstractPreferences$EventDispatchThread.run
                sun.nio.ch.Poller.pollerLoop sun.nio.ch.Poller.pollLoop sun.nio.ch.Poller.subPollerLoop
                sun.nio.ch.EPollPort$EventHandlerTask.run sun.nio.fs.AbstractWatchService.take
                sun.net.www.http.KeepAliveCache.run sun.net.httpserver.ServerImpl$Dispatcher.run
                jdk.internal.net.http.HttpClientImpl$SelectorManager.run
                jdk.jfr.internal.PlatformRecorder.periodicTask jdk.jfr.internal.PlatformRecorder.takeNap
                com.sun.jmx.remote.internal.ServerCommunicatorAdmin$Timeout.run
                org.apache.tomcat.util.threads.TaskQueue.take org.apache.tomcat.util.threads.TaskQueue.poll
                org.apache.tomcat.util.threads.ThreadPoolExecutor.getTask
                org.apache.tomcat.util.net.NioEndpoint$Poller.run org.apache.catalina.core.StandardServer.await
                org.eclipse.jetty.util.thread.QueuedThreadPool.join
                org.eclipse.jetty.util.thread.ReservedThreadExecutor$ReservedThread.reservedWait
                org.eclipse.jetty.util.thread.ReservedThreadExecutor$ReservedThread.waitForTask
                org.eclipse.jetty.io.ManagedSelector.nioSelect org.eclipse.jetty.io.ManagedSelector.select
                io.netty.util.concurrent.SingleThreadEventExecutor.takeTask
                io.netty.util.concurrent.GlobalEventExecutor.takeTask io.netty.util.HashedWheelTimer$Worker.waitForNextTick
                io.netty.channel.nio.SelectedSelectionKeySetSelector.select io.netty.channel.nio.NioEventLoop.select
                io.netty.channel.nio.NioIoHandler.select io.netty.channel.epoll.Native.epollWait
                io.netty.channel.epoll.Native.epollWait0 io.netty.channel.kqueue.Native.keventWait
                org.jboss.threads.EnhancedQueueExecutor$ThreadBody.run
                org.jboss.threads.EnhancedQueueExecutor$PoolThreadNode.park org.xnio.nio.WorkerThread.run
                kotlinx.coroutines.scheduling.CoroutineScheduler$Worker.park kotlinx.coroutines.DefaultExecutor.run
                scala.concurrent.forkjoin.ForkJoinPool.scan akka.dispatch.forkjoin.ForkJoinPool.scan
                org.quartz.simpl.SimpleThreadPool$WorkerThread.run org.quartz.core.QuartzSchedulerThread.run
                ch.qos.logback.core.AsyncAppenderBase$Worker.run com.lmax.disruptor.BlockingWaitStrategy.waitFor
                com.lmax.disruptor.TimeoutBlockingWaitStrategy.waitFor
                org.apache.logging.log4j.core.async.TimeoutBlockingWaitStrategy.waitFor
                org.apache.cassandra.concurrent.SEPWorker.run org.h2.mvstore.FileStore$BackgroundWriterThread.run
                org.h2.mvstore.MVStore$BackgroundWriterThread.run""");
    }

    private static void add(FunctionRole role, String names) {
        add(role, null, names);
    }

    /** {@code names} are separated by whitespace. */
    private static void add(FunctionRole role, @Nullable LockType type, String names) {
        Entry entry = new Entry(role, type);
        for (String name : names.replace('\n', ' ').split(" ", -1)) {
            ENTRIES.put(name, entry);
        }
    }

    private static void addMethods(FunctionRole role, @Nullable LockType type, String className, String methods) {
        for (String method : methods.replace('\n', ' ').split(" ", -1)) {
            add(role, type, className + "." + method);
        }
    }
}
