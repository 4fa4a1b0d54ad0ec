package dev.holdup.cli.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.report.Formats;
import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.SlowHolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Each output of {@code holdup flame} against the JSON report, on a real recording and on inputs without times. */
class FlameIT {
    private static final String SAMPLES = "main;bind;read_queue;s_lock 30\nmain;work 70\n";

    @TempDir
    static Path directory;

    private static Holdup holdup;
    private static JsonNode report;

    @BeforeAll
    static void record() throws IOException {
        holdup = Holdup.in(directory);
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        List<Object> program = List.of(java, "-cp", Prerequisites.programClassPath(), SlowHolder.class.getName());
        holdup.run("record", "-o", "app.jfr", "--", program).succeeded();
        report = holdup.run("report", "app.jfr", "--format", "json").succeeded().json();
        Files.writeString(directory.resolve("samples.collapsed"), SAMPLES);
        Files.writeString(
                directory.resolve("counters.log"), "PID 7 lwlock WALWrite 0: shacq 10 exacq 900 blk 45 spindelay 3\n");
    }

    @Test
    void collapsedStacksAddUpToTheReport() {
        List<String> lines = holdup.run("flame", "app.jfr", "--format", "collapsed")
                .succeeded()
                .out()
                .lines()
                .toList();
        long total = lines.stream()
                .mapToLong(line -> Long.parseLong(line.replaceAll(".* ", "")))
                .sum();
        assertThat(total).isCloseTo(report.at("/totals/waitNanos").asLong(), within(1L));
        assertThat(lines)
                .anyMatch(line -> line.matches(".*SlowHolder.append;.*;\\[waiting for SlowHolder.journal] \\d+"));
    }

    @Test
    void goToolPprofFindsTheSameTotalsLinesAndLabels() {
        Path go = Prerequisites.tool("go");
        holdup.run("flame", "app.jfr", "-o", "wait.pb.gz").succeeded();
        JsonNode lock = report.at("/locks/0");
        String focus = "-tagfocus=lock=" + lock.get("name").asString();
        Holdup.Result top = holdup.runProgram(
                go, "tool", "pprof", "-top", "-lines", "-unit=ns", "-nodefraction=0", focus, "wait.pb.gz");
        Matcher totals = Pattern.compile("accounting for (\\d+)ns, .* of (\\d+)ns total")
                .matcher(top.succeeded().out());
        assertThat(totals.find()).as(top.out()).isTrue();
        // Each stack is rounded to a nanosecond, and only the grand total has the remainders.
        assertThat(Long.parseLong(totals.group(1)))
                .isCloseTo(lock.get("waitNanos").asLong(), within(100L));
        assertThat(Long.parseLong(totals.group(2)))
                .isCloseTo(report.at("/totals/waitNanos").asLong(), within(1L));
        assertThat(top.out())
                .contains("Type: delay", lock.at("/sites/0/method").asString() + " :" + lock.at("/sites/0/line"));
    }

    @Test
    void samplesAloneAreExportedAsCpuAndReadBackUnchanged() {
        Holdup.Result result = holdup.run("flame", "samples.collapsed", "--format", "collapsed")
                .succeeded();
        assertThat(result.out()).isEqualTo(SAMPLES);
        assertThat(result.err()).contains("--measure cpu");
    }

    @Test
    void refusesAMeasureOrAnExportThatWouldBeEmpty() {
        assertThat(holdup.run("flame", "samples.collapsed", "--measure", "blame", "-o", "none.html")
                        .refusal())
                .contains("no data for --measure blame", "It has: cpu.");
        assertThat(holdup.run("flame", "counters.log", "-o", "none.pb.gz").refusal())
                .contains("no stacks");
        assertThat(holdup.run("flame", "samples.collapsed", "--focus", "absent", "-o", "none.collapsed")
                        .refusal())
                .contains("--focus", "absent");
        assertThat(directory).isDirectoryNotContaining("glob:**/none.*");
    }

    @Nested
    class InChromium {
        @RegisterExtension
        static final Browser BROWSER = new Browser();

        @Test
        void showsTheSameValuesAsTheJsonReport() {
            open("app.jfr", "--measure", "park");
            assertThat(BROWSER.getText("#graph .total")).startsWith(formatField(report.get("totals"), "parkNanos"));
            for (int index = 0; index < 2; index++) {
                JsonNode lock = report.get("locks").get(index);
                BROWSER.click("#locks-" + index);
                String waits = Formats.formatCount(lock.get("waits").asDouble());
                assertThat(BROWSER.getText("#chosen-lock h2"))
                        .startsWith(lock.get("name").asString());
                assertThat(BROWSER.getTexts("#locks [aria-current] td"))
                        .containsSubsequence(formatField(lock, "waitNanos"), waits, formatField(lock, "p99Nanos"));
                assertThat(BROWSER.getText("#waiting .total"))
                        .startsWith(formatField(lock, "waitNanos") + " · " + waits);
                assertThat(BROWSER.getTexts("#sites td:nth-child(2)"))
                        .isEqualTo(formatFields(lock.get("sites"), "waitNanos"));
            }
            BROWSER.click("#locks-0");
            JsonNode holders = report.at("/locks/0/holders");
            assertThat(BROWSER.getTexts("#holders td:nth-child(2)")).isEqualTo(formatFields(holders, "blameNanos"));
            assertThat(BROWSER.getNodeLabels("holding", "site")).contains("SlowHolder.append");
            BROWSER.click("#threads");
            assertThat(BROWSER.getNodeLabels("waiting", "thread")).contains("</script>锁-0", "</script>锁-3");
        }

        @Test
        void samplesAloneOpenOnTheCpuGraph() {
            open("samples.collapsed");
            assertThat(BROWSER.getTexts(".tabs button")).containsExactly("CPU");
            assertThat(BROWSER.getText("#graph .total")).isEqualTo("100 samples");
            assertThat(BROWSER.getText("#sites tbody tr").replace('\n', ' ')).isEqualTo("read_queue 30 100%");
            assertThat(BROWSER.getNodeLabels("waiting", "spinning")).hasSize(1);
        }

        @Test
        void countersAloneGiveATableAndNoGraph() {
            open("counters.log");
            assertThat(BROWSER.getText("h1")).contains("WALWrite");
            assertThat(BROWSER.getTexts("#locks td")).containsSubsequence("45", "10", "900", "3");
            assertThat(BROWSER.getTexts(".flame")).isEmpty();
        }

        private void open(String input, String... options) {
            holdup.run("flame", input, List.of(options), "-o", input + ".html").succeeded();
            BROWSER.open(directory.resolve(input + ".html"));
        }
    }

    private static String formatField(JsonNode row, String field) {
        return Formats.formatDuration(row.get(field).asDouble());
    }

    private static List<String> formatFields(JsonNode rows, String field) {
        List<String> times = new ArrayList<>();
        rows.forEach(row -> times.add(formatField(row, field)));
        return times;
    }
}
