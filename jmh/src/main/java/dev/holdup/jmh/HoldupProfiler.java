package dev.holdup.jmh;

import dev.holdup.probe.Operations;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/**
 * Records each fork of a JMH benchmark, and adds its lock contention per operation to the results.
 *
 * <p>JMH creates one instance for each benchmark in its host JVM, which runs the forks under {@code holdup record}, and
 * one in each fork, which marks the measurement iterations.
 */
public class HoldupProfiler implements ExternalProfiler, InternalProfiler {
    private final HoldupCommand holdup;
    private final OutputDirectory output;
    private int startedForkCount;
    private @Nullable Path recording;
    private @Nullable Operations operations;

    /** Takes {@code dir=DIRECTORY} and {@code holdup=PROGRAM}, separated by a semicolon. */
    public HoldupProfiler(String options) throws ProfilerException {
        String program = "holdup";
        Path directory = null;
        for (String option : options.split(";", -1)) {
            String value = option.substring(option.indexOf('=') + 1);
            if (option.startsWith("dir=")) {
                directory = Path.of(value);
            } else if (option.startsWith("holdup=")) {
                program = value;
            } else if (!option.isEmpty()) {
                throw new ProfilerException(
                        "Unknown option '" + option + "'. Use -prof 'holdup:dir=DIRECTORY;holdup=PROGRAM'.");
            }
        }
        holdup = new HoldupCommand(program);
        output = new OutputDirectory(directory);
    }

    @Override
    public String getDescription() {
        return "Lock contention per operation, and a Holdup recording of each fork";
    }

    @Override
    public Collection<String> addJVMInvokeOptions(BenchmarkParams benchmark) {
        startedForkCount++;
        int forkNumber = startedForkCount - benchmark.getWarmupForks();
        if (forkNumber < 1) {
            return List.of();
        }
        try {
            recording = output.prepareRecordingPath(benchmark, forkNumber);
            return holdup.createRecordPrefix(recording);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Collection<String> addJVMOptions(BenchmarkParams benchmark) {
        return List.of();
    }

    @Override
    public void beforeTrial(BenchmarkParams benchmark) {}

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        operations = iteration.getType() == IterationType.MEASUREMENT ? Operations.start() : null;
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        if (operations != null) {
            // All operations, since the threads also contend while JMH lets them start and stop together.
            operations.completed(result.getMetadata().getAllOps());
        }
        return List.of();
    }

    @Override
    public List<ScalarResult> afterTrial(BenchmarkResult result, long pid, File stdOut, File stdErr) {
        if (recording == null || !Files.exists(recording)) {
            return List.of();
        }
        try {
            return holdup.readResultsPerOperation(recording);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean allowPrintOut() {
        return true;
    }

    @Override
    public boolean allowPrintErr() {
        return true;
    }
}
