package dev.holdup.recorder.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Receives the signals that are sent to Holdup, and forwards them to the running command. None of them ends this JVM, so
 * a recording is always saved. It requires {@link SignalBlockingExec} and {@code -Xrs}.
 */
public final class SignalMonitor {
    private final Invocation invocation = Invocation.getCurrent();
    private final Thread mainThread = Thread.currentThread();
    private final ProcessGroupSentinel sentinel = new ProcessGroupSentinel();
    private volatile boolean interrupted;
    private @Nullable ChildProcess target;
    private @Nullable Signal undeliveredRequest;

    private SignalMonitor() {}

    public static SignalMonitor start() {
        SignalMonitor monitor = new SignalMonitor();
        Thread.ofPlatform().daemon().name("signal-monitor").start(monitor::receiveSignals);
        return monitor;
    }

    /** Whether SIGINT, SIGTERM or SIGHUP has arrived, unless the caller ignores it, as {@code nohup} does. */
    public boolean isInterrupted() {
        return interrupted;
    }

    /** Also delivers a termination request that arrived while the process was being started. */
    public synchronized void forwardTo(ChildProcess process) {
        target = process;
        if (undeliveredRequest != null) {
            process.sendSignal(undeliveredRequest);
            undeliveredRequest = null;
        }
    }

    private void receiveSignals() {
        long signals = Signal.allocateFullSet(Arena.global());
        MemorySegment number = Arena.global().allocate(JAVA_INT);
        while (true) {
            LibC.callChecked("sigwait", signals, number.address());
            handleSignal(Signal.of(number.get(JAVA_INT, 0)));
            LockSupport.unpark(mainThread);
        }
    }

    private synchronized void handleSignal(Signal signal) {
        // The command is in Holdup's process group, so it already has a signal that was sent to the group.
        if (!sentinel.wasSignalled() && target != null) {
            target.sendSignal(signal);
        }
        if (signal.isTerminationRequest() && !invocation.ignoresSignal(signal.number())) {
            interrupted = true;
            undeliveredRequest = target == null || !target.isAlive() ? signal : null;
        }
    }
}
