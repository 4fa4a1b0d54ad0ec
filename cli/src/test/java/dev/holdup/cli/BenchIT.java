package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.holdup.cli.Holdup.Result;
import dev.holdup.cli.Holdup.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class BenchIT {
    private static final List<String> JSON = List.of("-o", "out", "--format", "json");

    /** The cheapest command that leaves a recording. */
    private static final String JVM = "'" + System.getProperty("java.home") + "/bin/java' -version";

    @TempDir
    Path directory;

    @Test
    void aSampleIsRecordedOnAndOffAndItsDirectoryComparesAlike() {
        JsonNode result = bench(
                        "--sample",
                        "sinval",
                        "--runs",
                        1,
                        "--warmup",
                        "200ms",
                        "--duration",
                        "500ms",
                        "--unrecorded",
                        JSON)
                .succeeded()
                .json();

        assertThat(result.at("/variants/patched").asString()).isEqualTo("optimistic");
        assertThat(result.get("basis").asString()).isEqualTo("operation");
        assertThat(result.at("/unrecorded/base").asDouble()).isPositive();
        assertThat(result.get("sites").findValuesAsString("method")).anyMatch(method -> method.endsWith(".readQueue"));
        assertThat(directory.resolve("out/results.html")).content().contains("readQueue");
        assertThat(directory.resolve("out/results.csv")).content().contains("readQueue");
        Result sides = Holdup.in(directory)
                .run("compare", "--base", "out/spinlock", "--patched", "out/optimistic", "--format", "json");
        assertThat(sides.succeeded().json().at("/runs")).isEqualTo(result.get("runs"));
        assertThat(sides.json().at("/throughput/base").asDouble())
                .isCloseTo(result.at("/throughput/base").asDouble(), withinPercentage(0.01));
    }

    @Test
    void runsAlternateAndAFailedOneIsReportedButNotAveragedIn() {
        Result run = bench(
                List.of("--base", JVM + "; echo 'rate: 7'; echo 'rate: 1,00{run}.5'"),
                List.of(
                        "--patched",
                        "echo 'rate: {run}000'; [ {run} = 2 ] && " + JVM + " || { echo broke >&2; exit 3; }"),
                List.of("--prepare", "printf '({variant}' >>order", "--cleanup", "printf ')' >>order"),
                List.of("--metric", "rate: (\\S+)", "--runs", 2),
                JSON);

        JsonNode result = run.succeeded().json();
        assertThat(directory.resolve("order")).hasContent("(base)(patched)(patched)(base)");
        assertThat(run.err())
                .containsOnlyOnce("Skipped run 1 of patched, which failed: the command exited with status 3 (broke).");
        assertThat(result.at("/throughput/base").asDouble()).isEqualTo(1002);
        assertThat(result.at("/throughput/patched").asDouble()).isEqualTo(2000);
        assertThat(directory.resolve("out/patched").toFile().list()).containsExactly("run-02.jfr");
        assertThat(Holdup.in(directory)
                        .run("compare", "out", "--fail-if-worse", "10%")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void anInterruptedBenchCleansUpKeepsItsRunsAndResumes() throws IOException {
        List<Object> plan = List.of(
                List.of("--base", "echo base >>ran; " + JVM, "--runs", 1, "--cleanup", "echo cleanup >>ran"),
                List.of("--patched", "[ -e waiting ] || { touch waiting; sleep 100; }; echo patched >>ran; " + JVM),
                JSON);
        try (Running first = Holdup.in(directory).start("bench", plan)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(directory.resolve("waiting")));
            assertThat(bench("--resume", JSON).refusal()).contains("Another bench is running");
            first.process().toHandle().destroy();
            assertThat(first.await().err()).contains("holdup bench --resume -o out");
        }

        assertThat(bench(plan).refusal()).contains("already holds a bench");
        assertThat(bench(plan, "--resume", "--warmup", "1s").refusal()).contains("started with other options");
        JsonNode result = bench("--resume", JSON).succeeded().json();

        assertThat(result.at("/runs/patched").asInt()).isEqualTo(1);
        assertThat(Files.readAllLines(directory.resolve("ran")))
                .containsExactly("base", "cleanup", "cleanup", "patched", "cleanup");
    }

    @Test
    void aServerIsProfiledWhilePgbenchOutputGivesTheThroughput() throws IOException {
        Prerequisites.tool("perf");
        Files.writeString(directory.resolve("base.txt"), CompareIT.formatPgbenchLog(8, 1000));
        Files.writeString(directory.resolve("patched.txt"), CompareIT.formatPgbenchLog(8, 1500));
        String client = "sleep 0.3; cat {variant}.txt";
        try (Running server = Holdup.in(directory).startProgram("sh", "-c", "while :; do :; done")) {
            Files.writeString(directory.resolve("server.pid"), server.process().pid() + "\n");

            JsonNode result = bench(
                            List.of("--base", client, "--patched", client, "--runs", 1, "--measure", "cpu"),
                            List.of("--native", "--pid-file", "server.pid"),
                            JSON)
                    .succeeded()
                    .json();

            assertThat(result.at("/throughput/change").asDouble()).isEqualTo(0.5);
            assertThat(result.at("/total/unit").asString()).isEqualTo("nanos/operation");
            assertThat(result.at("/total/base").asDouble()).isPositive();
        }
        assertThat(directory.resolve("out/base").toFile().list())
                .containsExactlyInAnyOrder("run-01.perf.txt.gz", "run-01.pgbench.txt");
    }

    @Test
    void aVariantThatNeverSucceedsEndsTheBenchAndForceKeepsOtherFiles() throws IOException {
        List<String> plan = List.of("--base", "exit 4", "--patched", "exit 4", "-o", "out");
        assertThat(bench(plan).err()).contains("Every run of patched has failed: the command exited with status 4.");
        Files.writeString(directory.resolve("out/notes.txt"), "mine");

        assertThat(bench(plan, "--force", "--runs", 1).err()).contains("There is nothing to compare");
        assertThat(directory.resolve("out/notes.txt")).hasContent("mine");
        assertThat(directory.resolve("out/output/base/run-02.out")).doesNotExist();
    }

    @Test
    void usageErrorsAreRefusedBeforeAnythingIsWritten() throws IOException {
        Files.writeString(directory.resolve("mine"), "");

        assertThat(bench("--sample", "sinval", "--force", "-o", ".").refusal()).contains("holds no bench");
        assertThat(bench("--sample", "sinval", "--variants", "spinlock,x", JSON).refusal())
                .contains("optimistic");
        assertThat(bench("--base", "a", "--patched", "b", "--threads", "1,2", JSON)
                        .refusal())
                .contains("{threads}");
        assertThat(directory.toFile().list()).containsExactly("mine");
    }

    @Test
    void ambiguousMetricStopsTheBenchUntilTheSeparatorIsGiven() {
        List<String> plan =
                List.of("--base", JVM + "; echo 987", "--patched", JVM + "; echo 1.234", "--metric", "[\\d.]+");

        assertThat(bench(plan, "--runs", 1, JSON).refusal())
                .contains("run 1 of patched", "'1.234', which is ambiguous");
        JsonNode result = bench("--resume", "--decimal-separator", "comma", JSON)
                .succeeded()
                .json();
        assertThat(result.at("/throughput/patched").asDouble()).isEqualTo(1234);
    }

    private Result bench(Object... arguments) {
        return Holdup.in(directory).run("bench", List.of(arguments));
    }
}
