package dev.holdup.analyzer.attribution.stack;

import static dev.holdup.analyzer.attribution.stack.JavaNames.getQualifier;

import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Infers the application's packages from the class that the JVM, a launcher or a test runner started. */
public final class ApplicationFinder {
    /** Programs that exist to call the user's code by reflection. */
    private static final Pattern LAUNCHER = Pattern.compile(
            "(org\\.springframework\\.boot\\.loader|org\\.apache\\.maven|org\\.codehaus\\.(plexus|mojo)|(worker\\.)?org\\.gradle"
                    + "|org\\.junit|junit|org\\.testng|com\\.intellij|org\\.eclipse\\.jdt|org\\.openjdk\\.jmh|io\\.quarkus\\.bootstrap|com\\.sun\\.tools\\.javac)\\.");

    private static final Pattern REFLECTION =
            Pattern.compile("java\\.lang\\.reflect\\.Method\\.invoke$|\\.jmh_generated\\.");

    private ApplicationFinder() {}

    /** {@code mainClass} is empty if it was not recorded. It is then the outermost frame of {@code mainThreadStacks}. */
    public static ApplicationPackages find(
            String mainClass,
            Stream<List<Frame>> mainThreadStacks,
            Stream<List<Frame>> allStacks,
            StackResolver stacks) {
        String started = !mainClass.isEmpty()
                ? mainClass
                : mainThreadStacks
                        .filter(frames ->
                                !frames.isEmpty() && frames.getLast().method().endsWith(".main"))
                        .map(frames -> getQualifier(frames.getLast().method()))
                        .findFirst()
                        .orElse("");
        if (started.isEmpty()) {
            return ApplicationPackages.UNKNOWN;
        }
        Stream<String> classes = LAUNCHER.matcher(started).lookingAt()
                ? allStacks.flatMap(frames -> findLaunchedClass(frames, stacks).stream())
                : Stream.of(started);
        return new ApplicationPackages(
                classes.map(ApplicationPackages::getOrganization).collect(Collectors.toUnmodifiableSet()));
    }

    /** Returns the outermost class that a launcher called by reflection or through a generated stub. */
    private static Optional<String> findLaunchedClass(List<Frame> frames, StackResolver stacks) {
        boolean isCalledByLauncher = false;
        boolean isReflective = false;
        for (Frame frame : frames.reversed()) {
            if (LAUNCHER.matcher(frame.method()).lookingAt()) {
                isCalledByLauncher = true;
                isReflective = false;
            } else if (REFLECTION.matcher(frame.method()).find()) {
                isReflective = isCalledByLauncher;
            } else if (stacks.isProgramFrame(frame) && !ApplicationPackages.isGenerated(frame)) {
                if (isReflective) {
                    return Optional.of(getQualifier(frame.method()));
                }
                isCalledByLauncher = false;
            }
        }
        return Optional.empty();
    }
}
