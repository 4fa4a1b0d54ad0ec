package dev.holdup.cli.command;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.ClassificationOptions;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.options.ReadOptions.LockName;
import dev.holdup.cli.bench.BenchDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filters, and the other options of every command that reads profiles. */
public final class InputOptions {
    @Option(names = "--focus", paramLabel = "REGEX", description = "Keep only stacks through a matching frame.")
    private @Nullable Pattern focus;

    @Option(names = "--exclude", paramLabel = "REGEX", description = "Drop stacks through a matching frame.")
    private @Nullable Pattern exclude;

    @Option(names = "--lock", paramLabel = "REGEX", description = "Keep only locks with a matching name or type.")
    private @Nullable Pattern lock;

    @Option(names = "--thread", paramLabel = "REGEX", description = "Keep only threads with a matching name.")
    private @Nullable Pattern thread;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Start here: 30s from the start, -5s from the end, or an ISO time with its offset.")
    private @Nullable TimeBound from;

    @Option(names = "--to", paramLabel = "TIME", description = "End here; written like --from.")
    private @Nullable TimeBound to;

    @Option(
            names = "--lock-frames",
            paramLabel = "REGEX",
            description = "Matching frames are your own lock wrappers, so their caller is the call site. Repeatable.")
    private List<Pattern> lockFrames = new ArrayList<>();

    @Option(
            names = "--app-package",
            paramLabel = "PACKAGE",
            description = "A package of your own code, with its subpackages. Repeatable. Default: from the main class.")
    private List<String> applicationPackages = new ArrayList<>();

    @Option(
            names = "--idle-frames",
            paramLabel = "REGEX",
            description = "Waits through a matching frame are waits for work, and not findings. Repeatable.")
    private List<Pattern> idleFrames = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "N[-M]=NAME",
            description = "Name and group the numbered locks of old LWLOCK_STATS output. Repeatable.")
    private List<LockName> lockNames = new ArrayList<>();

    public ReadOptions readOptions() {
        if (isTimeRangeEmpty()) {
            throw new InputException("--from is not before --to, so nothing would be left. Swap them, or drop one.");
        }
        return new ReadOptions(
                new Filter(focus, exclude, lock, thread, from, to),
                List.copyOf(lockFrames),
                List.copyOf(lockNames),
                new ClassificationOptions(
                        new ApplicationPackages(Set.copyOf(applicationPackages)), List.copyOf(idleFrames)),
                false);
    }

    private boolean isTimeRangeEmpty() {
        if (from instanceof TimeBound.AfterStart start && to instanceof TimeBound.AfterStart end) {
            return start.offset().compareTo(end.offset()) >= 0;
        } else if (from instanceof TimeBound.BeforeEnd start && to instanceof TimeBound.BeforeEnd end) {
            return start.offset().compareTo(end.offset()) <= 0;
        }
        return from instanceof TimeBound.At start
                && to instanceof TimeBound.At end
                && !start.instant().isBefore(end.instant());
    }

    /** Loads and merges the {@code inputs}, showing progress if that is slow. */
    public Profile read(List<String> inputs) {
        return read(inputs, readOptions());
    }

    /** The same for an export, which needs only a total for each stack. */
    public Profile readTotals(List<String> inputs) {
        return read(inputs, readOptions().forTotalsOnly());
    }

    private static Profile read(List<String> inputs, ReadOptions options) {
        for (String input : inputs) {
            BenchDirectory.rejectAsInput(input);
        }
        String label = "Reading " + (inputs.size() == 1 ? inputs.get(0) : inputs.size() + " inputs");
        return Progress.during(label, () -> ProfileLoader.load(inputs, options));
    }
}
