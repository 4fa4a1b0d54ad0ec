package dev.holdup.flamegraphs.page;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.breakdown.LockRow;
import dev.holdup.analyzer.breakdown.RankingBasis;
import dev.holdup.analyzer.breakdown.Shares;
import dev.holdup.analyzer.model.DurationHistogram;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Timeline;
import dev.holdup.analyzer.report.Columns;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.analyzer.report.Labels;
import dev.holdup.flamegraphs.tree.GraphType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The page's details of one lock.
 *
 * @param noHolders the explanation if {@code holders} is empty
 * @param graph the type of graph that best shows its waiters
 * @param timeline the mean number of waiting threads in each step
 */
record LockPanel(
        String name,
        String description,
        PageTable sites,
        PageTable holders,
        String noHolders,
        @Nullable String graph,
        List<Bin> histogram,
        List<Percentile> percentiles,
        List<Number> timeline) {

    private static final int MAX_SITES = 50;
    private static final double BINS_PER_DECADE = 4;

    /** The number and total time of the waits in one range of durations. */
    record Bin(double fromNanos, double toNanos, double waits, double nanos) {
        Bin plus(Bin other) {
            return new Bin(fromNanos, toNanos, waits + other.waits, nanos + other.nanos);
        }
    }

    record Percentile(String label, double nanos) {}

    static LockPanel of(LockRow row, Breakdown breakdown, @Nullable GraphType graph) {
        Lock lock = row.lock();
        Timeline timeline = breakdown.profile().timeline();
        Columns columns = new Columns(breakdown);
        Measure measure = RankingBasis.of(List.of(row)).measure();
        double blameNanos = row.blameNanos();
        boolean hasHolders = row.holders().stream().anyMatch(holder -> holder.callSite() != null);
        return new LockPanel(
                lock.name(),
                Labels.describeLock(row),
                PageTable.of(
                        "Call site",
                        row.sites(),
                        MAX_SITES,
                        columns.forSitesOf(row),
                        site -> PageTable.Name.ofSite(
                                Labels.formatSite(site),
                                site.callSite(),
                                "",
                                Shares.of(
                                        site.summary().get(measure),
                                        row.summary().get(measure)))),
                PageTable.of(
                        "Call site",
                        hasHolders ? row.holders() : List.of(),
                        MAX_SITES,
                        columns.forHolders(),
                        holder -> PageTable.Name.ofSite(
                                Labels.formatHolder(holder),
                                holder.callSite(),
                                Labels.describeHolder(holder),
                                Shares.of(holder.blameNanos(), blameNanos))),
                Labels.explainMissingHolders(lock.kind()),
                graph == null ? null : graph.toString(),
                toBins(row.summary().durations()),
                row.summary().has(Measure.P99_NANOS)
                        ? List.of(toPercentile(row, Measure.P50_NANOS), toPercentile(row, Measure.P99_NANOS))
                        : List.of(),
                timeline.waitNanos().getOrDefault(lock, List.of()).stream()
                        .map(nanos -> StackColumns.toCompactNumber(nanos / timeline.stepNanos()))
                        .toList());
    }

    private static Percentile toPercentile(LockRow row, Measure measure) {
        double nanos = row.summary().get(measure);
        return new Percentile(measure.label() + " " + Formats.formatDuration(nanos), nanos);
    }

    private static List<Bin> toBins(DurationHistogram durations) {
        Map<Double, Bin> bins = new TreeMap<>();
        for (DurationHistogram.Bucket bucket : durations.buckets()) {
            double binIndex = Math.floor(BINS_PER_DECADE * Math.log10((double) Math.max(1, bucket.nanos())));
            Bin bin = new Bin(
                    getBinEdge(binIndex), getBinEdge(binIndex + 1), bucket.weight(), bucket.weight() * bucket.nanos());
            bins.merge(binIndex, bin, Bin::plus);
        }
        return List.copyOf(bins.values());
    }

    private static double getBinEdge(double binIndex) {
        return Math.pow(10, binIndex / BINS_PER_DECADE);
    }
}
