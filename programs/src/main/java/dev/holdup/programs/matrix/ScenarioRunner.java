package dev.holdup.programs.matrix;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Arguments: {@code START_FILE ROUND_MILLIS ROUND...}, where a round is a comma-separated list of generated classes.
 *
 * <p>Starts all threads, prints {@code ready}, and runs the rounds once START_FILE exists. Prints each scenario's class
 * name and {@link GroundTruth} on one line.
 */
public final class ScenarioRunner {
    private ScenarioRunner() {}

    public static void main(String[] arguments) throws Exception {
        List<List<Scenario>> rounds = new ArrayList<>();
        for (String classNames : List.of(arguments).subList(2, arguments.length)) {
            List<Scenario> round = new ArrayList<>();
            for (String className : classNames.split(",", -1)) {
                Scenario scenario = Class.forName(ScenarioSource.PACKAGE + '.' + className)
                        .asSubclass(Scenario.class)
                        .getConstructor()
                        .newInstance();
                scenario.startThreads();
                round.add(scenario);
            }
            rounds.add(round);
        }
        System.out.println("ready");
        while (!Files.exists(Path.of(arguments[0]))) {
            Thread.sleep(20);
        }
        for (List<Scenario> round : rounds) {
            runRound(round, Long.parseLong(arguments[1]));
        }
    }

    private static void runRound(List<Scenario> round, long durationMillis) throws InterruptedException {
        round.forEach(Scenario::startRound);
        // Open waits continue while the JVM shuts down, which it cannot time. A longer round reduces that error.
        boolean isEndless =
                round.stream().anyMatch(scenario -> scenario.getSpec().isEndless());
        Thread.sleep(isEndless ? 2 * durationMillis : durationMillis);
        for (Scenario scenario : round) {
            if (!scenario.getSpec().isEndless()) {
                scenario.stopRound();
            }
        }
        for (Scenario scenario : round) {
            System.out.println(scenario.getSpec().getClassName()
                    + ' '
                    + scenario.computeGroundTruth().format());
        }
    }
}
