package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class NativeRecordingIT {
    private static final String WAL_WORKLOAD =
            "SELECT pg_logical_emit_message(false, :client_id::text, '1'), generate_series(1, 1000) OFFSET 1000;\n";
    private static final String BUSY_LOOP = "i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done";

    /** Each run catches some twenty samples in s_lock, but fewer where the machine is busy with other work. */
    private static final int MAX_ATTEMPTS = 20;

    private Path directory = Path.of("");

    private Holdup holdup() {
        return Holdup.in(directory);
    }

    @BeforeEach
    void requirePerf(@TempDir Path temporary) {
        directory = temporary;
        Prerequisites.requirePerf();
    }

    private JsonNode report(Object... arguments) {
        return holdup().run("report", List.of(arguments), "--format", "json")
                .succeeded()
                .json();
    }

    @Test
    void findsTheWalInsertSpinlockInBackendsThatStartAfterTheRecording() throws Exception {
        Path script = Files.writeString(directory.resolve("wal.sql"), WAL_WORKLOAD);
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rw-r--r--"));
        try (PostgresServer server = new PostgresServer(directory)) {
            JsonNode report;
            int attempt = 0;
            do {
                try (Holdup.Running recorder =
                        holdup().start("record", "--native", "--pid", server.pid(), "-o", "wal.txt.gz", "--force")) {
                    while (recorder.process().isAlive()
                            && !Files.readString(recorder.err()).contains("Recording")) {
                        Thread.sleep(20);
                    }
                    String log = server.run("pgbench", "-n", "-Mprepared", "-c8", "-j2", "-T3", "-f", script);
                    Files.writeString(directory.resolve("wal.pgbench.txt"), log);
                    recorder.process().destroy();
                    assertThat(recorder.await().err()).contains("Saved");
                }
                report = report("wal.txt.gz", "wal.pgbench.txt", "--focus", "^s_lock$");
            } while (!report.findValuesAsString("method").contains("XLogInsertRecord") && ++attempt < MAX_ATTEMPTS);

            assertThat(report.get("locks")).anySatisfy(lock -> {
                assertThat(lock.get("type").asString()).isEqualTo("s_lock");
                assertThat(lock.get("sites").findValuesAsString("method")).contains("XLogInsertRecord");
                assertThat(lock.get("waitSamples").asInt()).isPositive();
            });
            assertThat(report.get("operations").asDouble()).isPositive();
        }
    }

    @Test
    void recordsACommandsChildrenAndPassesOnItsOutputAndStatus() throws IOException {
        Holdup.Result result = holdup().run(
                        "record",
                        "--native",
                        "-o",
                        "sh.txt",
                        "--",
                        "sh",
                        "-c",
                        "sh -c \"$0\"; echo done; exit 3",
                        BUSY_LOOP);
        assertThat(result.status()).as(result.err()).isEqualTo(3);
        assertThat(result.out()).isEqualTo("done\n");
        assertThat(report("sh.txt").at("/totals/samples").asInt()).isGreaterThan(10);
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).containsExactly(directory.resolve("sh.txt"));
        }
    }

    @Test
    void aCommandDoesNotRunIfPerfCannotRecordIt() {
        assertThat(holdup().run("record", "--native", "--event", "nonsense", "--", "touch", "ran")
                        .refusal())
                .contains("nonsense", "perf list");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aForbiddenPerfGetsTheRemedy() throws IOException {
        Path perf = Files.createDirectory(directory.resolve("bin")).resolve("perf");
        Files.writeString(perf, "#!/bin/sh\necho 'perf_event_paranoid setting is 3' >&2; exit 255\n");
        Files.setPosixFilePermissions(perf, PosixFilePermissions.fromString("rwx------"));
        assertThat(holdup().env("PATH", perf.getParent() + ":" + System.getenv("PATH"))
                        .run("record", "--native", "--", "true")
                        .refusal())
                .contains("sysctl kernel.perf_event_paranoid");
    }

    @Test
    void aBinaryPerfDataGivesWhatItsTextGives() throws IOException {
        holdup().runProgram(
                        "perf",
                        "record",
                        "-N",
                        "--no-bpf-event",
                        "-g",
                        "--user-callchains",
                        "-e",
                        "cpu-clock",
                        "sh",
                        "-c",
                        BUSY_LOOP)
                .succeeded();
        long samples = holdup().runProgram("perf", "script", "-G")
                .succeeded()
                .out()
                .lines()
                .count();
        assertThat(report("perf.data").at("/totals/samples").asLong())
                .isPositive()
                .isEqualTo(samples);

        Files.writeString(directory.resolve("bad.data"), "PERFILE2 and then nonsense");
        assertThat(holdup().run("report", "bad.data").refusal()).contains("perf cannot convert bad.data");
    }
}
