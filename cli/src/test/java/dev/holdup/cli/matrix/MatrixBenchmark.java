package dev.holdup.cli.matrix;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdup.cli.Holdup;
import dev.holdup.programs.matrix.ScenarioGenerator;
import dev.holdup.programs.matrix.ScenarioGenerator.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Prints how many generated scenarios pass each accuracy check. It runs only for {@code make accuracy}.
 *
 * <p>Sources, recordings and every scenario's score stay in cli/target/matrix. {@code -Dseed=N} generates another
 * matrix, and {@code -Dmatrix=REGEX} selects configurations by name, such as {@code 25-virtual-attach}.
 */
class MatrixBenchmark {
    private static final Duration ROUND_DURATION = Duration.ofSeconds(2);

    @BeforeAll
    static void printHeader() {
        System.out.println("\n| JDK | threads | mode | wait time | no excess blame | holder | holder and state |");
        System.out.println("| --- | --- | --- | --- | --- | --- | --- |");
    }

    @ParameterizedTest
    @CsvSource({"17, platform", "21, platform", "21, virtual", "25, platform", "25, virtual"})
    void measuresLaunch(int jdk, String threadKind) throws IOException, InterruptedException {
        measureConfiguration(jdk, threadKind, RecordingMode.LAUNCH);
    }

    @ParameterizedTest
    @CsvSource({"17, platform", "21, platform", "21, virtual", "25, platform", "25, virtual"})
    void measuresAttach(int jdk, String threadKind) throws IOException, InterruptedException {
        measureConfiguration(jdk, threadKind, RecordingMode.ATTACH);
    }

    private static void measureConfiguration(int jdk, String threadKind, RecordingMode mode)
            throws IOException, InterruptedException {
        String modeName = mode.name().toLowerCase(Locale.ROOT);
        String name = jdk + "-" + threadKind + "-" + modeName;
        assumeTrue(name.matches(System.getProperty("matrix", ".*")));
        Path directory = Files.createTempDirectory(
                Files.createDirectories(Holdup.ROOT.resolve("cli/target/matrix")), name + "-");
        long seed = Long.getLong("seed", 1) + name.hashCode();
        List<Program> programs = ScenarioGenerator.generatePrograms(seed, threadKind.equals("virtual"));
        List<ScenarioScore> scores = new ArrayList<>();
        for (int index = 0; index < programs.size(); index++) {
            scores.addAll(new ProgramRecorder(directory.resolve("program-" + index), jdk, mode, ROUND_DURATION)
                    .scoreProgram(programs.get(index)));
        }
        Files.write(
                directory.resolve("scores.txt"),
                scores.stream()
                        .map(score -> (score.isAccurate() ? "pass " : "MISS ") + score)
                        .toList());
        List<ScenarioScore> longHolds =
                scores.stream().filter(ScenarioScore::isHolderRequired).toList();
        System.out.printf(
                "| %s | %s | %s | %s | %s | %s | %s |%n",
                jdk,
                threadKind,
                modeName,
                formatPassCount(scores, ScenarioScore::isWaitTimeAccurate),
                formatPassCount(scores, ScenarioScore::isBlameBounded),
                formatPassCount(longHolds, ScenarioScore::isHolderFound),
                formatPassCount(longHolds, ScenarioScore::isStateFound));
    }

    private static String formatPassCount(List<ScenarioScore> scores, Predicate<ScenarioScore> check) {
        return scores.stream().filter(check).count() + "/" + scores.size();
    }
}
