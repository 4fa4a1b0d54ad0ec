package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.buildJavaCommand;
import static dev.holdup.cli.record.RecordingSupport.readLatin1;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.programs.Secretive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other tools record secrets. None may pass from their files into anything that Holdup writes. */
class ForeignSecretsIT {
    private static final String SECRET = "hunter2secret";
    private static final String PRIVATE_DIRECTORY = "merger plans";

    @TempDir
    static Path directory;

    private static Path inputs;

    @BeforeAll
    static void writeInputsWithSecrets() throws IOException {
        inputs = Files.createDirectories(directory.resolve(PRIVATE_DIRECTORY).resolve("inputs"));
        String otherRecordingFlag =
                "-XX:StartFlightRecording:settings=profile,locking-threshold=0ms,filename=other.jfr,name=" + SECRET
                        + "-in-a-name";
        Holdup.in(inputs)
                .env("KEY", SECRET + "-in-the-environment")
                .runProgram(buildJavaCommand(
                                17, Secretive.class, otherRecordingFlag, "-Dkey=" + SECRET + "-in-a-property", SECRET)
                        .toArray())
                .succeeded();
        for (String location :
                List.of("in-a-name", "in-the-environment", "in-a-property", "in-an-event", "for-a-child")) {
            assertThat(readLatin1(inputs.resolve("other.jfr")).contains(SECRET + "-" + location))
                    .as(location)
                    .isTrue();
        }
        writeInput("server.perf.txt", """
                # hostname : SECRET
                # cmdline : /usr/bin/perf record -g psql password=SECRET
                postgres 9 1.000001: 1001001 cpu-clock:
                \t63c s_lock (/home/SECRET/postgres)
                \t695 XLogInsertRecord (/home/SECRET/postgres)
                \t6f3 [unknown] (/home/SECRET/postgres)

                $ export PGPASSWORD=SECRET
                """);
        writeInput("server.pgbench.txt", """
                $ pgbench postgres://app:SECRET@db
                transaction type: /home/SECRET/load.sql
                number of clients: 8
                number of transactions actually processed: 100
                tps = 50.0 (without initial connection time)
                """);
        writeInput("postgres.log", """
                LOG:  statement: ALTER ROLE app PASSWORD 'SECRET'
                PID 7 lwlock 0: shacq 0 exacq 100 blk 5 spindelay 0
                """);
        writeInput("notes.txt", "The password is SECRET.");
    }

    private static void writeInput(String file, String text) throws IOException {
        Files.writeString(inputs.resolve(file), text.replace("SECRET", SECRET));
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @CsvSource({
        "report, txt",
        "report, json",
        "report, csv",
        "report, md",
        "flame, html",
        "flame, collapsed",
        "flame, pb.gz"
    })
    void outputHasNoSecretAndPageHasNoDirectory(String command, String extension) throws IOException {
        assertOutputHasNoSecret(List.of(command, inputs), command + "." + extension, "Ending.post", "server.perf.txt");
    }

    /** Only runs of one kind are sure to share a measure: a short recording may hold no samples. */
    @ParameterizedTest
    @Execution(CONCURRENT)
    @ValueSource(strings = {"txt", "json", "csv", "md", "html"})
    void comparisonHasNoSecret(String extension) throws IOException {
        Path recording = inputs.resolve("other.jfr");
        Path server = inputs.resolve("server.perf.txt");

        assertOutputHasNoSecret(
                List.of("compare", "--base", recording, "--patched", recording), "jvm." + extension, "Ending.post");
        assertOutputHasNoSecret(
                List.of("compare", "--base", server, "--patched", server),
                "server." + extension,
                "XLogInsertRecord",
                "server.perf.txt");
    }

    /** The terminal names an input that it warns of by its path, and a page by its name alone. */
    private static void assertOutputHasNoSecret(
            List<Object> command, String output, String site, String... inputsWithWarnings) throws IOException {
        Path file = directory.resolve(output);
        Holdup.Result result = Holdup.in(directory).run(command, "-o", file).succeeded();

        String written = output.endsWith(".gz") ? readGzip(file) : readLatin1(file);
        assertThat(written).contains(site).doesNotContain(SECRET);
        assertThat(result.out() + result.err()).doesNotContain(SECRET);
        for (String input : inputsWithWarnings) {
            assertThat(result.out() + result.err()).contains(inputs.resolve(input) + ": ");
        }
        if (output.endsWith(".html")) {
            assertThat(written).doesNotContain(PRIVATE_DIRECTORY);
            assertThat(inputsWithWarnings)
                    .allSatisfy(input -> assertThat(written).contains(input + ": "));
        }
    }

    private static String readGzip(Path file) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }
}
