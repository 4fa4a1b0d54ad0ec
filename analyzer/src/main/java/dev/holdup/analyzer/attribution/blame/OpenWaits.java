package dev.holdup.analyzer.attribution.blame;

import dev.holdup.analyzer.attribution.blame.BlameAccount.Holder;
import dev.holdup.analyzer.attribution.blame.BlameAccount.HolderActivity;
import dev.holdup.analyzer.attribution.classify.WaitClassifier;
import dev.holdup.analyzer.attribution.naming.LockNames;
import dev.holdup.analyzer.attribution.statistics.ThreadStatistics;
import dev.holdup.analyzer.attribution.table.LockInstance;
import dev.holdup.analyzer.attribution.table.WaitRow;
import dev.holdup.analyzer.collector.WaitCollector.ProcessScope;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.RecordingWarning.Deadlock;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.event.Interval;
import dev.holdup.analyzer.reader.event.LockUsage;
import dev.holdup.analyzer.reader.event.OpenWait;
import dev.holdup.analyzer.reader.event.PagePool;
import dev.holdup.analyzer.reader.event.WaitKind;
import dev.holdup.analyzer.reader.event.WaitSeries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The waits that had not ended when the recording did. They count up to its end, and may form deadlocks. */
public final class OpenWaits {
    /** Every wait is open for a moment, so only one that was open for this long causes a warning. */
    private static final long MIN_WARNING_NANOS = 1_000_000_000;

    /** A wait is reported again within this time after its age has doubled. If it was not, it had ended by then. */
    private static final long MAX_REPORT_DELAY_NANOS = 2_000_000_000;

    private final WaitClassifier classifier;
    private final PagePool pages = new PagePool();
    private final Map<Long, Entry> lockWaitsByThreadId = new LinkedHashMap<>();

    /** {@code interval} is the part of the wait that is inside the window. */
    private record Entry(OpenWait report, WaitRow row, Interval interval) {}

    /**
     * Selects the reports whose waits did not end, after all finished waits are known.
     *
     * @param waitSink adds a wait like a finished one, and returns its row, or null if it is ignored
     */
    public OpenWaits(
            ProcessScope process,
            ThreadStatistics threads,
            WaitClassifier classifier,
            Function<WaitSeries, @Nullable WaitRow> waitSink) {
        this.classifier = classifier;
        for (OpenWait report : process.info().openWaits()) {
            long age = report.reportTime() - report.start();
            // The midpoint tolerates a previous wait that ends as this one starts, and this one ending as it is
            // reported.
            if (threads.getLastWaitEnd(report.waiter()) > report.start() + age / 2) {
                continue;
            }
            long nextReportTime = report.reportTime() + age + MAX_REPORT_DELAY_NANOS;
            long end = Math.max(
                    report.reportTime(),
                    Math.min(process.info().recordedInterval().end() - 1, nextReportTime));
            WaitRow row = waitSink.apply(toSeries(report, end));
            if (row != null && row.instance.role.lock().isContention()) {
                Interval interval = process.window().intersect(new Interval(report.start(), end));
                lockWaitsByThreadId.put(report.waiter().id(), new Entry(report, row, interval));
            }
        }
    }

    /** Charges each wait to the holder that it names, from the last finished hold on, unless the lock was sampled. */
    public HolderEvidence toEvidence(LockNames names, HolderAnalyzer analyzer) {
        return accounts -> lockWaitsByThreadId.values().forEach(wait -> {
            LockInstance instance = wait.row.instance;
            BlameAccount account = accounts.find(names.getLock(instance));
            if (account == null || account.occupancy != null) {
                return;
            }
            Stack stack = analyzer.locateCallSite(wait.report.holderStack());
            int index = analyzer.findHoldingFrame(stack, account);
            Holder holder = new Holder(
                    instance.identity,
                    analyzer.getHolderStack(stack, index < 0 ? stack.callSiteIndex() : index),
                    wait.report.holder().name());
            Entry holdersWait = lockWaitsByThreadId.get(wait.report.holder().id());
            HolderActivity activity = holdersWait == null
                    ? new HolderActivity(stack, HolderState.UNKNOWN, null)
                    : new HolderActivity(stack, HolderState.WAITING, names.getLock(holdersWait.row.instance));
            long nanos = wait.interval
                    .intersect(new Interval(account.lastHoldEnd, Long.MAX_VALUE))
                    .length();
            account.charge(
                    holder,
                    nanos * account.getSelectedFraction(instance.identity),
                    Double.NaN,
                    1,
                    Map.of(activity, 1.0));
        });
    }

    /** Returns a warning for each cycle from waiter to holder, and one for all the long waits. */
    public List<Warning> getWarnings(LockNames names) {
        List<Warning> warnings = new ArrayList<>();
        Set<Long> visitedThreadIds = new HashSet<>();
        for (Entry first : lockWaitsByThreadId.values()) {
            List<Entry> path = new ArrayList<>();
            Entry wait = first;
            while (wait != null && visitedThreadIds.add(wait.report.waiter().id())) {
                path.add(wait);
                wait = lockWaitsByThreadId.get(wait.report.holder().id());
            }
            int cycleStart = path.indexOf(wait);
            if (cycleStart >= 0) {
                warnings.add(new Deadlock(path.stream()
                        .skip(cycleStart)
                        .map(edge -> toEdge(edge, names))
                        .toList()));
            }
        }
        long longWaitCount = lockWaitsByThreadId.values().stream()
                .filter(wait -> wait.interval.length() >= MIN_WARNING_NANOS)
                .count();
        if (longWaitCount > 0) {
            warnings.add(new RecordingWarning.OpenWaits(longWaitCount));
        }
        return warnings;
    }

    private static Deadlock.Edge toEdge(Entry wait, LockNames names) {
        return new Deadlock.Edge(
                wait.report.waiter().name(),
                wait.row.source.stack().callSite(),
                names.getLock(wait.row.instance),
                wait.report.holder().name());
    }

    private WaitSeries toSeries(OpenWait report, long end) {
        LockUsage usage = report.usage();
        WaitSeries.Builder builder = new WaitSeries.Builder(pages);
        WaitSeries.Key key = new WaitSeries.Key(usage, report.waiter(), Phase.ACQUIRE, report.identity(), 0);
        builder.addEvent(0, report.start(), end, 1);
        Lock.Kind probeKind =
                classifier.getProbeLock(usage.nameKey(), usage.lockClass()).kind();
        if (usage.kind() == WaitKind.SPIN_LOOP || probeKind == Lock.Kind.SPIN || probeKind == Lock.Kind.CAS) {
            builder.setSpinNanos(end - report.start());
        }
        return builder.build(List.of(key)).getFirst();
    }
}
