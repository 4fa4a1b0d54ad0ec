package dev.holdup.agent.spool;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Operations on directories that another process may modify or delete concurrently. */
public final class Directories {
    /** A recording does not start or continue with less free space, so that it never takes the program's last bytes. */
    private static final long MIN_FREE_BYTES = 32L << 20;

    private Directories() {}

    /** Returns the entries whose names start with {@code prefix}, sorted by name. A missing directory has none. */
    public static List<Path> listEntries(Path directory, String prefix) {
        String[] names = directory.toFile().list();
        List<Path> entries = new ArrayList<>();
        if (names != null) {
            Arrays.sort(names);
            for (String name : names) {
                if (name.startsWith(prefix)) {
                    entries.add(directory.resolve(name));
                }
            }
        }
        return entries;
    }

    /** Returns the total size in bytes of the files directly in {@code directory}. */
    public static long getSize(Path directory) {
        return listEntries(directory, "").stream()
                .map(Path::toFile)
                .mapToLong(File::length)
                .sum();
    }

    /** Deletes as much of a tree as possible, without following symbolic links. */
    public static void deleteRecursively(Path root) {
        if (Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
            listEntries(root, "").forEach(Directories::deleteRecursively);
        }
        root.toFile().delete();
    }

    /** Throws if {@code directory} exists and its file system is nearly full. */
    public static void requireFreeSpace(Path directory) throws IOException {
        if (directory.toFile().getUsableSpace() < MIN_FREE_BYTES && Files.exists(directory)) {
            throw new IOException(
                    "the file system of " + directory + " has less than " + (MIN_FREE_BYTES >> 20) + " MB free");
        }
    }
}
