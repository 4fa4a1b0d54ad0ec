package dev.holdup.agent.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The temporary directory of one recording, with a {@link JvmDirectory} for each JVM. Its owner creates, assembles and
 * deletes it. The owner is the CLI, or a standalone agent.
 */
public final class Spool {
    /** The default size cap. It holds at least 25 minutes of heavy contention. */
    public static final long DEFAULT_MAX_BYTES = 250L << 20;

    private static final String OWNER_LOCK_FILE = "owner";
    private static final String STOP_REQUEST_FILE = "stop";

    private final Path directory;
    private final @Nullable LivenessFileLock ownerLock;

    private Spool(Path directory, @Nullable LivenessFileLock ownerLock) {
        this.directory = directory;
        this.ownerLock = ownerLock;
    }

    /** Creates a spool that only this user can read, and that this process owns. */
    public static Spool create(Path parent, String prefix) throws IOException {
        Path directory;
        Directories.requireFreeSpace(parent);
        try {
            directory = Files.createTempDirectory(parent.toAbsolutePath(), prefix);
        } catch (IOException e) {
            throw new IOException("cannot create a temporary directory in " + parent + ": " + Failures.describe(e), e);
        }
        try {
            return new Spool(directory, new LivenessFileLock(directory.resolve(OWNER_LOCK_FILE)));
        } catch (IOException e) {
            Directories.deleteRecursively(directory);
            throw e;
        }
    }

    /** Opens a spool that another process owns or owned. */
    public static Spool open(Path directory) {
        return new Spool(directory, null);
    }

    public Path directory() {
        return directory;
    }

    /** Returns the directories in the order in which their JVMs started to record. */
    public List<JvmDirectory> listJvmDirectories() {
        return Directories.listEntries(directory, JvmDirectory.PREFIX).stream()
                .map(JvmDirectory::new)
                .toList();
    }

    public void requestStop() throws IOException {
        if (!isStopRequested()) {
            Files.createFile(directory.resolve(STOP_REQUEST_FILE));
        }
    }

    public boolean isStopRequested() {
        return directory.resolve(STOP_REQUEST_FILE).toFile().exists();
    }

    /** Whether the spool has no live owner to assemble it. */
    public boolean isAbandoned() {
        return ownerLock == null && !LivenessFileLock.isHeld(directory.resolve(OWNER_LOCK_FILE));
    }

    /** Keeps the files, and lets another process recover them. */
    public void releaseOwnership() throws IOException {
        if (ownerLock != null) {
            ownerLock.close();
        }
    }

    public void delete() throws IOException {
        Directories.deleteRecursively(directory);
        releaseOwnership();
    }
}
