package dev.holdup.cli.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BenchPlanTest {
    @Test
    void aSteadyDriftFallsEquallyOnEveryVariantAndCondition() {
        List<Trial> trials =
                plan(List.of(1, 4), Map.of("size", List.of("16", "32")), true).listTrials(4);

        Map<List<?>, Integer> summedPlaces = IntStream.range(0, trials.size())
                .boxed()
                .collect(groupingBy(
                        place -> List.of(
                                trials.get(place).variant(),
                                trials.get(place).conditions(),
                                trials.get(place).recorded()),
                        summingInt(place -> place)));

        assertThat(trials).doesNotHaveDuplicates();
        assertThat(summedPlaces.values()).hasSize(3 * 2 * 2 * 2).containsOnly(2 * (trials.size() - 1));
    }

    @Test
    void eachVariantTakesEachPlaceInTurn() {
        assertThat(String.join(
                        "",
                        plan(List.of(), Map.of(), false).listTrials(6).stream()
                                .map(Trial::variant)
                                .toList()))
                .isEqualTo("ABC" + "CBA" + "BCA" + "ACB" + "CAB" + "BAC");
    }

    @Test
    void progressShowsTheTimeLeftAtThePaceSoFar() {
        Trial next = new Trial("B", 4, Map.of("size", "16"), 3, true);

        assertThat(BenchRunner.formatProgress(5, 20, 10_000_000_000L, next))
                .isEqualTo("[#####---------------] 5/20, 30 s left: run 3 of B at 4 threads, size=16");
        assertThat(next.expandPlaceholders("app -t {threads} -s {size} ${HOME}"))
                .isEqualTo("app -t 4 -s 16 ${HOME}");
    }

    private static BenchPlan plan(List<Integer> threads, Map<String, List<String>> settings, boolean unrecorded) {
        Map<String, String> variants = new LinkedHashMap<>();
        List.of("A", "B", "C").forEach(name -> variants.put(name, "true"));
        return new BenchPlan(
                null, variants, threads, settings, 0, null, null, false, null, null, false, null, null, unrecorded);
    }
}
