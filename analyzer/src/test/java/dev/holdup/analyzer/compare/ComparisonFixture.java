package dev.holdup.analyzer.compare;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Compares two synthetic programs. */
abstract class ComparisonFixture {
    Quantity measure = Quantity.WAIT;
    int runs = 7;

    /** Fills a run, given a noise factor whose median over the runs is 1. */
    interface Program extends BiFunction<TestRunBuilder, Double, TestRunBuilder> {}

    static Change findSiteChange(Comparison result, String method) {
        return result.sites().stream()
                .filter(site -> site.method().endsWith(method))
                .findFirst()
                .orElseThrow()
                .change();
    }

    Comparison compare(Program base, Program patched) {
        return createSweep(base, patched).points().get(0).comparison();
    }

    Sweep createSweep(Program base, Program patched) {
        RunFactory factory = new RunFactory(createOptions());
        return SweepAnalysis.compareRuns(
                createRuns(factory, base), createRuns(factory, patched), createOptions(), List.of());
    }

    ComparisonOptions createOptions() {
        return new ComparisonOptions(measure, false, true);
    }

    List<Run> createRuns(RunFactory factory, Program program) {
        return IntStream.range(0, runs)
                .mapToObj(i -> factory.createRun(
                        "run" + i,
                        program.apply(new TestRunBuilder(), 1 + 0.02 * (i - runs / 2))
                                .build()))
                .toList();
    }
}
