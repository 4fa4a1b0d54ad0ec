package dev.holdup.benchmarks;

import dev.holdup.cli.agent.CorpusRun;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Scores the first finding on real libraries. It runs only for {@code make accuracy}. */
class CorpusBenchmark {
    private static final int SECONDS = 4;

    @ParameterizedTest
    @FieldSource("dev.holdup.programs.corpus.Corpus#WORKLOADS")
    void scoresFindings(Class<?> workload, @TempDir Path directory) {
        CorpusRun planted = CorpusRun.record(directory, workload, "planted", SECONDS);
        System.out.printf(
                "| %s | %s | %s | %s |%n",
                workload.getSimpleName(),
                planted.getBlamedMethod().equals(planted.getSlowMethod()) ? "named" : "missed",
                listNames(CorpusRun.record(directory, workload, "clean", SECONDS)),
                listNames(CorpusRun.record(directory, workload, "idle", SECONDS)));
    }

    private static String listNames(CorpusRun run) {
        return run.findings().isEmpty()
                ? "none"
                : run.findings().stream()
                        .map(finding -> finding.get("name").asString())
                        .collect(Collectors.joining(", "));
    }
}
