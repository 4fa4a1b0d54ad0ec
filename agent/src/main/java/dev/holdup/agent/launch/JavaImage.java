package dev.holdup.agent.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDK or a jlink image, as its {@code release} file describes it.
 *
 * @param featureVersion such as 17; 1 for Java 8 and earlier
 * @param modules empty where the file does not list them
 */
public record JavaImage(int featureVersion, List<String> modules) {
    private static final int MIN_FEATURE_VERSION = 17;

    /** The image that has {@code program} in its {@code bin} directory, or beside it as jpackage lays it out. */
    public static Optional<JavaImage> findForProgram(Path program) {
        try {
            Path home = program.toRealPath().resolveSibling("..");
            Path packagedRuntime = home.resolve("lib/runtime");
            return read((Files.isDirectory(packagedRuntime) ? packagedRuntime : home).resolve("release"));
        } catch (IOException | IllegalArgumentException notAnImage) {
            return Optional.empty();
        }
    }

    public boolean isSupported() {
        return featureVersion >= MIN_FEATURE_VERSION;
    }

    boolean lacksModule(String name) {
        return !modules.isEmpty() && !modules.contains(name);
    }

    private static Optional<JavaImage> read(Path releaseFile) throws IOException {
        Properties release = new Properties();
        try (InputStream input = Files.newInputStream(releaseFile)) {
            release.load(input);
        }
        Matcher version = Pattern.compile("\\d+").matcher(release.getProperty("JAVA_VERSION", ""));
        List<String> modules =
                JvmArguments.splitWords(release.getProperty("MODULES", "").replace('"', ' '));
        return version.find()
                ? Optional.of(new JavaImage(Integer.parseInt(version.group()), modules))
                : Optional.empty();
    }
}
