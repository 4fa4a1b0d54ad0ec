package dev.holdup.cli.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.matrix.GroundTruth;
import dev.holdup.programs.matrix.ScenarioGenerator.Program;
import dev.holdup.programs.matrix.ScenarioRunner;
import dev.holdup.programs.matrix.ScenarioSource;
import dev.holdup.programs.matrix.ScenarioSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Compiles a generated program in {@code directory}, records it with bin/holdup, and scores the report. */
record ProgramRecorder(Path directory, int jdk, RecordingMode mode, Duration roundDuration) {
    private static final String START_FILE = "start";
    private static final String RECORDING = "matrix.jfr";
    private static final Duration OUTPUT_TIMEOUT = Duration.ofMinutes(2);

    /** On JDK 21 a virtual thread that holds or waits for a monitor pins its carrier, so each may need its own. */
    private static final String CARRIER_COUNT_OPTION = "-Djdk.virtualThreadScheduler.parallelism=64";

    List<ScenarioScore> scoreProgram(Program program) throws IOException, InterruptedException {
        compileProgram(program);
        List<Object> command = createCommand(program);
        String output = mode == RecordingMode.LAUNCH ? recordLaunch(command) : recordAttach(command);
        Files.writeString(directory.resolve("truth.txt"), output);
        JsonNode report = Holdup.in(directory)
                .run("report", RECORDING, "--format", "json")
                .succeeded()
                .json();
        return program.getScenarios().stream()
                .map(spec -> ScenarioScore.of(spec, findGroundTruth(output, spec), report))
                .toList();
    }

    private void compileProgram(Program program) throws IOException {
        Files.createDirectories(directory);
        List<String> arguments = new ArrayList<>(List.of(
                "--release", "17", "-proc:none", "-cp", Prerequisites.programClassPath(), "-d", directory.toString()));
        for (ScenarioSpec spec : program.getScenarios()) {
            Path file = directory.resolve(spec.getClassName() + ".java");
            Files.writeString(file, new ScenarioSource(spec).getText());
            arguments.add(file.toString());
        }
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(System.out, System.err, arguments.toArray(String[]::new)))
                .as("exit status of javac")
                .isZero();
    }

    private List<Object> createCommand(Program program) {
        List<String> rounds = program.rounds().stream()
                .map(round -> round.stream().map(ScenarioSpec::getClassName).collect(Collectors.joining(",")))
                .toList();
        return List.of(
                Prerequisites.java(jdk),
                "-Xmx256m",
                CARRIER_COUNT_OPTION,
                "-cp",
                directory + File.pathSeparator + Prerequisites.programClassPath(),
                ScenarioRunner.class.getName(),
                START_FILE,
                roundDuration.toMillis(),
                rounds);
    }

    private String recordLaunch(List<Object> command) throws IOException {
        Files.createFile(directory.resolve(START_FILE));
        return Holdup.in(directory)
                .run("record", "-q", "-o", RECORDING, "--", command)
                .succeeded()
                .out();
    }

    /** The rounds start after the attach, so that all of the measured wait time lies within the recording. */
    private String recordAttach(List<Object> command) throws IOException, InterruptedException {
        Holdup holdup = Holdup.in(directory);
        try (Running program = holdup.startProgram(command)) {
            waitForText(program, program.out(), "ready");
            try (Running recorder = holdup.start(
                    "record", "-o", RECORDING, "--pid", program.process().pid())) {
                waitForText(recorder, recorder.err(), "Recording process");
                Files.createFile(directory.resolve(START_FILE));
                String output = program.await().succeeded().out();
                recorder.await().succeeded();
                return output;
            }
        }
    }

    private static void waitForText(Running running, Path file, String text) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(OUTPUT_TIMEOUT);
        while (!Files.readString(file).contains(text)) {
            assertThat(running.process().isAlive() && Instant.now().isBefore(deadline))
                    .as(
                            "%s prints '%s'. Its error output:%n%s",
                            running.command(), text, Files.readString(running.err()))
                    .isTrue();
            Thread.sleep(20);
        }
    }

    private static GroundTruth findGroundTruth(String output, ScenarioSpec spec) {
        String prefix = spec.getClassName() + ' ';
        return output.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> GroundTruth.parse(line.substring(prefix.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No ground truth for " + spec + " in:\n" + output));
    }
}
