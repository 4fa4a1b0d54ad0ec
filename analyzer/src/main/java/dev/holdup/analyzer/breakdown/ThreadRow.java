package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The waiting that the threads of one name incurred and caused.
 *
 * @param blameNanos the wait time that they caused, or NaN if the inputs identify no holders
 * @param worstLock the lock that they waited for most
 */
public record ThreadRow(
        String thread,
        WaitSummary summary,
        double blameNanos,
        @Nullable Lock worstLock) implements SummaryRow {

    static List<ThreadRow> aggregate(Profile profile, SampleSet samples) {
        Map<String, Totals> threads = new HashMap<>();
        Function<String, Totals> totals = thread -> threads.computeIfAbsent(thread, _ -> new Totals());
        for (WaitAggregate row : profile.waits()) {
            if (row.lock().isContention()) {
                totals.apply(row.thread()).getBuilder(row.lock()).add(row);
            }
        }
        for (SampleAggregate row : samples.rows()) {
            totals.apply(row.thread()).sampleCount += row.count();
            Lock lock = SampleSet.getAwaitedLock(row);
            if (lock != null && lock.isContention()) {
                totals.apply(row.thread()).getBuilder(lock).addWaitingSamples(row);
            }
        }
        for (Blame row : profile.blame()) {
            if (row.lock().isContention() && !row.thread().isEmpty()) {
                totals.apply(row.thread()).isHolder = true;
                totals.apply(row.thread()).blameNanos += row.blameNanos();
            }
        }
        boolean hasBlame = threads.values().stream().anyMatch(thread -> thread.isHolder);
        return threads.entrySet().stream()
                .filter(entry ->
                        entry.getValue().isHolder || !entry.getValue().locks.isEmpty())
                .map(entry -> entry.getValue().toRow(entry.getKey(), samples.clock() != null, hasBlame))
                .sorted(Ranking.<ThreadRow>worstFirst().thenComparing(ThreadRow::thread))
                .toList();
    }

    private static final class Totals {
        final Map<Lock, WaitSummary.Builder> locks = new LinkedHashMap<>();
        double sampleCount;
        double blameNanos;
        boolean isHolder;

        WaitSummary.Builder getBuilder(Lock lock) {
            return locks.computeIfAbsent(lock, _ -> new WaitSummary.Builder());
        }

        ThreadRow toRow(String thread, boolean hasSamples, boolean hasBlame) {
            Map<Lock, WaitSummary> summaries = new LinkedHashMap<>();
            locks.forEach((lock, builder) -> summaries.put(lock, builder.build()));
            WaitSummary.Builder total = new WaitSummary.Builder();
            summaries.values().forEach(total::add);
            if (hasSamples) {
                total.setSampleCount(sampleCount);
            }
            Lock worstLock = summaries.entrySet().stream()
                    .min(Map.Entry.comparingByValue(WaitSummary.WORST_FIRST))
                    .map(Map.Entry::getKey)
                    .orElse(null);
            return new ThreadRow(thread, total.build(), hasBlame ? blameNanos : Double.NaN, worstLock);
        }
    }
}
