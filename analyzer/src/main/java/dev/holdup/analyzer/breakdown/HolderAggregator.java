package dev.holdup.analyzer.breakdown;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Blame;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Sums the blame of one lock by the call site that held it. */
final class HolderAggregator {
    private static final List<String> JDK_PACKAGES = List.of("java.", "javax.", "jdk.", "sun.");

    /** The callees of a holder in one sample, outermost first. */
    private record Callees(List<Frame> frames, double blameNanos) {}

    private HolderAggregator() {}

    static List<HolderRow> aggregate(
            Lock lock, List<Blame> blame, TransitiveBlame transitiveBlame, ApplicationPackages application) {
        Map<@Nullable Frame, List<Blame>> bySite = new HashMap<>();
        blame.forEach(row -> bySite.computeIfAbsent(row.holderStack().callSite(), _ -> new ArrayList<>())
                .add(row));
        return bySite.entrySet().stream()
                .map(site -> toRow(
                        lock,
                        site.getKey(),
                        site.getValue(),
                        transitiveBlame.getNanos(lock, site.getKey()),
                        application))
                .sorted(Ranking.HOLDERS)
                .toList();
    }

    private static HolderRow toRow(
            Lock lock,
            @Nullable Frame callSite,
            List<Blame> rows,
            double transitiveNanos,
            ApplicationPackages application) {
        Map<HolderState, Double> byState = new EnumMap<>(HolderState.class);
        Map<Lock, Double> byAwaitedLock = new LinkedHashMap<>();
        for (Blame row : rows) {
            byState.merge(row.state(), row.blameNanos(), Double::sum);
            if (row.waitingFor() != null) {
                byAwaitedLock.merge(row.waitingFor(), row.blameNanos(), Double::sum);
            }
        }
        return new HolderRow(
                lock,
                callSite,
                sumMeasured(rows, Blame::blameNanos),
                transitiveNanos,
                sumMeasured(rows, Blame::holdNanos),
                sumMeasured(rows, Blame::observations),
                Ranking.sortDescending(byState),
                byAwaitedLock.isEmpty()
                        ? null
                        : Ranking.sortDescending(byAwaitedLock).firstEntry().getKey(),
                callSite == null ? null : findDominantCallee(callSite, rows),
                callSite == null ? null : findAppFrame(rows, application));
    }

    /** Returns NaN if no row measures {@code value}. */
    private static double sumMeasured(List<Blame> rows, ToDoubleFunction<Blame> value) {
        return rows.stream()
                .mapToDouble(value)
                .filter(each -> !Double.isNaN(each))
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }

    /**
     * Descends through the holder's callees while one has more than half of the sampled blame. It stops at the first
     * call into the JDK, because {@code Thread.sleep} is more informative than the system call beneath it.
     */
    private static @Nullable Frame findDominantCallee(Frame callSite, List<Blame> rows) {
        List<Callees> candidates = rows.stream()
                .filter(HolderAggregator::isSampled)
                .map(row -> new Callees(getCallees(callSite, getWorkFrames(row)), row.blameNanos()))
                .toList();
        double threshold = sumBlame(candidates) / 2;
        Frame dominant = null;
        for (int depth = 0; dominant == null || !isInJdk(dominant); depth++) {
            candidates = findMajority(candidates, depth, threshold);
            if (candidates.isEmpty()) {
                break;
            }
            Frame callee = candidates.getFirst().frames.get(depth);
            if (callee.kind() == callSite.kind() && !isGenerated(callee)) {
                dominant = callee.withoutLine();
            }
        }
        return dominant;
    }

    /** Returns the sampled frames, without the implementation of a lock that the holder was waiting for. */
    private static List<Frame> getWorkFrames(Blame row) {
        List<Frame> frames = row.sampledStack().frames();
        return row.state() == HolderState.WAITING
                ? frames.subList(row.sampledStack().callSiteIndex(), frames.size())
                : frames;
    }

    private static boolean isSampled(Blame row) {
        return !row.sampledStack().equals(row.holderStack()) || row.state() == HolderState.RUNNING;
    }

    /** Returns the deepest application method that is on the stack for more than half of the blame. */
    private static @Nullable Frame findAppFrame(List<Blame> rows, ApplicationPackages application) {
        boolean hasSamples = rows.stream().anyMatch(HolderAggregator::isSampled);
        List<Callees> paths = rows.stream()
                .filter(row -> application.isKnown() && (!hasSamples || isSampled(row)))
                .map(row -> new Callees(
                        row.sampledStack().frames().stream()
                                .filter(application::contains)
                                .map(Frame::withoutLine)
                                .distinct()
                                .toList()
                                .reversed(),
                        row.blameNanos()))
                .toList();
        Map<Frame, Double> nanosByMethod = new LinkedHashMap<>();
        Map<Frame, Double> depthNanosByMethod = new HashMap<>();
        for (Callees path : paths) {
            for (int depth = 0; depth < path.frames.size(); depth++) {
                nanosByMethod.merge(path.frames.get(depth), path.blameNanos, Double::sum);
                depthNanosByMethod.merge(path.frames.get(depth), depth * path.blameNanos, Double::sum);
            }
        }
        double threshold = sumBlame(paths) / 2;
        return nanosByMethod.entrySet().stream()
                .filter(method -> method.getValue() > threshold)
                .max(comparingDouble(
                        method -> depthNanosByMethod.getOrDefault(method.getKey(), 0.0) / method.getValue()))
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    /** Returns the candidates that share a method at {@code depth} and together exceed {@code threshold}, if any. */
    private static List<Callees> findMajority(List<Callees> candidates, int depth, double threshold) {
        Map<String, List<Callees>> byMethod = candidates.stream()
                .filter(callees -> depth < callees.frames.size())
                .collect(groupingBy(callees -> callees.frames.get(depth).method()));
        return byMethod.values().stream()
                .filter(group -> sumBlame(group) > threshold)
                .findFirst()
                .orElse(List.of());
    }

    private static double sumBlame(List<Callees> group) {
        return group.stream().mapToDouble(Callees::blameNanos).sum();
    }

    /** Returns an empty list if {@code callSite} has returned with the lock still held. */
    private static List<Frame> getCallees(Frame callSite, List<Frame> innermostFirst) {
        for (int i = 0; i < innermostFirst.size(); i++) {
            if (innermostFirst.get(i).method().equals(callSite.method())) {
                return innermostFirst.subList(0, i).reversed();
            }
        }
        return List.of();
    }

    /** Whether {@code frame} is a generated adapter, which has no source code. */
    private static boolean isGenerated(Frame frame) {
        return ApplicationPackages.isGenerated(frame)
                || frame.method().contains(".reflect.")
                || frame.method().startsWith("java.lang.invoke.");
    }

    private static boolean isInJdk(Frame frame) {
        return JDK_PACKAGES.stream().anyMatch(frame.method()::startsWith);
    }
}
