package dev.holdup.programs.matrix;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Crosses lock kind, hold end and holder activity. The seed chooses hold lengths, early starts and the grouping. */
public final class ScenarioGenerator {
    private static final int[] HOLD_MICROS = {200, 1_000, 5_000, 25_000};
    private static final int PROGRAM_COUNT = 3;

    /** Two scenarios of each activity. A running holder uses half a CPU, so a round needs about one. */
    private static final int ROUND_SIZE = 6;

    private ScenarioGenerator() {}

    /** The rounds run in order, and the scenarios of a round concurrently. Endless holds are in the last round. */
    public record Program(List<List<ScenarioSpec>> rounds) {
        public List<ScenarioSpec> getScenarios() {
            return rounds.stream().flatMap(List::stream).toList();
        }
    }

    /** Returns programs that together contain every supported combination once. */
    public static List<Program> generatePrograms(long seed, boolean isVirtual) {
        List<ScenarioSpec> scenarios = generateScenarios(new Random(seed), isVirtual);
        List<ScenarioSpec> finite =
                scenarios.stream().filter(spec -> !spec.isEndless()).toList();
        List<ScenarioSpec> endless =
                scenarios.stream().filter(ScenarioSpec::isEndless).toList();
        List<Program> programs = new ArrayList<>();
        for (int programIndex = 0; programIndex < PROGRAM_COUNT; programIndex++) {
            List<List<ScenarioSpec>> rounds = new ArrayList<>();
            for (int start = programIndex * ROUND_SIZE; start < finite.size(); start += PROGRAM_COUNT * ROUND_SIZE) {
                rounds.add(finite.subList(start, Math.min(start + ROUND_SIZE, finite.size())));
            }
            rounds.add(endless.subList(
                    programIndex * endless.size() / PROGRAM_COUNT,
                    (programIndex + 1) * endless.size() / PROGRAM_COUNT));
            programs.add(new Program(rounds));
        }
        return programs;
    }

    /** Activities alternate in the result, so that consecutive scenarios include few running holders. */
    private static List<ScenarioSpec> generateScenarios(Random random, boolean isVirtual) {
        record Combination(LockKind lockKind, HoldEnd holdEnd) {}
        List<Combination> combinations = new ArrayList<>();
        for (LockKind lockKind : LockKind.values()) {
            for (HoldEnd holdEnd : HoldEnd.values()) {
                if (lockKind.supportsHoldEnd(holdEnd)) {
                    combinations.add(new Combination(lockKind, holdEnd));
                }
            }
        }
        Collections.shuffle(combinations, random);
        List<ScenarioSpec> scenarios = new ArrayList<>();
        for (Combination combination : combinations) {
            for (HolderActivity activity : HolderActivity.values()) {
                scenarios.add(new ScenarioSpec(
                        scenarios.size(),
                        combination.lockKind(),
                        combination.holdEnd(),
                        activity,
                        HOLD_MICROS[random.nextInt(HOLD_MICROS.length)],
                        isVirtual,
                        random.nextBoolean()));
            }
        }
        return scenarios;
    }
}
