package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.cli.Holdup.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CompareIT {
    private static final List<String> SIDES = List.of("--base", "base", "--patched", "patched");
    private static final List<String> JSON = List.of("--format", "json");

    @TempDir
    Path directory;

    @Test
    void pgbenchLogsGiveAThroughputVerdictAndFailTheGate() throws IOException {
        for (int run = 0; run < 4; run++) {
            writeFile("base/" + run + ".txt", formatPgbenchLog(8, 1000 + run));
            writeFile("patched/" + run + ".txt", formatPgbenchLog(8, 800 + run));
        }
        writeFile(
                "patched/aborted.txt",
                formatPgbenchLog(8, 5000) + "pgbench: error: Run was aborted; the above results are incomplete.\n");

        Result failed = compare(SIDES, JSON, "--fail-if-worse", "10%");

        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).contains("Skipped patched/aborted.txt");
        JsonNode result = failed.json();
        assertThat(result.at("/throughput/verdict").asString()).isEqualTo("worse");
        assertThat(result.at("/throughput/change").asDouble()).isCloseTo(801.5 / 1001.5 - 1, within(1e-9));
        assertThat(result.at("/throughput/p").asDouble()).isCloseTo(2 / 70.0, within(1e-9));
        assertThat(result.get("wait").isNull()).isTrue();
        Result aborted = compare(SIDES, "--fail-if-worse", "25%");
        assertThat(aborted.status()).isEqualTo(1);
        assertThat(aborted.err()).contains("--fail-if-worse: patched failed in 1 of 5 runs, and base in 0 of 4.");
        Files.delete(directory.resolve("patched/aborted.txt"));
        compare(SIDES, "--fail-if-worse", "25%").succeeded();
        Result tooFew = compare("--base", "base/0.txt", "--patched", "patched", "--fail-if-worse", "10%");
        assertThat(tooFew.status()).isEqualTo(2);
        assertThat(tooFew.err()).contains("each side needs 4");
    }

    @Test
    void logsAtSeveralClientCountsGiveTheScalingCurve() throws IOException {
        for (int run = 0; run < 5; run++) {
            for (int clients : List.of(2, 16, 128)) {
                writeFile(
                        "base/c" + clients + "-" + run, formatPgbenchLog(clients, run + (clients == 16 ? 4000 : 1000)));
                writeFile("patched/c" + clients + "-" + run, formatPgbenchLog(clients, run + 500 * clients));
            }
        }

        JsonNode points = compare(SIDES, JSON).succeeded().json();

        assertThat(points).extracting(point -> point.get("threads").asInt()).containsExactly(2, 16, 128);
        assertThat(points)
                .extracting(point -> point.at("/throughput/verdict").asString())
                .containsExactly("inconclusive", "better", "better");
        assertThat(points.at("/0/scaling/0/peak").asString()).isEqualTo("16");
        assertThat(points.at("/0/scaling/0/collapse/verdict").asString()).isEqualTo("worse");
        assertThat(points.at("/0/scaling/1/collapse").isNull()).isTrue();
    }

    @Test
    void aProfileBesideItsLogIsOneRunComparedPerTransaction() throws IOException {
        writeFile("base/a.perf.txt", formatPerfSample(100.0) + formatPerfSample(101.0) + formatPerfSample(102.0));
        writeFile("base/a.pgbench.txt", formatPgbenchLog(8, 1000));
        writeFile("patched/a.perf.txt", formatPerfSample(100.0) + formatPerfSample(101.0) + formatPerfSample(102.0));
        writeFile("patched/a.pgbench.txt", formatPgbenchLog(8, 3000));

        JsonNode result = compare(SIDES, JSON).succeeded().json();

        assertThat(result.at("/runs/base").asInt()).isEqualTo(1);
        assertThat(result.get("basis").asString()).isEqualTo("operation");
        assertThat(result.at("/sites/0/method").asString()).isEqualTo("XLogInsertRecord");
        assertThat(result.at("/sites/0/base").asDouble()).isCloseTo(3 / 2000.0, within(1e-6));
        assertThat(result.at("/sites/0/patched").asDouble()).isCloseTo(3 / 6000.0, within(1e-6));

        writeFile("base/a.2.pgbench.txt", formatPgbenchLog(8, 1000));
        assertThat(compare(SIDES).refusal()).contains("unclear which pgbench log describes which profile");
    }

    @Test
    void lwlockStatsCompareLockByLock() throws IOException {
        String line = "PID 7 lwlock %s 0x10: shacq 5 exacq 900 blk %d spindelay 0 dequeue self 0\n";
        writeFile("base/server.log", line.formatted("WALWrite", 400) + line.formatted("ProcArray", 50));
        writeFile("patched/server.log", line.formatted("WALWrite", 100) + line.formatted("ProcArray", 0));

        assertThat(compare(SIDES, "--format", "csv").succeeded().out())
                .contains("\nsite,,WALWrite,400,100,-0.75,", "\nsite,,ProcArray,50,0,-1,");
    }

    @Test
    void aFocusGivesTheShareOfAMethodThatNoLongerWaits() throws IOException {
        for (int run = 0; run < 7; run++) {
            writeFile(
                    "base/" + run,
                    "main;idle 900\nmain;bind;readQueue;s_lock 310\nmain;bind;readQueue 30\nmain;bind;plan "
                            + (657 + run) + "\n");
            writeFile("patched/" + run, "main;idle 900\nmain;bind;readQueue 66\nmain;bind;plan " + (931 + run) + "\n");
        }

        String markdown = compare(SIDES, "--focus", "bind", "--format", "markdown")
                .succeeded()
                .out();

        assertThat(markdown)
                .contains(
                        "readQueue fell from 34% of bind to 6.6%.",
                        "| &emsp;readQueue | 16% | 0% | -100% | better |",
                        "| &emsp;plan | 66% | 93% | +42% | higher |");
        for (String format : List.of("text", "markdown", "json", "csv", "html")) {
            assertThat(compare(SIDES, "--focus", "bind", "--format", format).out())
                    .as(format)
                    .contains("--focus 'bind'");
        }
        compare(SIDES, "-o", "diff.html").succeeded();
        assertThat(directory.resolve("diff.html")).content().contains("patched is better than base", "s_lock");
    }

    /** This is format 1 as it was first released. Every later release must open it, so never edit it. */
    @Test
    void opensBenchFormat1AndRejectsLaterFormats() throws IOException {
        String manifest = """
                { "format": 1, "rounds": 2,
                  "plan": { "sample": null, "variants": { "base": "./old {threads}", "patched": "./new {threads}" },
                    "threads": [ 4, 8 ], "settings": { "mode": [ "a/b", "c" ] }, "warmupMillis": 0, "durationMillis": null,
                    "metric": "ms (.*)", "lowerIsBetter": true, "prepare": null, "cleanup": null, "perf": true,
                    "event": null, "pidFile": null, "unrecorded": false },
                  "runs": [
                    { "trial": { "variant": "base", "threads": 4, "settings": { "mode": "a/b" }, "round": 1, "recorded": true },
                      "score": 8.0, "failure": null },
                    { "trial": { "variant": "patched", "threads": 4, "settings": { "mode": "a/b" }, "round": 1, "recorded": true },
                      "score": 2.0, "failure": null },
                    { "trial": { "variant": "patched", "threads": 8, "settings": { "mode": "c" }, "round": 1, "recorded": true },
                      "score": null, "failure": "it exited with status 3" } ] }
                """;
        writeFile("old/bench.json", manifest);
        writeFile("old/base/threads-4_mode-a%2Fb/run-01.perf.txt.gz", formatPerfSample(1.0) + formatPerfSample(2.0));
        writeFile("old/patched/threads-4_mode-a%2Fb/run-01.perf.txt.gz", formatPerfSample(1.0) + formatPerfSample(3.0));

        JsonNode result = compare("old", JSON).succeeded().json();

        assertThat(result.at("/throughput/change").asDouble()).isEqualTo(-0.75);
        assertThat(result.at("/wait/change").asDouble()).isCloseTo(-0.5, within(0.01));
        assertThat(result.get("warnings").findValuesAsString("code")).contains("run-failed", "bench-unfinished");
        assertThat(Holdup.in(directory).run("report", "old").refusal())
                .contains("whole bench", "such as old/base/threads-4_mode-a%2Fb,");
        writeFile("old/bench.json", manifest.replace("\"format\": 1", "\"format\": 2"));
        assertThat(compare("old").refusal()).contains("from a later Holdup");
        writeFile("old/bench.json", "{ \"format\": 1 }");
        assertThat(compare("old").refusal()).contains("is corrupt");
    }

    @Test
    void rejectsInvalidRequestsWithOneLine() throws IOException {
        writeFile("base/a", "main;s_lock 5\n");
        writeFile("patched/a", "main;s_lock 7\n");

        assertThat(compare("--base", "base").refusal()).contains("Give both");
        assertThat(compare(SIDES, "--measure", "cas").refusal()).contains("base/a has no data for --measure cas");
        assertThat(compare(SIDES, "--measure", "throughput").refusal()).contains("has no throughput");
        assertThat(compare(SIDES, "--fail-if-worse", "0.1").refusal()).contains("takes a percentage");
        assertThat(compare(SIDES, "-o", "base/a").refusal()).contains("is an input");
    }

    static String formatPgbenchLog(int clients, int tps) {
        return """
                number of clients: %d
                duration: 10 s
                number of transactions actually processed: %d
                tps = %d.000000 (without initial connection time)
                """.formatted(clients, 10 * tps, tps);
    }

    private static String formatPerfSample(double second) {
        return "postgres 7 " + second + "00000: 1000000 cpu-clock:\n\t1a s_lock+0x1 (/bin/postgres)\n"
                + "\t2b XLogInsertRecord+0x2 (/bin/postgres)\n\n";
    }

    private Result compare(Object... arguments) {
        return Holdup.in(directory).run("compare", List.of(arguments));
    }

    private void writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }
}
