package dev.holdup.analyzer.compare;

import dev.holdup.analyzer.compare.ComparisonWarning.SettingsDiffer;
import dev.holdup.analyzer.model.Warning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the reasons why a comparison of two variants may mislead. */
final class ComparabilityChecks {
    private static final String CLIENTS = "clients";

    private final Variant base;
    private final Variant patched;
    private final List<Run> allRuns;
    private final double activeShare;
    private final List<ComparisonWarning> warnings = new ArrayList<>();

    ComparabilityChecks(RunAligner runs) {
        this.base = runs.base;
        this.patched = runs.patched;
        this.allRuns = runs.allRuns;
        this.activeShare = runs.activeShare;
    }

    List<ComparisonWarning> check(
            Normalization per, @Nullable Integer runsNeeded, @Nullable Change recorded, @Nullable Change unrecorded) {
        if (runsNeeded != null) {
            warnings.add(new ComparisonWarning.TooFewRuns(
                    runsNeeded, base.runs().size(), patched.runs().size()));
        }
        checkSettings();
        checkNormalization(per);
        if (recorded != null && unrecorded != null && areDisjoint(recorded.interval(), unrecorded.interval())) {
            warnings.add(new ComparisonWarning.ObserverEffect(recorded, unrecorded));
        }
        mergeInputWarnings();
        return warnings;
    }

    private void checkSettings() {
        Set<String> names = new TreeSet<>();
        allRuns.forEach(run -> names.addAll(run.settings.keySet()));
        names.forEach(name -> checkSetting(name, run -> run.settings.getOrDefault(name, "")));
        if (names.stream().noneMatch(CLIENTS::equalsIgnoreCase)) {
            checkSetting(CLIENTS, run -> Objects.toString(run.workload.clientCount(), ""));
        }
    }

    private void checkSetting(String name, Function<Run, String> value) {
        if (allRuns.stream().map(value).distinct().count() > 1) {
            Function<Variant, SettingsDiffer.VariantSetting> setting = variant -> new SettingsDiffer.VariantSetting(
                    variant.name(),
                    variant.runs().stream().map(value).distinct().sorted().toList());
            warnings.add(new SettingsDiffer(name, List.of(setting.apply(base), setting.apply(patched))));
        }
    }

    private void checkNormalization(Normalization per) {
        List<String> uncounted = allRuns.stream()
                .filter(run -> !(run.getDivisor(Normalization.OPERATION) > 0))
                .map(Run::name)
                .toList();
        if (!uncounted.isEmpty() && uncounted.size() < allRuns.size()) {
            warnings.add(new ComparisonWarning.OperationsUnknown(uncounted, per));
        }
        if (per == Normalization.OPERATION && activeShare < 1) {
            warnings.add(new ComparisonWarning.PartlyActive(activeShare));
        } else if (per == Normalization.RUN) {
            warnings.add(new ComparisonWarning.DurationUnknown());
        }
    }

    private static boolean areDisjoint(Change.@Nullable Interval first, Change.@Nullable Interval second) {
        return first != null && second != null && (first.high() < second.low() || second.high() < first.low());
    }

    /** Reports each code once, since there may be hundreds of runs. */
    private void mergeInputWarnings() {
        Map<String, SequencedMap<Run, Warning>> byCode = new LinkedHashMap<>();
        for (Run run : allRuns) {
            run.warnings.forEach(warning -> byCode.computeIfAbsent(warning.code(), _ -> new LinkedHashMap<>())
                    .putIfAbsent(run, warning));
        }
        for (SequencedMap<Run, Warning> byRun : byCode.values()) {
            boolean isCommon =
                    byRun.size() == allRuns.size() && Set.copyOf(byRun.values()).size() == 1;
            List<String> runNames = isCommon
                    ? List.of()
                    : byRun.keySet().stream().map(Run::name).toList();
            warnings.add(new ComparisonWarning.FromInput(byRun.firstEntry().getValue(), runNames));
        }
    }
}
