package dev.holdup.agent.launch;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell does. */
public final class SearchPath {
    private SearchPath() {}

    /** Empty also where this JVM's charset cannot represent the path. */
    public static Optional<Path> findProgram(String name, Map<String, String> environment) {
        Stream<File> candidates = name.contains("/")
                ? Stream.of(new File(name))
                : Arrays.stream(environment
                                .getOrDefault("PATH", "/usr/bin:/bin")
                                .split(":", -1))
                        .map(directory -> new File(directory.isEmpty() ? "." : directory, name));
        try {
            return candidates
                    .filter(file -> file.isFile() && file.canExecute())
                    .findFirst()
                    .map(File::toPath);
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
