package dev.holdup.cli.command;

import dev.holdup.analyzer.compare.ComparisonOptions;
import dev.holdup.analyzer.compare.GateResult;
import dev.holdup.analyzer.compare.Quantity;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.report.SweepText;
import dev.holdup.analyzer.report.data.ComparisonCsv;
import dev.holdup.analyzer.report.data.ComparisonJson;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.analyzer.report.text.TextComparison;
import dev.holdup.flamegraphs.page.PageWriter;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code compare} and {@code bench} share: the measure, the output and the gate. */
final class VerdictOptions {
    @Option(
            names = "--measure",
            paramLabel = "MEASURE",
            description = "What to compare by call site, and to gate on: wait, spin, park, cas, p99, cpu or"
                    + " throughput. Default: wait, and the gate also checks the tail wait.")
    private @Nullable Quantity measure;

    @Option(
            names = "--fail-if-worse",
            paramLabel = "PERCENT",
            description =
                    "Exit with 1 on a significant regression of at least this size, such as 10%%, or if the patch fails"
                            + " more runs than the base. Exit with 2 if there are too few runs for a verdict.")
    private @Nullable String tolerance;

    @Option(names = "--top", paramLabel = "N", description = "Call sites to show in text and Markdown. Default: 10.")
    private int top = 10;

    /** Also validates the options, so a command calls it before any work. */
    ComparisonOptions toComparisonOptions(boolean withStacks) {
        // A bare 0.1 could mean a tenth or a tenth of a percent.
        if (tolerance != null && !tolerance.matches("\\d{1,9}((\\.\\d+)?%)?")) {
            throw new InputException("--fail-if-worse takes a percentage, such as 10%, and not '" + tolerance + "'.");
        } else if (top < 1) {
            throw new InputException("--top must be at least 1, but is " + top + ".");
        }
        return new ComparisonOptions(Objects.requireNonNullElse(measure, Quantity.WAIT), false, withStacks);
    }

    /** Markdown includes the warnings, since a pull request does not show standard error. */
    OutputFile.Content<OutputStream> render(Sweep sweep, Format format, Screen screen) {
        if (format == Format.HTML) {
            return out -> PageWriter.write(sweep, out);
        }
        return OutputFile.inUtf8(out -> {
            switch (format) {
                case JSON -> ComparisonJson.write(sweep, out);
                case CSV -> ComparisonCsv.write(sweep, out);
                case MARKDOWN -> TextComparison.write(sweep, top, sweep.warnings(), Document.markdown(out));
                default -> TextComparison.write(sweep, top, List.of(), Document.text(out, screen));
            }
        });
    }

    /** Returns the exit status. */
    int evaluateGate(Sweep sweep) {
        if (tolerance == null) {
            return 0;
        }
        GateResult gate = GateResult.evaluate(sweep, measure, Double.parseDouble(tolerance.replace("%", "")) / 100);
        Terminal.say("--fail-if-worse: " + SweepText.formatGateResult(gate));
        return switch (gate.status()) {
            case PASSED -> 0;
            case FAILED -> 1;
            case UNDECIDED -> 2;
        };
    }
}
