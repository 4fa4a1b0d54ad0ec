package dev.holdup.recorder.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A running {@link ProcessSpec}. Its exit unparks the thread that created this object, so that {@link Polling} reacts at once. */
public final class ChildProcess {
    /** How long a process has to exit before it gets the next stronger signal. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(1);

    private final int pid;
    private final CompletableFuture<ExitStatus> exitStatus = new CompletableFuture<>();

    ChildProcess(int pid) {
        this.pid = pid;
        Thread creator = Thread.currentThread();
        Thread.ofPlatform().daemon().name("process-reaper").start(() -> {
            reapProcess();
            LockSupport.unpark(creator);
        });
    }

    public static ChildProcess start(ProcessSpec command) throws IOException {
        return new ChildProcess(PosixSpawn.spawn(command, null));
    }

    private void reapProcess() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment waitStatus = arena.allocate(JAVA_INT);
            if (LibC.call("waitpid", pid, waitStatus.address()) == pid) {
                exitStatus.complete(ExitStatus.ofWaitStatus(waitStatus.get(JAVA_INT, 0)));
            } else {
                exitStatus.completeExceptionally(new IllegalStateException("waitpid failed for process " + pid));
            }
        }
    }

    public long pid() {
        return pid;
    }

    public boolean isAlive() {
        return !exitStatus.isDone();
    }

    public ExitStatus waitForExit() {
        return exitStatus.join();
    }

    void sendSignal(Signal signal) {
        if (isAlive()) {
            LibC.call("kill", pid, signal.number());
        }
    }

    /** Ends the process and its descendants, by SIGTERM and then SIGKILL, unless it exits within the grace period. */
    public void terminateTree() {
        // Listed first, because a shell that exits leaves its children running, and no longer related to it.
        List<ProcessHandle> tree = ProcessHandle.of(pid).stream()
                .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
                .toList();
        if (!Polling.waitUntil(() -> !isAlive(), GRACE_PERIOD)) {
            tree.forEach(ProcessHandle::destroy);
            Polling.waitUntil(() -> !isAlive(), GRACE_PERIOD);
        }
        tree.forEach(ProcessHandle::destroyForcibly);
    }
}
