package dev.holdup.agent.session;

import dev.holdup.agent.spool.Directories;
import dev.holdup.agent.spool.JvmDirectory;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * The directory to which JFR writes the chunks of all recordings in this JVM.
 *
 * <p>JFR aborts the JVM when a write fails, and polling the free space cannot outrun another writer. So a chunk that no
 * other recording shares, an <em>exclusive</em> chunk, is written into blocks that are already allocated. It is also
 * unlinked, so that JFR's own dumps do not see the padding, and a crash leaves no unfiltered events on disk. A shared
 * chunk is only read: the other recording would write it without Holdup too.
 *
 * <p>JFR calls {@link #prepareChunk} and {@link #openNewChunks} under its recorder lock, so no recording starts between
 * them.
 */
final class JfrRepository implements Closeable {
    private final Supplier<Path> location;
    private final JvmDirectory jvmDirectory;
    private final Queue<RepositoryChunk> openedChunks = new ConcurrentLinkedQueue<>();
    private final List<Path> knownFiles;
    private boolean isChunkExclusive;
    private boolean canUnlink = true;
    private boolean isClosed;

    /** @param location the repository, which {@code jcmd JFR.configure} can move and which need not exist yet */
    JfrRepository(Supplier<Path> location, JvmDirectory jvmDirectory) {
        this.location = location;
        this.jvmDirectory = jvmDirectory;
        knownFiles = listChunkFiles();
    }

    /** Returns the chunks that began since this object was created, in order. The consumer closes them. */
    Queue<RepositoryChunk> openedChunks() {
        return openedChunks;
    }

    void requireFreeSpace() throws IOException {
        Path repository = location.get();
        Directories.requireFreeSpace(
                Files.exists(repository) ? repository : Objects.requireNonNull(repository.getParent()));
    }

    /** Whether the current chunk is shared although no other recording runs. A rotation then makes it exclusive. */
    synchronized boolean needsRotation(boolean isShared) {
        return canUnlink && !isShared && !isChunkExclusive;
    }

    /** Allocates the next chunk's file, because JFR can start a chunk at any time. */
    synchronized void reserveNextChunk() throws IOException {
        Path reservation = getReservationFile();
        if (canUnlink && !isClosed && reservation.toFile().length() < RepositoryChunk.RESERVED_BYTES) {
            try (OutputStream out = new FileOutputStream(reservation.toFile())) {
                RepositoryChunk.writeZeros(out, RepositoryChunk.RESERVED_BYTES);
            }
        }
    }

    /** Substitutes the reservation for the empty file that JFR has just created. The JVM opens it without truncation. */
    synchronized void prepareChunk() throws IOException {
        List<Path> newFiles = new ArrayList<>(listChunkFiles());
        newFiles.removeAll(knownFiles);
        if (canUnlink && newFiles.size() == 1 && newFiles.get(0).toFile().length() == 0) {
            Path reservation = getReservationFile();
            if (Files.exists(reservation)) {
                Files.move(reservation, newFiles.get(0), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    /** Opens the chunk that has just begun, and any that an earlier call failed to open. */
    synchronized void openNewChunks(boolean isShared) throws IOException {
        isChunkExclusive = false;
        if (isClosed) {
            return;
        }
        List<Path> files = listChunkFiles();
        List<Path> newFiles = new ArrayList<>(files);
        newFiles.removeAll(knownFiles);
        for (Path file : newFiles) {
            RepositoryChunk chunk = new RepositoryChunk(file);
            try {
                if (!isShared && canUnlink && newFiles.size() == 1) {
                    makeExclusive(chunk);
                }
            } finally {
                openedChunks.add(chunk);
                knownFiles.add(file);
            }
        }
        knownFiles.retainAll(files);
        if (isShared) {
            release();
        }
    }

    private void makeExclusive(RepositoryChunk chunk) throws IOException {
        try {
            chunk.unlink();
        } catch (IOException e) {
            canUnlink = false;
            jvmDirectory.writeNotice(
                    "no-reservation",
                    "Disk space could not be reserved in JFR's repository, because an open file cannot be replaced"
                            + " there. If that file system fills up suddenly, JFR aborts the JVM.");
            return;
        }
        isChunkExclusive = true;
        chunk.reserveSpace(0);
        Files.setPosixFilePermissions(location.get(), PosixFilePermissions.fromString("rwx------"));
        jvmDirectory.linkRepository(location.get());
    }

    private List<Path> listChunkFiles() {
        List<Path> files = Directories.listEntries(location.get(), "");
        files.removeIf(file -> !file.toString().endsWith(".jfr"));
        return files;
    }

    private Path getReservationFile() {
        return location.get().resolve(JvmDirectory.RESERVATION_FILE);
    }

    private void release() throws IOException {
        Files.deleteIfExists(getReservationFile());
        jvmDirectory.unlinkRepository();
    }

    @Override
    public synchronized void close() throws IOException {
        isClosed = true;
        for (RepositoryChunk chunk = openedChunks.poll(); chunk != null; chunk = openedChunks.poll()) {
            chunk.close();
        }
        release();
    }
}
