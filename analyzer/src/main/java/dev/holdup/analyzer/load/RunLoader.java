package dev.holdup.analyzer.load;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.holdup.analyzer.compare.ComparisonWarning;
import dev.holdup.analyzer.compare.Run;
import dev.holdup.analyzer.compare.RunFactory;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.InputFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Loads the files of one side of a comparison as runs. */
public final class RunLoader {
    /** Each concurrent load holds a whole profile in memory. */
    private static final int MAX_CONCURRENCY = 4;

    private final RunFactory factory;
    private final ReadOptions options;
    private final Consumer<ComparisonWarning> warnings;

    public RunLoader(RunFactory factory, ReadOptions options, Consumer<ComparisonWarning> warnings) {
        this.factory = factory;
        this.options = options;
        this.warnings = warnings;
    }

    /** Applies {@code loader} to a few {@code files} at a time, and returns the results in order. */
    public static <F, R> List<R> loadConcurrently(List<F> files, Function<F, R> loader) {
        int concurrency = Math.min(MAX_CONCURRENCY, Runtime.getRuntime().availableProcessors());
        return files.stream()
                .gather(Gatherers.mapConcurrent(concurrency, loader))
                .toList();
    }

    /** Returns one run per file, except that a profile and the pgbench log of the same name are one run. */
    public List<Run> load(String variant, List<String> inputs) {
        List<String> files = listDistinctFiles(inputs);
        List<Optional<Run>> loaded = loadConcurrently(files, file -> loadRun(file, inputs.contains(file)));
        List<Run> runs = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Warning skipped = new InputWarning.InputSkipped(files.get(i));
            loaded.get(i)
                    .ifPresentOrElse(
                            runs::add, () -> warnings.accept(new ComparisonWarning.FromInput(skipped, List.of())));
        }
        if (runs.isEmpty()) {
            throw new InputException("No file in " + String.join(", ", inputs) + " has a format that Holdup reads.");
        }
        List<Run> merged = groupRuns(runs, run -> new File(run.name()).getName().split("\\.", 2)[0])
                .flatMap(group -> isUnambiguous(group)
                        ? Stream.of(group)
                        : groupRuns(group, run -> String.valueOf(new File(run.name()).getParent())))
                .flatMap(group -> mergeLog(group).stream())
                .toList();
        merged.stream()
                .filter(Run::isAborted)
                .forEach(run -> warnings.accept(new ComparisonWarning.RunAborted(variant, run.name())));
        if (merged.stream().allMatch(Run::isAborted)) {
            throw new InputException("pgbench aborted in every run of " + String.join(", ", inputs) + ".");
        }
        return merged.stream().filter(run -> !run.isAborted()).toList();
    }

    private List<String> listDistinctFiles(List<String> inputs) {
        Map<Path, String> files = new LinkedHashMap<>();
        for (String file : InputFiles.expand(inputs)) {
            if (files.putIfAbsent(Path.of(file).toAbsolutePath().normalize(), file) != null) {
                warnings.accept(new ComparisonWarning.RunRepeated(file));
            }
        }
        return List.copyOf(files.values());
    }

    /** An unknown format is an error for a file that was named, and a warning for one in a directory. */
    private Optional<Run> loadRun(String file, boolean isNamed) {
        Optional<Profile> profile = isNamed
                ? Optional.of(ProfileLoader.load(List.of(file), options))
                : ProfileLoader.loadIfKnown(file, options);
        return profile.map(known -> factory.createRun(file, known));
    }

    private static Stream<List<Run>> groupRuns(List<Run> runs, Function<Run, String> key) {
        return runs.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values().stream();
    }

    /** Whether {@code group} is a pair, only logs or only profiles. */
    private static boolean isUnambiguous(List<Run> group) {
        return group.size() == 2
                || group.stream().map(Run::isBenchmarkLog).distinct().count() == 1;
    }

    private static List<Run> mergeLog(List<Run> group) {
        Run first = group.getFirst();
        Run last = group.getLast();
        if (!isUnambiguous(group)) {
            throw new InputException(group.size() + " files, from " + first.name() + " to " + last.name()
                    + ", have the same name up to the first dot, so it is unclear which pgbench log describes which"
                    + " profile. Name them in pairs, such as run1.perf.txt and run1.pgbench.txt.");
        }
        if (first.isBenchmarkLog() == last.isBenchmarkLog()) {
            return group;
        }
        return List.of(first.isBenchmarkLog() ? last.withLog(first) : first.withLog(last));
    }
}
