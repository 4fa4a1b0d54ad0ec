package dev.holdup.cli.command;

import dev.holdup.agent.spool.Directories;
import dev.holdup.analyzer.compare.ComparisonOptions;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.report.ComparisonWarningText;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.cli.bench.BenchDirectory;
import dev.holdup.cli.bench.BenchPlan;
import dev.holdup.cli.bench.BenchResults;
import dev.holdup.cli.bench.BenchRunner;
import dev.holdup.cli.bench.DecimalSeparator;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code holdup bench}. */
@Command(
        description = "Run variants in turn, record each run, and tell whether the patch helped.",
        customSynopsis = {
            "holdup bench --sample NAME [--variants A,B] -o DIR [OPTIONS]",
            "       holdup bench --base COMMAND --patched COMMAND -o DIR [OPTIONS]",
            "       holdup bench --resume -o DIR [OPTIONS]"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup bench --sample sinval --variants spinlock,optimistic -o sinval",
            "  holdup bench --sample snapshot --threads 1,2,4,16 -o sweep",
            "  holdup bench --base 'java -jar old.jar' --patched 'java -jar new.jar' \\",
            "      --metric 'ops/s (\\d+)' --warmup 5s -o results",
            "  holdup bench --resume -o results --runs 20"
        })
public final class BenchCommand implements Callable<Integer> {
    private static final int DEFAULT_RUNS = 10;
    private static final int MAX_RUNS = 1000;
    private static final int INTERRUPTED = 130;
    private static final String LOCK = ".lock";
    private static final List<Format> FORMATS =
            List.of(Format.TEXT, Format.JSON, Format.CSV, Format.MARKDOWN, Format.HTML);

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "DIR",
            description = "The directory for the recordings, the programs' output, the results and the page.")
    private Path path = Path.of("");

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each variant. Default: 10; a verdict needs 5.")
    private @Nullable Integer runs;

    @Mixin(name = "plan")
    private PlanOptions planOptions = new PlanOptions();

    @Option(
            names = "--decimal-separator",
            paramLabel = "SEPARATOR",
            description = "point or comma. Needed if --metric matches a number such as 1.234 or 1,234.")
    private @Nullable DecimalSeparator decimalSeparator;

    @Option(names = "--timeout", paramLabel = "TIME", description = "End a run that takes longer; it counts as failed.")
    private @Nullable Duration timeout;

    @Option(names = "--resume", description = "Make the runs that the directory lacks. --runs may ask for more.")
    private boolean resume;

    @Option(names = "--force", description = "Replace the bench that is in the directory.")
    private boolean force;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "Of standard output: text, json, csv, markdown or html. Default: text.")
    private Format format = Format.TEXT;

    @Mixin
    private VerdictOptions verdict = new VerdictOptions();

    @Mixin
    private InputOptions input = new InputOptions();

    @Spec
    private CommandSpec spec;

    private final Set<String> printedMessages = new HashSet<>();

    @Override
    public Integer call() {
        ReadOptions options = input.readOptions();
        ComparisonOptions comparisonOptions = verdict.toComparisonOptions(true);
        BenchPlan plan = resume && !isPlanGiven() ? BenchDirectory.open(path).plan() : planOptions.plan();
        checkOptions();
        checkDirectory(plan);
        try {
            Files.createDirectories(path);
            try (FileChannel lock =
                    FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (lock.tryLock() == null) {
                    throw new InputException("Another bench is running in " + path + ". Wait for it to end.");
                }
                BenchDirectory directory = directory(plan);
                return run(directory, new BenchResults(directory, comparisonOptions, options));
            }
        } catch (IOException e) {
            throw InputException.of("write to " + path, e);
        }
    }

    private boolean isPlanGiven() {
        return Objects.requireNonNull(spec.mixins().get("plan")).options().stream()
                .anyMatch(option -> spec.commandLine().getParseResult().hasMatchedOption(option.longestName()));
    }

    private void checkOptions() {
        if (runs != null && (runs < 1 || runs > MAX_RUNS)) {
            throw new InputException("--runs takes a number from 1 to " + MAX_RUNS + ".");
        } else if (resume && force) {
            throw new InputException("--resume keeps the runs in the directory, and --force removes them. Choose one.");
        } else if (!FORMATS.contains(format)) {
            throw new InputException("This command has no format '" + format + "'. Use one of " + FORMATS + ".");
        }
    }

    private void checkDirectory(BenchPlan plan) {
        if (!BenchDirectory.existsAt(path)) {
            if (Files.isRegularFile(path)
                    || Directories.listEntries(path, "").stream().anyMatch(file -> !file.endsWith(LOCK))) {
                throw new InputException(path + " exists, and holds no bench. Give -o a new or empty directory.");
            }
        } else if (!resume && !force) {
            throw new InputException(
                    path + " already holds a bench. Add --resume to continue it, or --force to replace it.");
        } else if (resume && !BenchDirectory.open(path).plan().isSameAs(plan)) {
            throw new InputException("The bench in " + path + " was started with other options, so the runs would not"
                    + " be alike. --resume needs only -o.");
        }
    }

    private BenchDirectory directory(BenchPlan plan) throws IOException {
        if (BenchDirectory.existsAt(path)) {
            BenchDirectory existing = BenchDirectory.open(path);
            if (resume) {
                if (runs != null) {
                    existing.setRounds(runs);
                }
                return existing;
            }
            existing.clear();
        }
        return BenchDirectory.create(path, plan, Objects.requireNonNullElse(runs, DEFAULT_RUNS));
    }

    private int run(BenchDirectory directory, BenchResults results) throws IOException {
        BenchRunner.Listener listener = new BenchRunner.Listener() {
            @Override
            public void onProgress(String line) {
                Terminal.progress(line);
            }

            @Override
            public void onMessage(String message) {
                printOnce(message);
            }

            @Override
            public void onRunFinished() {
                save(directory, results.compare());
            }
        };
        boolean wasComplete = directory.listRemainingTrials().isEmpty();
        if (!new BenchRunner(directory, results, timeout, decimalSeparator, listener).run()) {
            return INTERRUPTED;
        }
        Sweep sweep = results.compareFinal();
        if (wasComplete) {
            save(directory, sweep);
        }
        sweep.warnings().forEach(warning -> printOnce("warning: " + ComparisonWarningText.format(warning)));
        Terminal.say("Wrote the runs to " + path + ", and the page to " + directory.getReportFile("html") + ".");
        new OutputOptions(format).writeBytes(verdict.render(sweep, format, Terminal.outScreen()));
        return verdict.evaluateGate(sweep);
    }

    private void save(BenchDirectory directory, Sweep sweep) {
        if (!sweep.points().isEmpty()) {
            for (Format kind : List.of(Format.JSON, Format.CSV, Format.HTML)) {
                OutputFile.write(directory.getReportFile(kind.toString()), verdict.render(sweep, kind, Screen.NONE));
            }
        }
    }

    private void printOnce(String message) {
        if (printedMessages.add(message)) {
            Terminal.say(message);
        }
    }
}
