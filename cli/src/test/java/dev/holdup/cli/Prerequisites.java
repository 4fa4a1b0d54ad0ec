package dev.holdup.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What tests need beyond the build. Without it a test skips and says why, but under CI=true it fails. */
public final class Prerequisites {
    private static final Path JVMS = Path.of("/usr/lib/jvm");

    private Prerequisites() {}

    /** The home of a JDK: from JDK17_HOME and so on, else the one that runs the tests, else one in /usr/lib/jvm. */
    public static Path jdk(int version) {
        String variable = "JDK" + version + "_HOME";
        if (System.getenv(variable) != null) {
            return Path.of(System.getenv(variable));
        }
        List<Path> homes = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
        try (Stream<Path> installed = Files.isDirectory(JVMS) ? Files.list(JVMS) : Stream.of()) {
            homes.addAll(installed.sorted().toList());
            for (Path home : homes) {
                Path release = home.resolve("release");
                if (Files.isExecutable(home.resolve("bin/javac"))
                        && Files.exists(release)
                        && Files.readString(release).matches("(?s).*JAVA_VERSION=\"" + version + "\\b.*")) {
                    return home;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw reportMissing("JDK " + version + " is not in " + JVMS + ", and " + variable + " is not set");
    }

    /** The java program of that JDK. */
    public static Path java(int version) {
        return jdk(version).resolve("bin/java");
    }

    /** A program on the PATH. */
    public static Path tool(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> reportMissing(name + " is not on the PATH"));
    }

    public static void requirePerf() {
        Holdup.Result result = Holdup.in(Holdup.ROOT)
                .runProgram(
                        tool("perf"), "record", "-N", "--no-bpf-event", "-e", "cpu-clock", "-o", "/dev/null", "true");
        if (result.status() != 0) {
            throw reportMissing("perf may not record here; see kernel.perf_event_paranoid");
        }
    }

    /** A public file with a known answer. These are not part of the project, so their absence skips in CI too. */
    public static Path data(String name) {
        Path file = Path.of(System.getProperty("holdup.data"), name).normalize();
        assumeTrue(Files.exists(file), file + " is absent");
        return file;
    }

    /** The class path of the test programs and of the probe API. */
    public static String programClassPath() {
        return Holdup.ROOT.resolve("programs/target/classes")
                + File.pathSeparator
                + Holdup.LIB.resolve("holdup-probe.jar");
    }

    /** The class path of the test programs, and of the test dependencies whose file names start so. */
    public static String classPathWith(String... libraries) {
        return Stream.concat(Stream.of(programClassPath()), Stream.of(libraries).map(Prerequisites::library))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** The jar of the test dependency whose file name starts so. */
    public static String library(String prefix) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().startsWith(prefix))
                .findFirst()
                .orElseThrow();
    }

    public static String serviceClassPath() {
        return classPathWith(
                "h2",
                "HikariCP",
                "logback-classic",
                "logback-core",
                "slf4j-api",
                "guava",
                "failureaccess",
                "jackson-databind",
                "jackson-core",
                "jackson-annotations",
                "caffeine",
                "commons-pool2",
                "metrics-core");
    }

    /** Returns the exception that skips the test, or throws an error under {@code CI=true}. */
    public static TestAbortedException reportMissing(String reason) {
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason + ", and tests may not skip in CI");
        }
        return new TestAbortedException(reason);
    }
}
