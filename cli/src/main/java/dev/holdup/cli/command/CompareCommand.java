package dev.holdup.cli.command;

import dev.holdup.analyzer.compare.ComparisonOptions;
import dev.holdup.analyzer.compare.ComparisonWarning;
import dev.holdup.analyzer.compare.RunFactory;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.compare.SweepAnalysis;
import dev.holdup.analyzer.load.RunLoader;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.reader.InputFiles;
import dev.holdup.analyzer.report.ComparisonWarningText;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.cli.bench.BenchDirectory;
import dev.holdup.cli.bench.BenchResults;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code holdup compare}. */
@Command(
        description = "Test whether a patch helped, using runs made before and after it.",
        customSynopsis = {
            "holdup compare --base INPUT... --patched INPUT... [OPTIONS]",
            "       holdup compare BENCH-DIRECTORY [OPTIONS]"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup compare --base before/ --patched after/",
            "  holdup compare --base before/ --patched after/ --focus bind -o diff.html",
            "  holdup compare --base before/ --patched after/ --fail-if-worse 10%% -o comment.md",
            "  holdup compare results/ --measure spin"
        })
public final class CompareCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "BENCH-DIRECTORY", description = "A directory that holdup bench wrote.")
    private @Nullable Path bench;

    @Option(
            names = "--base",
            arity = "1..*",
            paramLabel = "INPUT",
            description =
                    "The runs without the patch: files or directories. Each file is one run; a verdict needs five.")
    private List<String> base = new ArrayList<>();

    @Option(names = "--patched", arity = "1..*", paramLabel = "INPUT", description = "The runs with the patch.")
    private List<String> patched = new ArrayList<>();

    @Mixin
    private VerdictOptions verdict = new VerdictOptions();

    @Mixin
    private OutputOptions output =
            new OutputOptions(Format.TEXT, Format.JSON, Format.CSV, Format.MARKDOWN, Format.HTML);

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public Integer call() {
        if (bench == null ? base.isEmpty() || patched.isEmpty() : !base.isEmpty() || !patched.isEmpty()) {
            throw new InputException("Give both --base and --patched, or else a directory that holdup bench wrote.");
        }
        ComparisonOptions comparisonOptions = verdict.toComparisonOptions(output.format() == Format.HTML);
        Path directory = bench;
        Sweep sweep = Progress.during(
                "Reading runs",
                () -> directory == null ? compareSides(comparisonOptions) : compareBench(directory, comparisonOptions));
        sweep.warnings().forEach(warning -> Terminal.say("warning: " + ComparisonWarningText.format(warning)));
        output.writeBytes(
                verdict.render(sweep, output.format(), output.file() == null ? Terminal.outScreen() : Screen.NONE));
        return verdict.evaluateGate(sweep);
    }

    private Sweep compareSides(ComparisonOptions comparisonOptions) {
        List<String> inputs = Stream.concat(base.stream(), patched.stream()).toList();
        inputs.forEach(BenchDirectory::rejectAsInput);
        output.check(InputFiles.expand(inputs));
        List<ComparisonWarning> warnings = new ArrayList<>();
        RunLoader loader = new RunLoader(new RunFactory(comparisonOptions), input.readOptions(), warnings::add);
        return SweepAnalysis.compareRuns(
                loader.load(SweepAnalysis.BASE, base),
                loader.load(SweepAnalysis.PATCHED, patched),
                comparisonOptions,
                warnings);
    }

    private Sweep compareBench(Path path, ComparisonOptions comparisonOptions) {
        BenchDirectory directory = BenchDirectory.open(path);
        output.check(List.of(directory.manifest().toString()));
        return new BenchResults(directory, comparisonOptions, input.readOptions()).compareFinal();
    }
}
