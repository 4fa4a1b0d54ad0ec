package dev.holdup.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReportIT {
    private static final String STACKS = """
            main;parse 3000
            main;bind;plan 660
            main;bind;readQueue;copy 31
            main;bind;readQueue;s_lock 309
            main;größe;my_lock 50
            """;

    @TempDir
    Path directory;

    private Holdup holdup;

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(directory.resolve("a.collapsed"), STACKS);
        Files.createFile(directory.resolve("empty"));
        holdup = Holdup.in(directory)
                .env("HOLDUP", Holdup.LAUNCHER)
                .env("TERM", "xterm")
                .env("NO_COLOR", "");
    }

    @Test
    void focusReportsTheSpinShareOfAFunction() {
        assertThat(holdup.run("report", "a.collapsed", "--focus", "bind")
                        .succeeded()
                        .out())
                .contains("34% of bind is in readQueue, and 91% of that is spinning.")
                .doesNotContain("P99", "\033");
    }

    @Test
    void standardInputIsMergedWithFilesAndTheExtensionImpliesTheFormat() {
        holdup.stdin(directory.resolve("a.collapsed"))
                .run("report", "-", "a.collapsed", "--lock-frames", "my_lock", "-o", "out.json")
                .succeeded();
        JsonNode report = holdup.runProgram("cat", "out.json").json();

        assertThat(report.at("/totals/samples").asInt()).isEqualTo(8100);
        assertThat(report.at("/totals/waitSamples").asInt()).isEqualTo(718);
        assertThat(report.at("/totals/waitNanos").isNull()).isTrue();
        assertThat(report.at("/locks/1/sites/0/method").asString()).isEqualTo("größe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"report", "flame"})
    void outputIsIndependentOfOptionOrder(String command) throws IOException {
        String extension = command.equals("report") ? ".csv" : ".collapsed";
        holdup.run(command, "a.collapsed", "a.collapsed", "-o", "last" + extension)
                .succeeded();
        holdup.run(command, "-o", "first" + extension, "a.collapsed", "a.collapsed")
                .succeeded();

        assertThat(directory.resolve("last" + extension))
                .hasSameTextualContentAs(directory.resolve("first" + extension))
                .content()
                .contains("readQueue", "618");
        assertThat(holdup.run(command, "a.collapsed", "-o", "a.collapsed").err())
                .containsAnyOf("is an input", "implies");
        assertThat(Files.readString(directory.resolve("a.collapsed"))).isEqualTo(STACKS);
    }

    @Test
    void gzipMembersThatArriveSlowlyAllCount() {
        String members = "{ seq -f 'f%.0f 1' 50000 | gzip -1; sleep 1; gzip -c a.collapsed; }";

        assertThat(runShell(members + " | \"$HOLDUP\" report - --format json")
                        .json()
                        .at("/totals/samples")
                        .asInt())
                .isEqualTo(54_050);
    }

    @Test
    void ranksCountersByParksAndListsUncontendedLocksOnlyWithAll() throws IOException {
        Files.writeString(directory.resolve("server.log"), """
                PID 7 lwlock 0: shacq 0 exacq 100 blk 5 spindelay 0
                PID 7 lwlock 1: shacq 0 exacq 100 blk 25 spindelay 2
                PID 7 lwlock 9: shacq 900 exacq 0 blk 0 spindelay 0
                """);

        assertThat(holdup.run("report", "server.log", "--name", "0-1=Buffers").out())
                .containsPattern("Buffers \\(LWLock\\) ×2 +30 +100% +0 +200 +2 +0.1500 +0.0100")
                .contains("Never contended: 1 lock");
        assertThat(holdup.run("report", "server.log", "--all", "--by", "instance", "--format", "json")
                        .json()
                        .get("instances")
                        .findValuesAsString("instance"))
                .containsExactly("1", "0", "9");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "reprot a.collapsed|no command 'reprot'",
                "report missing|missing does not exist",
                "report empty|empty is empty",
                "report a.collapsed --fromat csv|Did you mean",
                "report a.collapsed --format html|text, json, csv, markdown",
                "report a.collapsed --by method|no --by 'method'. Use one of lock, site, holder,",
                "report a.collapsed --focus (|not a regular expression",
                "report a.collapsed --from 2026-05-01T12:00|with its offset",
                "report a.collapsed --from -1s --to -5s|--from is not before --to",
                "report . -o a.collapsed --format text|is an input",
                "report a.collapsed -o nowhere/out.txt|directory does not exist",
                "report a.collapsed -o /dev/full|No space left"
            })
    void badUsageGetsOneLineThatNamesTheCause(String arguments, String cause) {
        assertThat(holdup.run(List.of(arguments.split(" "))).refusal()).contains(cause);
    }

    @Test
    void runningOutOfMemoryGetsOneLineWithTheRemedy() throws IOException {
        writeManySites(300_000);

        assertThat(holdup.env("HOLDUP_JAVA_OPTS", "-Xmx16m")
                        .run("report", "many.collapsed")
                        .refusal())
                .contains("Out of memory", "HOLDUP_JAVA_OPTS=-Xmx");
    }

    @Test
    void aReaderThatStopsEarlyIsNoError() throws IOException {
        writeManySites(3000);
        Holdup.Result result =
                runShell("{ \"$HOLDUP\" report many.collapsed --format json; echo status $? >&2; } | head -1");

        assertThat(result.out()).isEqualTo("{\n");
        assertThat(result.err()).contains("status 0").doesNotContain("holdup:", "Exception");
    }

    @Test
    void outputIsTheSameInAnyLocale() {
        // The shell spells the names, so that the test's own locale plays no part.
        String report = "name=$(printf 'gr\\303\\266\\303\\237e'); cp a.collapsed $name;"
                + " \"$HOLDUP\" report $name --lock-frames my_lock --focus \"$name|bind\"";
        String plain = runShell("export LC_ALL=C; " + report).succeeded().out();
        holdup.env("HOLDUP_JAVA_OPTS", "-Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-9");

        assertThat(plain).contains("größe (my_lock)", "1,050");
        assertThat(runShell("export LC_ALL=C.UTF-8 TZ=Asia/Tokyo; " + report).out())
                .isEqualTo(plain);
    }

    @Test
    void aTerminalGetsColourAndItsOwnWidthUnlessNoColorIsSet() {
        String report = "stty cols 40; \"$HOLDUP\" report a.collapsed 2>/dev/null";

        assertThat(runOnTerminal(report)).contains("\033[1m");
        assertThat(runOnTerminal("export NO_COLOR=1; " + report).lines())
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).doesNotContain("\033").hasSizeLessThanOrEqualTo(40));
    }

    @Test
    void longWorkShowsProgressOnATerminalOnly() {
        // The input ends only once the progress line has been seen, so the test waits for no fixed time.
        String slowInput = "{ cat a.collapsed; until grep -q [R]eading screen; do sleep 0.1; done; }";

        assertThat(runOnTerminal(slowInput + " | \"$HOLDUP\" report -")).containsPattern("Reading -, \\d+ s");
        assertThat(runShell("{ cat a.collapsed; sleep 2; } | \"$HOLDUP\" report -")
                        .err())
                .doesNotContain("Reading");
    }

    @Test
    void writesOnlyTheResultWithAnotherCollector() {
        Holdup.Result result =
                holdup.env("HOLDUP_JAVA_OPTS", "-XX:+UseParallelGC").run("report", "a.collapsed", "--format", "json");

        assertThat(result.succeeded().json().at("/totals/waitSamples").asInt()).isEqualTo(309);
        assertThat(result.err().lines()).allMatch(line -> line.startsWith("warning: An on-CPU profile"));
    }

    @Test
    void textReportLoadsNoJsonOrCsvLibrary() {
        assertThat(holdup.env("HOLDUP_JAVA_OPTS", "-Xlog:class+load -XX:AOTMode=off")
                        .run("report", "a.collapsed")
                        .succeeded()
                        .out())
                .contains("dev.holdup.analyzer.report.text.TextReport")
                .doesNotContain("tools.jackson", "org.apache.commons.csv");
    }

    private void writeManySites(int count) throws IOException {
        Files.writeString(
                directory.resolve("many.collapsed"),
                IntStream.range(0, count)
                        .mapToObj(i -> "main;f" + i + ";s_lock 1\n")
                        .collect(Collectors.joining()));
    }

    private Holdup.Result runShell(String script) {
        return holdup.runProgram("sh", "-c", script);
    }

    private String runOnTerminal(String script) {
        return holdup.env("SHELL", "/bin/sh")
                .runProgram(Prerequisites.tool("script"), "-qfec", "unset COLUMNS; " + script, "screen")
                .succeeded()
                .out();
    }
}
