package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Measure;
import java.util.List;
import java.util.stream.Stream;

/** The best available measure of waiting. Rows are ranked by it, and shares are fractions of its total. */
public enum RankingBasis {
    TIME(Measure.WAIT_NANOS),
    SAMPLES(Measure.WAIT_SAMPLES),
    COUNTERS(Measure.PARKS);

    private final Measure measure;

    RankingBasis(Measure measure) {
        this.measure = measure;
    }

    /** The first basis that any of {@code rows} has. A lock seen only in samples has no times, even if others do. */
    public static RankingBasis of(List<LockRow> rows) {
        return Stream.of(values())
                .filter(basis -> rows.stream().anyMatch(row -> row.summary().get(basis.measure) > 0))
                .findFirst()
                .orElse(TIME);
    }

    public Measure measure() {
        return measure;
    }
}
