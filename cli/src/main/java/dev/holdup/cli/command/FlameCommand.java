package dev.holdup.cli.command;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.reader.InputFiles;
import dev.holdup.analyzer.report.FindingText;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.flamegraphs.export.CollapsedWriter;
import dev.holdup.flamegraphs.export.PprofWriter;
import dev.holdup.flamegraphs.page.PageWriter;
import dev.holdup.flamegraphs.tree.GraphType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code holdup flame}. */
@Command(
        name = "flame",
        description = "Draw flame graphs as one HTML page, or export collapsed stacks or pprof.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup flame app.jfr -o app.html",
            "  holdup flame app.jfr --lock Journal --measure blame -o holders.html",
            "  holdup flame app.jfr --measure cpu -o cpu.collapsed",
            "  holdup flame app.jfr -o locks.pb.gz && go tool pprof -top locks.pb.gz"
        })
public final class FlameCommand implements Runnable {
    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description = "A file, a directory of them, or - for standard input. Several are merged.")
    private List<String> inputs = new ArrayList<>();

    @Mixin
    private final OutputOptions output = new OutputOptions(Format.HTML, Format.COLLAPSED, Format.PPROF);

    @Option(
            names = "--measure",
            paramLabel = "MEASURE",
            description = "One of ${COMPLETION-CANDIDATES}. Default: the first of these that the input has. "
                    + "The page has them all, and opens at this one.")
    private @Nullable GraphType measure;

    @Mixin
    private final InputOptions input = new InputOptions();

    @Override
    public void run() {
        output.check(InputFiles.expand(inputs));
        Format format = output.format();
        if (format != Format.COLLAPSED
                && output.file() == null
                && !Terminal.outScreen().equals(Screen.NONE)) {
            String example = format == Format.HTML ? "app.html" : "app.pb.gz";
            throw new InputException("A terminal cannot show " + format + ". Name a file, as in -o " + example + ".");
        }
        Profile profile = format == Format.HTML ? input.read(inputs) : input.readTotals(inputs);
        if (format == Format.HTML) {
            GraphType first = measure == null ? null : selectGraph(profile);
            output.writeBytes(out -> PageWriter.write(Breakdown.of(profile), first, out));
        } else if (format == Format.PPROF) {
            GraphType graph = selectGraph(profile);
            output.writeBytes(out -> PprofWriter.write(profile, graph, out));
        } else {
            GraphType graph = selectGraph(profile);
            output.writeBytes(out -> CollapsedWriter.write(profile, graph, out));
        }
        Terminal.warn(profile.warnings());
    }

    /** An export does not name its measure, so this prints it if it is not wait time. */
    private GraphType selectGraph(Profile profile) {
        GraphType requested = measure == null ? GraphType.WAIT : measure;
        if (requested.hasData(profile)) {
            return requested;
        }
        List<GraphType> available = GraphType.listAvailable(profile);
        if (available.isEmpty()) {
            throw new InputException(
                    "There are no stacks to draw. " + new FindingText(Breakdown.of(profile)).formatSummary());
        } else if (measure != null) {
            throw new InputException("The input has no data for --measure " + measure + ". It has: "
                    + available.stream().map(GraphType::toString).collect(Collectors.joining(", ")) + ".");
        }
        Terminal.say("The input has no lock wait times, so this is --measure " + available.get(0) + ".");
        return available.get(0);
    }
}
