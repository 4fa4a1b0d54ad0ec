package dev.holdup.agent.spool;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * A file lock that shows other processes that this one is alive. The operating system releases it however the process
 * ends, and unlike a process id it is valid across container boundaries.
 */
final class LivenessFileLock implements Closeable {
    private final RandomAccessFile file;

    LivenessFileLock(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        try {
            // Only isHeld competes, briefly. An interrupt during lock() would close the channel.
            while (file.getChannel().tryLock() == null) {
                LockSupport.parkNanos(100_000);
            }
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Must not be called for a lock of this process: closing any descriptor of a file releases the lock on it. */
    static boolean isHeld(Path path) {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            return file.getChannel().tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (IOException e) {
            // For example, this process has no free descriptor. The holder is then assumed to be alive.
            return path.toFile().exists();
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
