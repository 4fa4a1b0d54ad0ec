package dev.holdup.agent.spool;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file completely or not at all, through a temporary file beside it. A replaced file keeps its mode. */
public final class AtomicFile implements AutoCloseable {
    /** Writes a file's bytes to {@code output}. */
    public interface Content {
        void writeTo(OutputStream output) throws IOException;
    }

    private final Path target;
    private final Path temporary;
    private final boolean isPrivate;

    /** With {@code isPrivate}, only the owner may read the result, whatever the umask or the mode of the old file. */
    public AtomicFile(Path target, boolean isPrivate) {
        this.target = target;
        this.isPrivate = isPrivate;
        temporary = target.resolveSibling(
                ".holdup-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".partial");
    }

    public static void write(Path target, boolean isPrivate, Content content) throws IOException {
        try (AtomicFile file = new AtomicFile(target, isPrivate)) {
            file.writeTemporary(content);
            file.commitTo(target);
        }
    }

    public Path getTemporaryPath() {
        return temporary;
    }

    public void writeTemporary(Content content) throws IOException {
        boolean hasPermissions = Files.getFileAttributeView(target, PosixFileAttributeView.class) != null;
        boolean replacesFile = hasPermissions && Files.isRegularFile(target);
        if (replacesFile || (hasPermissions && isPrivate)) {
            Files.createFile(
                    temporary, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } else {
            Files.createFile(temporary);
        }
        // A stream, because an interrupt from the recorded program would close a channel.
        try (OutputStream output = new BufferedOutputStream(new FileOutputStream(temporary.toFile()))) {
            content.writeTo(output);
        }
        if (replacesFile && !isPrivate) {
            copyAttributes(Files.readAttributes(target, PosixFileAttributes.class));
        }
    }

    private void copyAttributes(PosixFileAttributes attributes) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        try {
            view.setGroup(attributes.group());
            view.setOwner(attributes.owner());
        } catch (FileSystemException notPermitted) {
            // Only root may give a file away, so the result belongs to the user who replaced it.
        }
        view.setPermissions(attributes.permissions());
    }

    public Path commitTo(Path destination) throws IOException {
        return Files.move(temporary, destination, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(temporary);
    }
}
