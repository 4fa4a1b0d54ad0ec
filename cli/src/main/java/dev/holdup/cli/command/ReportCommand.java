package dev.holdup.cli.command;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.reader.InputFiles;
import dev.holdup.analyzer.report.Report;
import dev.holdup.analyzer.report.View;
import dev.holdup.analyzer.report.data.ReportCsv;
import dev.holdup.analyzer.report.data.ReportJson;
import dev.holdup.analyzer.report.document.Screen;
import dev.holdup.analyzer.report.text.TextReport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code holdup report}. */
@Command(
        name = "report",
        description = "Show which locks threads waited for, from where, and who held them.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup report app.jfr",
            "  holdup report app.jfr --by holder --lock Journal",
            "  holdup report app.jfr --from 30s --to -5s -o report.json",
            "  holdup report server.perf.txt.gz --focus exec_bind_message --by callers",
            "  holdup report postgresql.log --name 65-80=PredicateLockMgr"
        })
public final class ReportCommand implements Runnable {
    private static final int DEFAULT_LOCKS = 10;
    private static final int DEFAULT_ROWS = 25;

    @Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description =
                    "Files, directories, or - for standard input: JFR recordings, perf script text, collapsed stacks,"
                            + " LWLOCK_STATS or pgbench output, plain or in gzip, zip or lz4. Several are merged.")
    private List<String> inputs = new ArrayList<>();

    @Option(names = "--by", paramLabel = "VIEW", description = "One of ${COMPLETION-CANDIDATES}. Default: lock.")
    private View view = View.LOCK;

    @Option(
            names = "--top",
            paramLabel = "N",
            description = "List this many rows. Default: " + DEFAULT_LOCKS + " locks or " + DEFAULT_ROWS
                    + " other rows, and all in JSON and CSV.")
    private @Nullable Integer top;

    @Option(
            names = "--all",
            description = "Also list idle waits, negligible rows, and locks that were never contended.")
    private boolean uncontended;

    @Option(
            names = "--min-share",
            paramLabel = "PERCENT",
            converter = Converters.Percent.class,
            description = "Omit callers with a smaller share of the waiting. Default: 1%%.")
    private double minShare = 0.01;

    @Mixin
    private OutputOptions output = new OutputOptions(Format.TEXT, Format.JSON, Format.CSV, Format.MARKDOWN);

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public void run() {
        if (top != null && top < 1) {
            throw new InputException("--top must be at least 1, but is " + top + ".");
        }
        output.check(InputFiles.expand(inputs));
        Breakdown breakdown = Breakdown.of(input.read(inputs));
        Format format = output.format();
        Report report = new Report(breakdown, view, top == null ? getDefaultTop(format) : top, uncontended, minShare);
        switch (format) {
            case JSON -> output.writeText(out -> ReportJson.write(report, out));
            case CSV -> output.writeText(out -> ReportCsv.write(report, out));
            default ->
                output.writeDocument(out -> {
                    TextReport.write(report, out);
                    // Markdown is read without standard error.
                    if (format == Format.MARKDOWN) {
                        TextReport.writeWarnings(breakdown, out);
                    }
                });
        }
        boolean onScreen = format == Format.TEXT
                && output.file() == null
                && !Terminal.outScreen().equals(Screen.NONE);
        Terminal.warn(onScreen ? TextReport.getUnstatedWarnings(breakdown) : breakdown.warnings());
    }

    private int getDefaultTop(Format format) {
        if (format == Format.JSON || format == Format.CSV) {
            return Integer.MAX_VALUE;
        }
        return view == View.LOCK || view == View.CALLERS ? DEFAULT_LOCKS : DEFAULT_ROWS;
    }
}
