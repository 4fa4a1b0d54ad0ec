package dev.holdup.recorder.process;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * A child process that waits before {@code exec}, so that a profiler can attach before its first instruction. A shell
 * could wait as well, but would change the environment.
 */
public final class SuspendedProcess {
    private static final int OWNER_READ_WRITE = 0b110_000_000;

    private final Path fifo;
    private final FutureTask<Integer> spawn;
    private final ProcessHandle handle;

    /** Creates a FIFO at {@code fifo}, which the caller deletes. */
    public SuspendedProcess(ProcessSpec command, Path fifo) throws IOException {
        this.fifo = fifo;
        try (Arena arena = Arena.ofConfined()) {
            if (LibC.call("mkfifo", LibC.allocateString(arena, fifo.toString()), OWNER_READ_WRITE) != 0) {
                throw new IOException("cannot create the FIFO " + fifo + ". Record to a local directory");
            }
        }
        // posix_spawn returns only after the exec, so it runs on another thread and the child is found by listing.
        List<ProcessHandle> earlierChildren = ProcessHandle.current().children().toList();
        spawn = new FutureTask<>(() -> PosixSpawn.spawn(command, fifo));
        Thread.ofPlatform().daemon().name("process-spawner").start(spawn);
        Polling.waitUntil(() -> spawn.isDone() || findNewChild(earlierChildren).isPresent(), null);
        if (spawn.isDone()) {
            waitForExec();
        }
        handle = findNewChild(earlierChildren)
                .orElseThrow(() -> new IOException("the command was killed as it started"));
    }

    private static Optional<ProcessHandle> findNewChild(List<ProcessHandle> earlierChildren) {
        return ProcessHandle.current()
                .children()
                .filter(child -> !earlierChildren.contains(child))
                .findAny();
    }

    public ProcessHandle handle() {
        return handle;
    }

    public ChildProcess resume() throws IOException {
        // Opening a FIFO for both reading and writing never blocks, even if the child has died.
        try (var _ = new RandomAccessFile(fifo.toFile(), "rw")) {
            return waitForExec();
        }
    }

    private ChildProcess waitForExec() throws IOException {
        try {
            return new ChildProcess(spawn.get());
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
    }
}
