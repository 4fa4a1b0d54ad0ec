package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Sums the rows of a profile by a key, for assertions. Times are in milliseconds. */
public final class ProfileSums {
    private ProfileSums() {}

    /** Sums by lock name. */
    public static Map<String, Double> sumWaitTime(Profile profile) {
        return sumWaitTime(profile, row -> row.lock().name());
    }

    public static Map<String, Double> sumWaitTime(Profile profile, Function<WaitAggregate, String> key) {
        return sumByKey(profile.waits(), key, row -> row.measures().getOrZero(Measure.WAIT_NANOS) / 1e6);
    }

    public static double sumMeasure(Profile profile, Measure measure) {
        return profile.waits().stream()
                .mapToDouble(row -> row.measures().getOrZero(measure))
                .sum();
    }

    public static Map<String, Double> sumBlame(Profile profile, Function<Blame, String> key) {
        return sumByKey(profile.blame(), key, row -> row.blameNanos() / 1e6);
    }

    /** Sample counts, by activity and lock. */
    public static Map<String, Double> sumSamples(Profile profile) {
        return sumByKey(
                profile.samples(),
                row -> row.activity()
                        + (row.lock() == null ? "" : " " + row.lock().name()),
                SampleAggregate::count);
    }

    public static String getCallSiteMethod(Stack stack) {
        return stack.callSite() == null ? "unknown" : stack.callSite().method();
    }

    /** Rounds to three decimals, so that tests can compare for equality. */
    private static <T> Map<String, Double> sumByKey(List<T> rows, Function<T, String> key, ToDoubleFunction<T> value) {
        Map<String, Double> sums = new TreeMap<>();
        rows.forEach(row -> sums.merge(key.apply(row), value.applyAsDouble(row), Double::sum));
        sums.replaceAll((name, sum) -> Math.round(sum * 1e3) / 1e3);
        return sums;
    }
}
