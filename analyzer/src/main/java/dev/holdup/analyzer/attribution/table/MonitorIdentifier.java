package dev.holdup.analyzer.attribution.table;

import dev.holdup.analyzer.reader.event.EventBatch;
import dev.holdup.analyzer.reader.event.EventBatch.BlockedThread;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds the identity hashes of one batch's monitors. The JVM's wait events have only an address, but the agent reports
 * the identity of the monitor on which it saw a thread blocked.
 */
public final class MonitorIdentifier {
    /** The address of an idle monitor is reused, but not within this time. */
    private static final long ADDRESS_REUSE_NANOS = 2_000_000_000;

    private final IdentityHashMap<WaitSeries, Match> matchesBySeries = new IdentityHashMap<>();
    private final Map<Long, Match> latestMatchesByAddress = new HashMap<>();

    private record Match(BlockedThread observation, String lockClass, Interval waits) {}

    public MonitorIdentifier(EventBatch batch, Interval window) {
        Map<Long, NavigableMap<Long, BlockedThread>> observationsByThreadId = new HashMap<>();
        for (BlockedThread blocked : batch.blockedThreads()) {
            observationsByThreadId
                    .computeIfAbsent(blocked.threadId(), _ -> new TreeMap<>())
                    .put(blocked.time(), blocked);
        }
        for (WaitSeries series : observationsByThreadId.isEmpty() ? List.<WaitSeries>of() : batch.waits()) {
            NavigableMap<Long, BlockedThread> observations =
                    observationsByThreadId.get(series.key().thread().id());
            if (observations != null && isMonitorWithAddress(series.key())) {
                matchSeries(series, observations, window);
            }
        }
    }

    /** Whether waits at one address during these two intervals were for the same object. */
    public static boolean areClose(Interval first, Interval second) {
        return first.start() - ADDRESS_REUSE_NANOS < second.end() && second.start() - ADDRESS_REUSE_NANOS < first.end();
    }

    /** Returns the identity hash of the lock that a series waited for during {@code interval}, or 0. */
    public int getIdentity(WaitSeries series, Interval interval) {
        WaitSeries.Key key = series.key();
        if (matchesBySeries.isEmpty() || !isMonitorWithAddress(key)) {
            return key.identity();
        }
        Match match = matchesBySeries.getOrDefault(series, latestMatchesByAddress.get(key.address()));
        return match != null && match.lockClass.equals(key.usage().lockClass()) && areClose(interval, match.waits)
                ? match.observation.identity()
                : 0;
    }

    private void matchSeries(WaitSeries series, NavigableMap<Long, BlockedThread> observations, Interval window) {
        BlockedThread latest = null;
        for (int i = 0; i < series.size(); i++) {
            Map.Entry<Long, BlockedThread> entry = observations.floorEntry(series.getEnd(i));
            if (entry != null
                    && entry.getKey() >= series.getStart(i)
                    && window.touches(series.getStart(i), series.getEnd(i))) {
                latest = entry.getValue();
            }
        }
        if (latest != null) {
            Match match = new Match(
                    latest,
                    series.key().usage().lockClass(),
                    WaitTotals.of(series, window).interval());
            matchesBySeries.put(series, match);
            latestMatchesByAddress.merge(
                    series.key().address(), match, (a, b) -> a.observation.time() > b.observation.time() ? a : b);
        }
    }

    private static boolean isMonitorWithAddress(WaitSeries.Key key) {
        return key.usage().kind() == WaitKind.MONITOR_ENTER && key.address() != 0;
    }
}
