package dev.holdup.cli.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.holdup.recorder.Installation;
import dev.holdup.recorder.JvmRecording;
import dev.holdup.recorder.RecordOptions;
import dev.holdup.recorder.Recording;
import dev.holdup.recorder.perf.PerfRecording;
import dev.holdup.recorder.process.ChildProcess;
import dev.holdup.recorder.process.Polling;
import dev.holdup.recorder.process.ProcessSpec;
import dev.holdup.recorder.process.SignalMonitor;
import dev.holdup.samples.Catalog;
import dev.holdup.samples.RunConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs one trial, between its {@code --prepare} and {@code --cleanup}. An IOException gives the cause of its failure. */
final class TrialRunner {
    /** The last line that is neither a stack frame nor the JVM's note that it picked up the agent. */
    private static final Pattern ERROR_LINE = Pattern.compile("^(?!Picked up )(\\S.{0,199})");

    /** Ctrl-C reaches the program and Holdup at once, and the program may be the first to act on it. */
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(200);

    private final BenchDirectory directory;
    private final BenchPlan plan;
    private final Trial trial;
    private final @Nullable Duration timeout;
    private final SignalMonitor signals;
    private final Consumer<String> messages;

    TrialRunner(
            BenchDirectory directory,
            Trial trial,
            @Nullable Duration timeout,
            SignalMonitor signals,
            Consumer<String> messages) {
        this.directory = directory;
        this.plan = directory.plan();
        this.trial = trial;
        this.timeout = timeout;
        this.signals = signals;
        this.messages = messages;
    }

    /** Checks a trial of a sample against the catalog. */
    static RunConfiguration createSampleRequest(BenchPlan plan, Trial trial) {
        return Catalog.configureRun(
                requireNonNull(plan.sample()),
                requireNonNull(plan.variants().get(trial.variant())),
                requireNonNullElse(trial.threads(), Catalog.DEFAULT_THREADS),
                Duration.ofMillis(plan.warmupMillis()),
                Duration.ofMillis(requireNonNullElse(plan.durationMillis(), Catalog.DEFAULT_DURATION.toMillis())),
                trial.settings());
    }

    /** Writes the profile beside the run's output, and returns the score that the program printed, if any. */
    @Nullable
    Double run(@Nullable DecimalSeparator separator) throws IOException {
        Path out = directory.getOutputFile(trial, "out");
        Path err = directory.getOutputFile(trial, "err");
        Files.createDirectories(requireNonNull(out.getParent()));
        try {
            if (plan.prepare() != null) {
                runStep(plan.prepare(), "prepare", true);
            }
            checkExitCode("the command", runMeasured(createCommand().redirectTo(out, err)), err);
        } finally {
            runCleanup();
        }
        if (plan.metric() != null) {
            return ScoreParser.parseMetric(Pattern.compile(plan.metric()), separator, out, err);
        }
        return plan.sample() != null
                ? Double.valueOf(ScoreParser.parseMetric(ScoreParser.SAMPLE_METRIC, null, out, err))
                : ScoreParser.parsePgbench(out);
    }

    private ProcessSpec createCommand() throws IOException {
        return plan.sample() == null
                ? ProcessSpec.ofShellScript(
                        trial.expandPlaceholders(requireNonNull(plan.variants().get(trial.variant()))))
                : Installation.createSampleCommand(
                        createSampleRequest(plan, trial).toArguments());
    }

    private int runMeasured(ProcessSpec command) throws IOException {
        if (!trial.recorded()) {
            return waitForExit(ChildProcess.start(command), true);
        }
        RecordOptions options = RecordOptions.of(directory.getOutputFile(trial, directory.getProfileExtension()));
        try (Recording recording =
                plan.perf() ? new PerfRecording(options.output(), plan.event(), messages) : new JvmRecording(options)) {
            int exitCode = waitForExit(startRecorded(command, recording), true);
            try {
                recording.save();
            } catch (IOException e) {
                // Otherwise the program's own failure is the cause.
                if (exitCode == 0) {
                    throw e;
                }
            }
            return exitCode;
        }
    }

    private ChildProcess startRecorded(ProcessSpec command, Recording recording) throws IOException {
        if (recording instanceof PerfRecording perf && plan.pidFile() != null) {
            perf.attach(PerfRecording.readPidFile(Path.of(trial.expandPlaceholders(plan.pidFile()))));
            return ChildProcess.start(command);
        }
        return recording.launch(command);
    }

    /** Runs after an interrupt too, so that no server is left running. Its failure does not invalidate the run. */
    private void runCleanup() {
        if (plan.cleanup() != null) {
            try {
                runStep(plan.cleanup(), "cleanup", false);
            } catch (IOException e) {
                messages.accept("--cleanup failed after " + trial.label() + ": " + e.getMessage() + ".");
            }
        }
    }

    private void runStep(String script, String name, boolean isInterruptible) throws IOException {
        Path log = directory.getOutputFile(trial, name);
        ProcessSpec command = ProcessSpec.ofShellScript(trial.expandPlaceholders(script));
        checkExitCode("--" + name, waitForExit(ChildProcess.start(command.redirectTo(log, log)), isInterruptible), log);
    }

    private int waitForExit(ChildProcess process, boolean isInterruptible) throws IOException {
        BooleanSupplier isInterrupted = () -> isInterruptible && signals.isInterrupted();
        if (isInterruptible) {
            signals.forwardTo(process);
        }
        Polling.waitUntil(() -> !process.isAlive() || isInterrupted.getAsBoolean(), timeout);
        if (process.isAlive() && !isInterrupted.getAsBoolean()) {
            process.terminateTree();
            throw new IOException("process " + process.pid() + " exceeded --timeout and was terminated");
        }
        if (!process.isAlive() && process.waitForExit().code() != 0) {
            Polling.waitUntil(signals::isInterrupted, SIGNAL_DELAY);
        }
        if (isInterrupted.getAsBoolean()) {
            process.terminateTree();
            throw new IOException("process " + process.pid() + " was interrupted");
        }
        return process.waitForExit().code();
    }

    private static void checkExitCode(String subject, int exitCode, Path log) throws IOException {
        if (exitCode != 0) {
            String errorLine = ScoreParser.findLastMatch(ERROR_LINE, log);
            throw new IOException(
                    subject + " exited with status " + exitCode + (errorLine == null ? "" : " (" + errorLine + ")"));
        }
    }
}
