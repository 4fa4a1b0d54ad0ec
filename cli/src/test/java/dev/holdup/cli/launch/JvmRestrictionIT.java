package dev.holdup.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.Ending;
import dev.holdup.programs.PlainSystemLoader;
import dev.holdup.programs.ProcessStarter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM that cannot take the agent runs unharmed, and one that is not recorded is named. */
class JvmRestrictionIT {
    private static final String CUSTOM_LOADER = "-Djava.system.class.loader=" + PlainSystemLoader.class.getName();

    @TempDir
    static Path sharedDirectory;

    /** A class-data archive accepts only jars. */
    private static List<Object> program;

    @TempDir
    Path directory;

    @BeforeAll
    static void createJar() {
        Path jar = sharedDirectory.resolve("programs.jar");
        Holdup.in(sharedDirectory)
                .runProgram(
                        Prerequisites.jdk(25).resolve("bin/jar"),
                        "cf",
                        jar,
                        "-C",
                        Holdup.ROOT.resolve("programs/target/classes"),
                        ".")
                .succeeded();
        program = List.of("-cp", jar, Ending.class.getName(), "return", 300);
    }

    private Result record(Object... command) {
        return Holdup.in(directory).run("record", "-q", "--force", "-o", "out.jfr", "--", List.of(command));
    }

    private void assertProgramRan(Result result) {
        assertThat(result.succeeded().out()).matches("ready \\d+\n");
    }

    private void assertWaitsWereRecorded() {
        assertThat(Holdup.in(directory)
                        .run("report", "out.jfr", "--format", "json")
                        .succeeded()
                        .json()
                        .get("locks")
                        .findValuesAsString("method"))
                .contains(Ending.class.getName() + ".post");
    }

    @ParameterizedTest
    @CsvSource({
        "17, -XX:ArchiveClassesAtExit=archive, -Xshare:auto",
        "21, -XX:+AutoCreateSharedArchive, -XX:SharedArchiveFile=archive"
    })
    @Execution(CONCURRENT)
    void aJvmThatWritesClassDataRunsUnrecorded(int jdk, String flag, String otherFlag) throws IOException {
        Files.writeString(directory.resolve("arguments"), flag + "\n" + otherFlag + " -Xlog:cds=off\n");

        Result result = record(Prerequisites.java(jdk), "@arguments", program);

        assertProgramRan(result);
        assertThat(result.err()).containsOnlyOnce("writes class data for " + flag.replace("=archive", ""));
        assertThat(directory.resolve("archive")).isNotEmptyFile();
    }

    @Test
    @Execution(CONCURRENT)
    void anAotCacheIsWrittenUnrecordedAndThenUsedWithTheAgent() {
        Result training = record(Prerequisites.java(25), "-XX:AOTCacheOutput=app.aot", program);
        assertThat(training.succeeded().err()).contains("writes class data for -XX:AOTCacheOutput");

        Result result = record(Prerequisites.java(25), "-XX:AOTCache=app.aot", "-XX:AOTMode=on", program);

        assertProgramRan(result);
        assertThat(result.err()).isEmpty();
        assertWaitsWereRecorded();
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    @Execution(CONCURRENT)
    void aCustomSystemLoaderIsRecordedByJfrAndAsyncProfiler(int jdk) {
        Result result = record(Prerequisites.java(jdk), CUSTOM_LOADER, "-Xshare:off", program);

        assertProgramRan(result);
        assertThat(result.err()).contains("JFR and async-profiler alone", "-Djava.system.class.loader");
        assertWaitsWereRecorded();
    }

    @Test
    @Execution(CONCURRENT)
    void anImageWithoutJavaInstrumentIsRecordedThroughItsScript() throws IOException {
        Holdup.in(directory)
                .runProgram(
                        Prerequisites.jdk(25).resolve("bin/jlink"), "--add-modules", "java.base", "--output", "image")
                .succeeded();
        Path script = Files.writeString(directory.resolve("image/bin/app"), "#!/bin/sh\n\"${0%/*}/java\" \"$@\"\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();

        // Through sh, because another test's fork may still hold the new file open for writing.
        Result result = record("sh", script, program);

        assertProgramRan(result);
        assertThat(result.err()).contains("by async-profiler alone", "lacks the module java.instrument");
        assertWaitsWereRecorded();
    }

    @Test
    @Execution(CONCURRENT)
    void toolOptionsReachOnlyTheProgram() {
        Result result = Holdup.in(directory)
                .env("JAVA_TOOL_OPTIONS", "-Xlog:gc:file=jvm-%p.log")
                .run("record", "-q", "--", Prerequisites.java(17), program);

        assertThat(directory.toFile().list())
                .containsExactlyInAnyOrder("holdup.jfr", "jvm-" + parsePid(result) + ".log");
    }

    @Test
    @Execution(CONCURRENT)
    void aJvmWhoseScriptReplacesToolOptionsIsNamed() {
        // It sleeps for many times the pause between two scans of the process table.
        String script = "\"$0\" -version; JAVA_TOOL_OPTIONS=-Dpassword=secret \"$0\" \"$@\" 2000 2>/dev/null";

        Result result = record("sh", "-c", script, Prerequisites.java(17), program.subList(0, 4));

        assertThat(result.err())
                .contains("JVM " + parsePid(result) + " (" + Ending.class.getName() + ") was not recorded", "replaced")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"clear", "JAVA_TOOL_OPTIONS=-Xmx64m"})
    @Execution(CONCURRENT)
    void aJvmThatAJvmStartsIsRecordedWhateverItsEnvironment(String change) {
        assertProgramRan(record(startFromJvm(change), Prerequisites.java(17), program));
        assertWaitsWereRecorded();
    }

    @Test
    @Execution(CONCURRENT)
    void aRestrictedJvmDoesNotInheritTheAgentFromItsParent() throws IOException {
        // Only the parent JVM sees the flag: the command line does not mention it.
        Files.writeString(directory.resolve("loader"), CUSTOM_LOADER + " -Xshare:off");

        Result result = record("nice", startFromJvm("JDK_JAVA_OPTIONS=@loader"), Prerequisites.java(17), program);

        assertProgramRan(result);
        assertThat(result.err()).contains("-Djava.system.class.loader");
        assertWaitsWereRecorded();
    }

    @Test
    @Execution(CONCURRENT)
    void aClearedEnvironmentStaysEmpty() {
        assertThat(record(startFromJvm("clear"), Prerequisites.tool("env"))
                        .succeeded()
                        .out())
                .isEmpty();
    }

    private static List<Object> startFromJvm(String environmentChange) {
        return List.of(
                Prerequisites.java(25),
                "-cp",
                Prerequisites.programClassPath(),
                ProcessStarter.class.getName(),
                environmentChange);
    }

    private static String parsePid(Result result) {
        return result.succeeded().out().strip().replace("ready ", "");
    }
}
