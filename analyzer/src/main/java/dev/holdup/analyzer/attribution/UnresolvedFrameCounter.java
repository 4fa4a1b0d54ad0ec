package dev.holdup.analyzer.attribution;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Counts the samples that have a frame without a symbol, which may hide a lock function or the call site. */
final class UnresolvedFrameCounter {
    /** Sorted, so that a tie has the same result in every run. */
    private final Map<String, Double> countsByModule = new TreeMap<>();

    private double totalCount;
    private double unresolvedCount;
    private double topFrameCount;

    void add(List<Frame> frames, double sampleCount) {
        totalCount += sampleCount;
        for (int i = 0; i < frames.size(); i++) {
            if (frames.get(i).kind() == Frame.Kind.UNRESOLVED) {
                countsByModule.merge(frames.get(i).method(), sampleCount, Double::sum);
                unresolvedCount += sampleCount;
                topFrameCount += i == 0 ? sampleCount : 0;
                return;
            }
        }
    }

    Optional<Warning> toWarning(String fileName) {
        return countsByModule.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(module -> new InputWarning.MissingSymbols(
                        fileName, totalCount, unresolvedCount, topFrameCount, module.getKey()));
    }
}
