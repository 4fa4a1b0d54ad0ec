package dev.holdup.cli.command;

import dev.holdup.agent.spool.ByteSizes;
import dev.holdup.agent.spool.Notice;
import dev.holdup.agent.spool.RecordingOutput;
import dev.holdup.agent.spool.Spool;
import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.report.Report;
import dev.holdup.analyzer.report.WarningText;
import dev.holdup.analyzer.report.document.Document;
import dev.holdup.analyzer.report.text.TextReport;
import dev.holdup.recorder.Installation;
import dev.holdup.recorder.JvmRecording;
import dev.holdup.recorder.RecordOptions;
import dev.holdup.recorder.Recording;
import dev.holdup.recorder.RunningJvm;
import dev.holdup.recorder.SavedRecording;
import dev.holdup.recorder.UnrecordableJvmException;
import dev.holdup.recorder.perf.PerfRecording;
import dev.holdup.recorder.process.ChildProcess;
import dev.holdup.recorder.process.Invocation;
import dev.holdup.recorder.process.ProcessSpec;
import dev.holdup.recorder.process.SignalMonitor;
import dev.holdup.recorder.process.SpawnException;
import dev.holdup.samples.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Records a command, a running process or a sample into one file, and prints the top of its report. */
@Command(
        name = "record",
        description = "Record the lock contention of a command, a running process or a sample.",
        customSynopsis = {
            "holdup record [OPTIONS] -- COMMAND...",
            "   or: holdup record [OPTIONS] --pid PID",
            "   or: holdup record [OPTIONS] --sample NAME --variant V"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup record -o app.jfr -- java -jar app.jar",
            "  holdup record -- mvn test",
            "  holdup record --pid 4242 --duration 30s",
            "  holdup record --sample sinval --variant spinlock",
            "  holdup record --native --pid 4242 --duration 10s"
        })
public final class RecordCommand implements Callable<Integer> {
    private static final int FAILED = 2;
    private static final int SUMMARY_ROWS = 3;

    @Parameters(paramLabel = "COMMAND", description = "What to run. Every JVM that it starts is recorded.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to save. Default: holdup.jfr, or holdup-2.jfr and so on if that exists.")
    private @Nullable Path output;

    @Option(names = "--force", description = "Replace FILE if it exists.")
    private boolean force;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Stop recording after this time; the program continues. Default: at its end, or at Ctrl-C.")
    private @Nullable Duration duration;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "Drop the oldest data to stay under this size. Default: 250m.")
    private @Nullable String maxSize;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only warnings, and no summary.")
    private boolean quiet;

    @Option(names = "--pid", paramLabel = "PID", description = "Attach to a running process.")
    private @Nullable Long pid;

    @Option(names = "--save", description = "With --pid: save what the JVM's always-on agent has recorded so far.")
    private boolean save;

    @Option(names = "--recover", paramLabel = "DIR", description = "Save the data that a recording left in DIR.")
    private @Nullable Path spoolToRecover;

    @Option(names = "--native", description = "Profile a native program and its children with Linux perf.")
    private boolean isNative;

    @Option(names = "--event", paramLabel = "NAME", description = "With --native: the perf event. Default: CPU time.")
    private @Nullable String event;

    @Option(names = "--sample", paramLabel = "NAME", description = "Run a sample; holdup samples lists them.")
    private @Nullable String sample;

    @Option(names = "--variant", paramLabel = "V", description = "The sample's variant. Default: the unpatched one.")
    private @Nullable String variant;

    @Option(names = "--threads", paramLabel = "N", description = "The sample's threads.")
    private @Nullable Integer threads;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One of the sample's settings.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Override
    public Integer call() {
        checkUsage();
        SignalMonitor signals = SignalMonitor.start();
        try {
            if (spoolToRecover != null) {
                printSummary(JvmRecording.recover(spoolToRecover, createOptions()));
                return 0;
            }
            return pid != null ? recordRunningProcess(pid, signals) : recordCommand(signals);
        } catch (IOException e) {
            printError(e);
            return e instanceof SpawnException spawn ? spawn.getExitCode() : FAILED;
        }
    }

    private void checkUsage() {
        long sources =
                Stream.of(pid, sample, spoolToRecover).filter(Objects::nonNull).count() + (command.isEmpty() ? 0 : 1);
        require(sources > 0, "Say what to record: -- COMMAND, --pid PID or --sample NAME.");
        require(sources == 1, "Give only one of -- COMMAND, --pid, --sample and --recover.");
        require(
                sample != null || (variant == null && threads == null && settings.isEmpty()),
                "--variant, --threads and --set need --sample.");
        require(!save || (pid != null && duration == null), "--save needs --pid, and takes no --duration.");
        require(event == null || isNative, "--event needs --native.");
        require(
                !isNative || (sample == null && spoolToRecover == null && maxSize == null && !save),
                "--native does not go with --sample, --recover, --save or --max-size.");
        require(duration == null || !duration.isZero(), "--duration must be more than zero.");
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new InputException(message);
        }
    }

    private RecordingOutput resolveOutput() throws IOException {
        String defaultName = isNative ? "holdup.perf.txt.gz" : "holdup.jfr";
        if (output == null) {
            return new RecordingOutput(
                    force ? Path.of(defaultName) : RecordingOutput.findFreePath(Path.of(defaultName)), force);
        }
        if (!Files.isRegularFile(output)) {
            return new RecordingOutput(output, force);
        }
        require(
                force || !RecordingOutput.isInUse(output),
                output + " exists, and would be lost. Give -o another name, or add --force.");
        return new RecordingOutput(Files.isSymbolicLink(output) ? output.toRealPath() : output, force);
    }

    private long parseMaxBytes() {
        try {
            return maxSize == null ? Spool.DEFAULT_MAX_BYTES : ByteSizes.parseMaxSize(maxSize);
        } catch (IllegalArgumentException e) {
            throw new InputException("--max-size: " + e.getMessage() + ".", e);
        }
    }

    /** A sample takes the duration as its own argument, since a warm-up comes before it and a result after it. */
    private RecordOptions createOptions() throws IOException {
        return new RecordOptions(resolveOutput(), sample == null ? duration : null, parseMaxBytes());
    }

    private PerfRecording createPerfRecording() throws IOException {
        return new PerfRecording(resolveOutput(), event, line -> Terminal.say("warning: " + line));
    }

    private int recordRunningProcess(long processId, SignalMonitor signals) throws IOException {
        try (Recording recording = isNative ? createPerfRecording() : attachToJvm(processId, signals)) {
            if (recording instanceof PerfRecording perf) {
                perf.attach(processId);
            }
            if (recording.isRunning() && !quiet) {
                Terminal.say("Recording process " + processId + ". Ctrl-C stops and saves.");
            }
            recording.recordUntil(() -> !recording.isRunning() || signals.isInterrupted(), duration);
            printSummary(recording.save());
        }
        return 0;
    }

    private Recording attachToJvm(long processId, SignalMonitor signals) throws IOException {
        RecordOptions options = createOptions();
        RunningJvm jvm = RunningJvm.find(processId, signals);
        return save ? jvm.fetchAlwaysOnRecording(options) : jvm.startRecording(options);
    }

    /** Returns the command's exit status, unless that would hide a failure to record. */
    private int recordCommand(SignalMonitor signals) throws IOException {
        ProcessSpec target = sample == null ? ProcessSpec.of(command) : createSampleCommand(sample);
        RecordOptions options = createOptions();
        ChildProcess process;
        boolean hasFailed = false;
        try (Recording recording = isNative ? createPerfRecording() : new JvmRecording(options)) {
            process = recording.launch(target);
            signals.forwardTo(process);
            Invocation.getCurrent().closeExtraDescriptors();
            recording.recordUntil(() -> !process.isAlive(), options.duration());
            try {
                printSummary(recording.save());
            } catch (IOException e) {
                printError(e);
                hasFailed = !(e instanceof UnrecordableJvmException);
            }
        }
        if (process.isAlive() && !quiet) {
            Terminal.say("The command continues, unrecorded.");
        }
        int exitCode = process.waitForExit().propagate();
        return exitCode == 0 && hasFailed ? FAILED : exitCode;
    }

    private ProcessSpec createSampleCommand(String name) throws IOException {
        try {
            return Installation.createSampleCommand(Catalog.configureRun(
                            name,
                            variant != null
                                    ? variant
                                    : Catalog.getSample(name).variants().get(0),
                            threads != null ? threads : Catalog.DEFAULT_THREADS,
                            Catalog.DEFAULT_WARMUP,
                            duration != null ? duration : Catalog.DEFAULT_DURATION,
                            settings)
                    .toArguments());
        } catch (IllegalArgumentException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
    }

    private void printSummary(SavedRecording saved) {
        Set<String> warnings = new LinkedHashSet<>();
        saved.notices().stream().map(Notice::message).forEach(warnings::add);
        if (!quiet) {
            try {
                Breakdown breakdown =
                        Breakdown.of(ProfileLoader.load(List.of(saved.file().toString()), ReadOptions.DEFAULT));
                TextReport.write(
                        Report.ofLocks(breakdown, SUMMARY_ROWS), Document.text(Terminal.err(), Terminal.errScreen()));
                breakdown.warnings().stream().map(WarningText::format).forEach(warnings::add);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                // The recording and the command's status matter more than the summary.
                warnings.add("There is no summary: " + e.getMessage());
            }
        }
        warnings.forEach(message -> Terminal.say("warning: " + message));
        if (!quiet) {
            Terminal.say("Saved " + saved.file() + (saved.jvmCount() > 1 ? ", with " + saved.jvmCount() + " JVMs" : "")
                    + ". Next: holdup report " + saved.file());
        }
    }

    private static void printError(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        Terminal.say("holdup: " + Character.toUpperCase(message.charAt(0)) + message.substring(1));
    }
}
