package dev.holdup.agent.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * The file in which a recording is saved.
 *
 * @param overwrite whether it may replace a file; if not, and {@code path} is in use, it gets the next free name
 */
public record RecordingOutput(Path path, boolean overwrite) {
    private static final int TRIAL_WRITE_BYTES = 1 << 16;

    /** The first of {@code name.jfr}, {@code name-2.jfr} and so on that is not in use. */
    public static Path findFreePath(Path preferred) {
        String name = String.valueOf(preferred.getFileName());
        int dotIndex = name.indexOf('.', 1) < 0 ? name.length() : name.indexOf('.', 1);
        Path candidate = preferred;
        for (int number = 2; isInUse(candidate); number++) {
            candidate = preferred.resolveSibling(name.substring(0, dotIndex) + "-" + number + name.substring(dotIndex));
        }
        return candidate;
    }

    /** An empty file, such as {@code mktemp} creates, may be replaced. */
    public static boolean isInUse(Path path) {
        return Files.isRegularFile(path) ? path.toFile().length() > 0 : Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    /** Throws before the run, and not after it, if the file cannot be written. */
    public void checkWritable() throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException("cannot write " + path + ": it is not a regular file");
        }
        try (AtomicFile trial = new AtomicFile(path, false)) {
            trial.writeTemporary(output -> output.write(new byte[TRIAL_WRITE_BYTES]));
        } catch (IOException e) {
            throw wrapFailure(e);
        }
    }

    /** Returns the path that the file got. */
    public Path write(AtomicFile.Content content) throws IOException {
        try (AtomicFile file = new AtomicFile(path, false)) {
            file.writeTemporary(content);
            return file.commitTo(overwrite ? path : findFreePath(path));
        } catch (IOException e) {
            throw wrapFailure(e);
        }
    }

    private IOException wrapFailure(IOException cause) {
        return new IOException("cannot write " + path + ": " + Failures.describe(cause), cause);
    }
}
