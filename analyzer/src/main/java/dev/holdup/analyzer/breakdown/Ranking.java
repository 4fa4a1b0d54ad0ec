package dev.holdup.analyzer.breakdown;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Row orders: worst first, with ties broken by name so that the order of the inputs does not matter. */
final class Ranking {
    static final Comparator<Lock> LOCKS_BY_NAME =
            comparing(Lock::name).thenComparing(Lock::type).thenComparing(Lock::kind);

    static final Comparator<@Nullable Frame> FRAMES_BY_NAME =
            Comparator.nullsLast(comparing(Frame::method).thenComparingInt(Frame::line));

    static final Comparator<LockRow> LOCKS = Ranking.<LockRow>worstFirst().thenComparing(LockRow::lock, LOCKS_BY_NAME);

    static final Comparator<SiteRow> SITES = Ranking.<SiteRow>worstFirst()
            .thenComparing((first, second) -> FRAMES_BY_NAME.compare(first.callSite(), second.callSite()))
            .thenComparing(SiteRow::phase);

    static final Comparator<HolderRow> HOLDERS = comparingDouble(HolderRow::blameNanos)
            .reversed()
            .thenComparing((first, second) -> FRAMES_BY_NAME.compare(first.callSite(), second.callSite()))
            .thenComparing(HolderRow::lock, LOCKS_BY_NAME);

    private Ranking() {}

    static <R extends SummaryRow> Comparator<R> worstFirst() {
        return comparing(SummaryRow::summary, WaitSummary.WORST_FIRST);
    }

    /** Returns the entries of {@code weights} in descending order of value. The sort is stable. */
    static <K> SequencedMap<K, Double> sortDescending(Map<K, Double> weights) {
        SequencedMap<K, Double> sorted = new LinkedHashMap<>();
        weights.entrySet().stream()
                .sorted(Map.Entry.<K, Double>comparingByValue().reversed())
                .forEachOrdered(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableSequencedMap(sorted);
    }
}
