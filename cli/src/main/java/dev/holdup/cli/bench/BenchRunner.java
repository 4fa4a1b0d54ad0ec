package dev.holdup.cli.bench;

import static java.util.Objects.requireNonNull;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.report.ComparisonWarningText;
import dev.holdup.analyzer.report.Formats;
import dev.holdup.recorder.process.SignalMonitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the remaining trials of a bench directory. Nothing else is done while a run is measured. */
public final class BenchRunner {
    /** A variant that fails this often, and has never succeeded, is broken rather than flaky. */
    private static final int MAX_INITIAL_FAILURES = 3;

    private static final int BAR_WIDTH = 20;

    private final BenchDirectory directory;
    private final BenchResults results;
    private final @Nullable Duration timeout;
    private final @Nullable DecimalSeparator decimalSeparator;
    private final Listener listener;

    /** Receives the progress of the bench. */
    public interface Listener {
        void onProgress(String line);

        void onMessage(String message);

        /** A run has been added to the directory. */
        void onRunFinished();
    }

    public BenchRunner(
            BenchDirectory directory,
            BenchResults results,
            @Nullable Duration timeout,
            @Nullable DecimalSeparator decimalSeparator,
            Listener listener) {
        this.directory = directory;
        this.results = results;
        this.timeout = timeout;
        this.decimalSeparator = decimalSeparator;
        this.listener = listener;
    }

    /** Refuses a sample, variant or setting that does not exist, before anything is run. */
    public static void checkPlan(BenchPlan plan) {
        try {
            if (plan.sample() != null) {
                plan.listTrials(1).forEach(trial -> TrialRunner.createSampleRequest(plan, trial));
            }
        } catch (IllegalArgumentException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Returns false if the user interrupted it. */
    public boolean run() throws IOException {
        List<Trial> trials = directory.listRemainingTrials();
        Map<String, Integer> failures = new HashMap<>();
        long start = System.nanoTime();
        SignalMonitor signals = SignalMonitor.start();
        for (int index = 0; index < trials.size() && !signals.isInterrupted(); index++) {
            Trial trial = trials.get(index);
            listener.onProgress(formatProgress(index, trials.size(), System.nanoTime() - start, trial));
            TrialOutcome outcome = runTrial(trial, signals);
            if (outcome.failure() == null || !signals.isInterrupted()) {
                directory.add(outcome);
                listener.onRunFinished();
            }
            if (outcome.failure() != null && !signals.isInterrupted()) {
                reportFailure(outcome, failures.merge(trial.variant(), 1, Integer::sum));
            }
        }
        listener.onProgress("");
        if (signals.isInterrupted()) {
            listener.onMessage("Interrupted. The finished runs are kept; continue with: "
                    + BenchResults.formatResumeCommand(directory));
        }
        return !signals.isInterrupted();
    }

    private TrialOutcome runTrial(Trial trial, SignalMonitor signals) {
        try {
            TrialOutcome outcome = new TrialOutcome(
                    trial,
                    new TrialRunner(directory, trial, timeout, signals, listener::onMessage).run(decimalSeparator),
                    null);
            if (trial.recorded()) {
                acceptProfile(outcome);
            } else if (outcome.score() == null) {
                throw new IOException("with recording off, only --metric can measure its throughput");
            }
            return outcome;
        } catch (ScoreParser.AmbiguousNumberException e) {
            throw new InputException(
                    "In " + trial.label() + ", " + e.getMessage() + " to: "
                            + BenchResults.formatResumeCommand(directory),
                    e);
        } catch (IOException | InputException e) {
            return new TrialOutcome(trial, null, String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
        }
    }

    /** Moves a readable profile among the results. pgbench's report goes beside it, as compare expects. */
    private void acceptProfile(TrialOutcome outcome) throws IOException {
        Trial trial = outcome.trial();
        Path profile = directory.getOutputFile(trial, directory.getProfileExtension());
        Path kept = directory.getResultFile(trial, directory.getProfileExtension());
        Files.createDirectories(requireNonNull(kept.getParent()));
        Files.move(profile, kept, StandardCopyOption.REPLACE_EXISTING);
        try {
            results.read(outcome);
        } catch (InputException unusable) {
            Files.move(kept, profile);
            throw unusable;
        }
        if (outcome.score() != null
                && directory.plan().sample() == null
                && directory.plan().metric() == null) {
            Files.copy(
                    directory.getOutputFile(trial, "out"),
                    directory.getResultFile(trial, "pgbench.txt"),
                    StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private void reportFailure(TrialOutcome failed, int failuresOfVariant) {
        Trial trial = failed.trial();
        boolean hasSucceeded = directory.outcomes().stream()
                .anyMatch(run -> run.failure() == null && run.trial().variant().equals(trial.variant()));
        if (failuresOfVariant >= MAX_INITIAL_FAILURES && !hasSucceeded) {
            throw new InputException(
                    "Every run of " + trial.variant() + " has failed: " + failed.failure() + ". Its output is in "
                            + directory.getOutputFile(trial, "out").getParent() + ".");
        }
        listener.onMessage("warning: " + ComparisonWarningText.format(results.toWarning(failed)));
    }

    static String formatProgress(int doneCount, int totalCount, long elapsedNanos, Trial next) {
        int filled = BAR_WIDTH * doneCount / totalCount;
        long remainingSeconds =
                doneCount == 0 ? 0 : Math.max(1, Math.round(elapsedNanos / 1e9 / doneCount * (totalCount - doneCount)));
        String time = remainingSeconds < 100
                ? remainingSeconds + " s"
                : Formats.formatCount(remainingSeconds / 60.0) + " min";
        return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + doneCount + "/" + totalCount
                + (doneCount == 0 ? "" : ", " + time + " left") + ": " + next.label();
    }
}
