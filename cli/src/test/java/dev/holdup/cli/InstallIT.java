package dev.holdup.cli;

import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.holdup.programs.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts behind make dist and make install on this build. */
class InstallIT {
    private static final Path PACKAGING = Holdup.ROOT.resolve("packaging");

    @TempDir
    static Path directory;

    private static Holdup shell;
    private static Path release;
    private static String version;

    @BeforeAll
    static void assembleRelease() {
        if (!Files.exists(Holdup.ROOT.resolve("probe/target/holdup-probe.pom"))) {
            throw Prerequisites.reportMissing("A build with -Dquick leaves out the probe API's sources and Javadoc");
        }
        shell = Holdup.in(directory);
        release = directory.resolve("a release");
        version = shell.run("--version").succeeded().out().strip().replace("holdup ", "");
        runWithPrivateUmask(PACKAGING.resolve("assemble.sh"), version, release);
    }

    @Test
    void anInstalledReleaseNeedsNoJdkAndIsReadableByAll() throws IOException {
        Path prefix = directory.resolve("my tools");
        Path program = prefix.resolve("bin/holdup");
        runWithPrivateUmask(PACKAGING.resolve("install.sh"), prefix, release);
        // With AOTMode=on, the JVM refuses to start if the cache does not fit the moved files.
        Holdup withoutJdk =
                Holdup.in(directory).env("JAVA_HOME", "/nonexistent").env("HOLDUP_JAVA_OPTS", "-XX:AOTMode=on");

        assertThat(program).isSymbolicLink();
        withoutJdk
                .runProgram(program, List.of("record -o a.jfr --duration 300ms --sample sinval".split(" ", -1)))
                .succeeded();
        assertThat(withoutJdk.runProgram(program, "report", "a.jfr").succeeded().out())
                .contains("waiting for locks");
        withoutJdk.runProgram(program, "flame", "a.jfr", "-o", "a.html").succeeded();
        withoutJdk
                .runProgram(
                        program,
                        "bench",
                        List.of("--sample sinval --runs 1 --warmup 0 --duration 100ms -o runs".split(" ", -1)))
                .succeeded();
        assertThat(prefix.resolve("share/man/man1/holdup-report.1")).content().contains("\\-\\-focus REGEX");
        try (Stream<Path> installed = Files.walk(prefix)) {
            assertThat(installed)
                    .allSatisfy(file ->
                            assertThat(Files.getPosixFilePermissions(file)).contains(OTHERS_READ));
        }

        shell.runProgram(PACKAGING.resolve("install.sh"), prefix).succeeded();
        try (Stream<Path> remaining = Files.walk(prefix)) {
            assertThat(remaining).allMatch(Files::isDirectory);
        }
    }

    @Test
    void aReleaseRecordsAndAttachesToJdk17() throws IOException {
        Path program = release.resolve("bin/holdup");
        List<Object> target =
                List.of(Prerequisites.java(17), "-cp", Prerequisites.programClassPath(), Ending.class.getName());

        assertThat(shell.runProgram(program, "record", "--", target, "return", 100)
                        .succeeded()
                        .err())
                .contains("Ending.post");
        try (Holdup.Running jvm = shell.startProgram(target, "never", 0)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.size(jvm.out()) > 0);
            assertThat(shell.runProgram(
                                    program, "record", "--pid", jvm.process().pid(), "--duration", "1s")
                            .succeeded()
                            .err())
                    .contains("Ending.post");
        }
    }

    private static void runWithPrivateUmask(Object... command) {
        shell.runProgram("sh", "-c", "umask 077; exec \"$@\"", "sh", List.of(command))
                .succeeded();
    }

    @Test
    void completionOffersTheOptionsOfACommand() {
        String script = "source 'a release/share/bash-completion/completions/holdup';"
                + " COMP_LINE='holdup report --fo'; COMP_WORDS=(holdup report --fo); COMP_CWORD=2;"
                + " _complete_holdup; echo ${COMPREPLY[@]}";

        assertThat(shell.runProgram(Prerequisites.tool("bash"), "-c", script).out())
                .contains("--focus", "--format");
    }

    @Test
    void licencesCoverTheJarsAndThePage() {
        assertThat(release.resolve("licenses/asm/LICENSE")).content().contains("INRIA");
        assertThat(release.resolve("licenses/jackson-core/NOTICE")).isNotEmptyFile();
        assertThat(release.resolve("licenses/npm-packages-in-the-page/LICENSE-page.txt"))
                .content()
                .contains("d3-flame-graph", "d3-selection");
    }

    @Test
    void theProbeArtifactStandsAlone() throws IOException {
        String artifact = release + "/maven/dev/holdup/holdup-probe/" + version + "/holdup-probe-" + version;
        Path source = Files.writeString(
                directory.resolve("Outside.java"),
                "class Outside { public static void main(String[] a) { new dev.holdup.probe.event.SpinEvent().commit(); } }");

        assertThat(Path.of(artifact + ".pom")).content().doesNotContain("<parent>", "<dependency>");
        assertThat(Path.of(artifact + "-sources.jar")).isNotEmptyFile();
        assertThat(Path.of(artifact + "-javadoc.jar")).isNotEmptyFile();
        shell.runProgram(Prerequisites.java(17), "-cp", artifact + ".jar", source)
                .succeeded();
    }

    @Test
    void aMissingOrOldPrerequisiteIsNamed() {
        Holdup.Result build = Holdup.in(directory)
                .env("JAVA_HOME", Prerequisites.jdk(17))
                .runProgram(PACKAGING.resolve("prerequisites.sh"), "no-such-maven");

        assertThat(build.status()).isEqualTo(2);
        assertThat(build.err()).contains("JDK 25", "Maven 3.10").doesNotContain("Node.js");
    }
}
