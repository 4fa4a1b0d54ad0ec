package dev.holdup.analyzer.breakdown;

import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.ResourceType;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.Stack;
import dev.holdup.analyzer.model.WaitAggregate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks locks and resources together, and follows each one's blame to its root. */
final class Bottlenecks {
    /** A row matters from this share of the threads' time, or from the next share of the duration. */
    private static final double MIN_THREAD_TIME_SHARE = 0.01;

    private static final double MIN_DURATION_SHARE = 0.1;

    /** A row with less than this share of the worst row's wait time is negligible beside it. */
    private static final double MIN_SHARE_OF_WORST = 0.01;

    /** A holder with a smaller share of the wait time is not named as the cause. */
    private static final double MIN_HOLDER_SHARE = 0.2;

    private final Breakdown breakdown;
    private final Profile profile;
    private final Map<Lock, LockRow> rowsByLock = new LinkedHashMap<>();
    private final Map<Lock, List<WaitAggregate>> waitsByLock;
    private final Map<Lock, List<Blame>> blameByLock;
    private final Map<Frame, Lock> resourcesBySite = new HashMap<>();

    Bottlenecks(Breakdown breakdown) {
        this.breakdown = breakdown;
        profile = breakdown.profile();
        waitsByLock = profile.waits().stream().collect(Collectors.groupingBy(WaitAggregate::lock));
        blameByLock = profile.blame().stream().collect(Collectors.groupingBy(Blame::lock));
        Stream.concat(breakdown.locks().stream(), breakdown.otherWaits().stream())
                .filter(row -> getNanos(row) > 0)
                .sorted(Comparator.comparingDouble(row -> -getNanos(row)))
                .forEachOrdered(row -> rowsByLock.put(row.lock(), row));
        breakdown
                .otherWaits()
                .forEach(row -> row.sites().forEach(site -> resourcesBySite.putIfAbsent(site.callSite(), row.lock())));
    }

    List<Bottleneck> find() {
        List<LockRow> candidates = rowsByLock.values().stream()
                .filter(Bottlenecks::isCausedInProcess)
                .toList();
        if (candidates.isEmpty()) {
            return List.of();
        }
        RunStatistics run = profile.statistics();
        double minNanos = run.durationNanos() == null ? 0 : MIN_DURATION_SHARE * run.durationNanos();
        if (run.threadNanos() != null) {
            minNanos = Math.min(minNanos, MIN_THREAD_TIME_SHARE * run.threadNanos());
        }
        double threshold = Math.max(minNanos, MIN_SHARE_OF_WORST * getNanos(candidates.getFirst()));
        return candidates.stream()
                .filter(row -> getNanos(row) >= threshold)
                .map(this::toBottleneck)
                .toList();
    }

    static boolean isNegligible(LockRow row, Bottleneck worst) {
        return row.summary().get(Measure.WAIT_NANOS) < MIN_SHARE_OF_WORST * worst.waitNanos();
    }

    /** Returns the application frame from which the waits at {@code site} are reached most. */
    @Nullable
    Frame findAppFrame(SiteRow site) {
        Stack stack = findMainStack(site);
        return stack == null ? null : profile.application().findNearest(stack);
    }

    /** A future or a signal for which no thread was seen to work is as likely to be a remote call or a timer. */
    private static boolean isCausedInProcess(LockRow row) {
        ResourceType type = row.lock().resourceType();
        double explainedNanos = row.holders().stream()
                .filter(holder -> holder.callSite() != null)
                .mapToDouble(HolderRow::blameNanos)
                .sum();
        return (type != ResourceType.FUTURE && type != ResourceType.SIGNAL) || explainedNanos > getNanos(row) / 2;
    }

    private Bottleneck toBottleneck(LockRow row) {
        SiteRow site = row.sites().isEmpty() ? null : row.sites().getFirst();
        Stack stack = site == null ? null : findMainStack(site);
        return new Bottleneck(
                row,
                Findings.getShareOfThreadTime(breakdown, getNanos(row)),
                site == null ? null : site.callSite(),
                stack == null ? null : profile.application().findNearest(stack),
                stack == null ? null : findLibraryEntry(stack),
                followHolders(row));
    }

    /** Returns a stack of the application frame that has the most wait time at {@code site}. */
    private @Nullable Stack findMainStack(SiteRow site) {
        Map<Optional<Frame>, Double> nanosByFrame = new LinkedHashMap<>();
        Map<Optional<Frame>, Stack> stacksByFrame = new HashMap<>();
        for (WaitAggregate waits : waitsByLock.getOrDefault(site.lock(), List.of())) {
            if (Objects.equals(waits.stack().callSite(), site.callSite())) {
                Optional<Frame> frame =
                        Optional.ofNullable(profile.application().findNearest(waits.stack()));
                nanosByFrame.merge(frame, waits.measures().getOrZero(Measure.WAIT_NANOS), Double::sum);
                stacksByFrame.putIfAbsent(frame, waits.stack());
            }
        }
        return nanosByFrame.isEmpty()
                ? null
                : stacksByFrame.get(
                        Ranking.sortDescending(nanosByFrame).firstEntry().getKey());
    }

    private @Nullable Frame findLibraryEntry(Stack stack) {
        int appIndex = profile.application().findNearestIndex(stack.frames(), stack.callSiteIndex());
        Frame entry = null;
        for (int i = stack.callSiteIndex(); i < appIndex; i++) {
            Frame frame = stack.frames().get(i);
            if (!ApplicationPackages.isGenerated(frame)
                    && (entry == null || getOrganization(frame).equals(getOrganization(entry)))) {
                entry = frame;
            }
        }
        return entry;
    }

    private static String getOrganization(Frame frame) {
        return ApplicationPackages.getOrganization(
                frame.method().substring(0, Math.max(0, frame.method().lastIndexOf('.'))));
    }

    private List<HolderRow> followHolders(LockRow first) {
        Map<Lock, HolderRow> chain = new LinkedHashMap<>();
        for (LockRow row = first; row != null && !chain.containsKey(row.lock()); ) {
            double minNanos = MIN_HOLDER_SHARE * getNanos(row);
            HolderRow holder = row.holders().stream()
                    .filter(each -> each.callSite() != null && each.blameNanos() >= minNanos)
                    .findFirst()
                    .orElse(null);
            if (holder == null) {
                break;
            }
            chain.put(row.lock(), holder);
            row = findAwaitedRow(holder);
        }
        return List.copyOf(chain.values());
    }

    /** Returns what {@code holder} waited for during most of its blame. A parked holder's stack can show a resource. */
    private @Nullable LockRow findAwaitedRow(HolderRow holder) {
        Map<Lock, Double> nanosByLock = new HashMap<>();
        for (Blame blame : blameByLock.getOrDefault(holder.lock(), List.of())) {
            Frame sampledSite = blame.sampledStack().callSite();
            Lock awaited = blame.waitingFor() == null && blame.state() == HolderState.OFF_CPU && sampledSite != null
                    ? resourcesBySite.get(sampledSite)
                    : blame.waitingFor();
            if (awaited != null && Objects.equals(blame.holderStack().callSite(), holder.callSite())) {
                nanosByLock.merge(awaited, blame.blameNanos(), Double::sum);
            }
        }
        nanosByLock.values().removeIf(nanos -> nanos <= holder.blameNanos() / 2);
        return nanosByLock.isEmpty()
                ? null
                : rowsByLock.get(nanosByLock.keySet().iterator().next());
    }

    private static double getNanos(LockRow row) {
        return row.summary().getOrZero(Measure.WAIT_NANOS);
    }
}
