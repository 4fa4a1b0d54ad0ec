package dev.holdup.cli.bench;

import dev.holdup.analyzer.compare.Sweep.Conditions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a bench runs. Its components are fields of {@code bench.json}: add to them, but never rename one.
 *
 * @param sample null if the variants are commands
 * @param variants by name, the base first: each one's variant of the sample, or its command
 * @param threads empty if the commands take none
 * @param metric finds the score in the output
 * @param perf whether to profile with Linux perf, and not as a JVM
 * @param unrecorded whether to make each run a second time, with recording off
 */
public record BenchPlan(
        @Nullable String sample,
        Map<String, String> variants,
        List<Integer> threads,
        Map<String, List<String>> settings,
        long warmupMillis,
        @Nullable Long durationMillis,
        @Nullable String metric,
        boolean lowerIsBetter,
        @Nullable String prepare,
        @Nullable String cleanup,
        boolean perf,
        @Nullable String event,
        @Nullable String pidFile,
        boolean unrecorded) {

    /** Maps are equal in any order, but the first variant is the base. */
    public boolean isSameAs(BenchPlan other) {
        return equals(other) && List.copyOf(variants.keySet()).equals(List.copyOf(other.variants.keySet()));
    }

    /** Every thread count with every combination of settings. */
    public List<Conditions> listConditions() {
        List<Map<String, String>> combinations = List.of(Map.of());
        for (Map.Entry<String, List<String>> setting : settings.entrySet()) {
            List<Map<String, String>> longer = new ArrayList<>();
            for (Map<String, String> combination : combinations) {
                for (String value : setting.getValue()) {
                    Map<String, String> next = new LinkedHashMap<>(combination);
                    next.put(setting.getKey(), value);
                    longer.add(next);
                }
            }
            combinations = longer;
        }
        List<Conditions> conditions = new ArrayList<>();
        for (Map<String, String> combination : combinations) {
            if (threads.isEmpty()) {
                conditions.add(new Conditions(null, combination));
            }
            threads.forEach(count -> conditions.add(new Conditions(count, combination)));
        }
        return conditions;
    }

    /**
     * The runs in order. Each round runs everything once, so a bench that is cut short is still fair. Every second
     * round is the mirror image of the one before (A B, B A), which cancels a steady drift of the machine, and every
     * pair of rounds starts one variant later, so that none is always in the middle.
     */
    public List<Trial> listTrials(int rounds) {
        List<Trial> trials = new ArrayList<>();
        List<String> order = new ArrayList<>(variants.keySet());
        for (int round = 1; round <= rounds; round++) {
            List<Trial> inRound = new ArrayList<>();
            for (Conditions at : listConditions()) {
                for (boolean recorded : unrecorded ? List.of(true, false) : List.of(true)) {
                    for (String variant : order) {
                        inRound.add(new Trial(variant, at.threads(), at.settings(), round, recorded));
                    }
                }
            }
            if (round % 2 == 0) {
                Collections.reverse(inRound);
                Collections.rotate(order, -1);
            }
            trials.addAll(inRound);
        }
        return trials;
    }
}
