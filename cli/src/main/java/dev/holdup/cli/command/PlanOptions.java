package dev.holdup.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.cli.bench.BenchPlan;
import dev.holdup.cli.bench.BenchRunner;
import dev.holdup.samples.Catalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code bench} that say what to run. */
final class PlanOptions {
    @Option(names = "--sample", paramLabel = "NAME", description = "Run a sample; holdup samples lists them.")
    private @Nullable String sample;

    @Option(
            names = "--variants",
            split = ",",
            paramLabel = "VARIANT",
            description = "The sample's variants, the base first. Default: its first two.")
    private List<String> variants = new ArrayList<>();

    @Option(names = "--base", paramLabel = "COMMAND", description = "The shell command without the patch.")
    private @Nullable String base;

    @Option(names = "--patched", paramLabel = "COMMAND", description = "The shell command with the patch.")
    private @Nullable String patched;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "Leave out this much of each run's start. Default: 1s for a sample, none for a command.")
    private @Nullable Duration warmup;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description =
                    "Measure this long after the warm-up. Default: 2s for a sample. A command always runs to its end.")
    private @Nullable Duration duration;

    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            description = "The thread counts to sweep; {threads} in a command.")
    private List<Integer> threads = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "KEY=A,B",
            description = "Set or sweep a sample's setting; {KEY} in a command. Repeatable.")
    private List<String> settings = new ArrayList<>();

    @Option(
            names = "--metric",
            paramLabel = "REGEX",
            description = "Take operations a second from the command's output: the first group of the last match.")
    private @Nullable Pattern metric;

    @Option(names = "--lower-is-better", description = "--metric finds a latency, and not a throughput.")
    private boolean lowerIsBetter;

    @Option(
            names = "--prepare",
            paramLabel = "COMMAND",
            description = "Run this before each run; it may use {variant}.")
    private @Nullable String prepare;

    @Option(names = "--cleanup", paramLabel = "COMMAND", description = "Run this after each run, even one that failed.")
    private @Nullable String cleanup;

    @Option(
            names = "--unrecorded",
            description = "Also make each run with recording off, to see if it changes the answer.")
    private boolean unrecorded;

    @Option(names = "--native", description = "Profile with Linux perf. pgbench's output needs no --metric.")
    private boolean perf;

    @Option(names = "--event", paramLabel = "NAME", description = "The perf event. Default: cpu-clock.")
    private @Nullable String event;

    @Option(
            names = "--pid-file",
            paramLabel = "FILE",
            description = "With --native, profile the server that this file names, and not the command.")
    private @Nullable String pidFile;

    BenchPlan plan() {
        require(
                sample == null ? base != null && patched != null : base == null && patched == null,
                "Give --sample, or else both --base and --patched.");
        require(sample != null || variants.isEmpty(), "--variants needs --sample.");
        require(sample == null || !perf, "A sample runs in a JVM: leave out --native.");
        require(perf || (pidFile == null && event == null), "--pid-file and --event need --native.");
        require(metric != null || !lowerIsBetter, "--lower-is-better needs --metric.");
        require(!unrecorded || sample != null || metric != null || perf, "--unrecorded needs --metric.");
        require(threads.stream().allMatch(count -> count > 0), "--threads takes numbers of at least 1.");
        require(duration == null || duration.toMillis() > 0, "--duration must be at least 1ms.");
        boolean isSample = sample != null;
        Duration measured = isSample && duration == null ? Catalog.DEFAULT_DURATION : duration;
        BenchPlan plan = new BenchPlan(
                sample,
                variants(),
                isSample && threads.isEmpty()
                        ? List.of(Catalog.DEFAULT_THREADS)
                        : threads.stream().distinct().sorted().toList(),
                settings(),
                requireNonNullElse(warmup, isSample ? Catalog.DEFAULT_WARMUP : Duration.ZERO)
                        .toMillis(),
                measured == null ? null : measured.toMillis(),
                metric == null ? null : metric.pattern(),
                lowerIsBetter,
                prepare,
                cleanup,
                perf,
                event,
                pidFile,
                unrecorded);
        if (!isSample) {
            require(
                    threads.isEmpty() || usesPlaceholder("threads"),
                    "--threads would change nothing: no command holds {threads}.");
            require(!threads.isEmpty() || !usesPlaceholder("threads"), "A command holds {threads}: give --threads.");
            plan.settings()
                    .keySet()
                    .forEach(key -> require(
                            usesPlaceholder(key), "--set would change nothing: no command holds {" + key + "}."));
        }
        BenchRunner.checkPlan(plan);
        return plan;
    }

    private boolean usesPlaceholder(String placeholder) {
        return Stream.of(base, patched, prepare, cleanup)
                .anyMatch(command -> command != null && command.contains("{" + placeholder + "}"));
    }

    /** A variant may run against itself, to show the machine's noise, and is then numbered. */
    private Map<String, String> variants() {
        Map<String, String> named = new LinkedHashMap<>();
        if (sample == null) {
            named.put("base", base);
            named.put("patched", patched);
            return named;
        }
        List<String> chosen;
        try {
            chosen = variants.isEmpty() ? Catalog.getSample(sample).variants().subList(0, 2) : variants;
        } catch (IllegalArgumentException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
        require(chosen.size() > 1, "--variants takes two or more, such as A,B. A,A shows this machine's noise.");
        for (int i = 0; i < chosen.size(); i++) {
            int earlier = Collections.frequency(chosen.subList(0, i), chosen.get(i));
            named.put(chosen.get(i) + (earlier == 0 ? "" : "-" + (earlier + 1)), chosen.get(i));
        }
        return named;
    }

    private Map<String, List<String>> settings() {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String setting : settings) {
            require(setting.matches("[\\w.-]+=[^,]+(,[^,]+)*"), "--set takes KEY=A,B, and not '" + setting + "'.");
            String[] parts = setting.split("=", 2);
            require(
                    !parts[0].matches("threads|variant|run"),
                    "--set cannot name " + parts[0] + ", which bench fills in.");
            List<String> choices = Stream.of(parts[1].split(",", -1)).distinct().toList();
            require(values.put(parts[0], choices) == null, "--set names " + parts[0] + " twice. Write KEY=A,B.");
        }
        return values;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new InputException(message);
        }
    }
}
