package dev.holdup.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.agent.spool.Directories;
import dev.holdup.analyzer.model.InputException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A bench on disk. Every release must open the directories of every earlier one, so this layout is fixed for format 1.
 *
 * <pre>
 * bench.json                             the format, the plan and how each run went
 * VARIANT/[CONDITIONS/]run-01.jfr        only runs that count, so that a directory can be given to any command
 * output/VARIANT/[CONDITIONS/]run-01.*   what programs printed, and the recordings of failed runs
 * results.json, .csv, .html
 * </pre>
 */
public final class BenchDirectory {
    private static final String MANIFEST = "bench.json";
    private static final String OUTPUT = "output";
    private static final String RESULTS = "results.";

    private final Path path;
    private final BenchPlan plan;
    private final List<TrialOutcome> outcomes;
    private int rounds;

    private BenchDirectory(Path path, BenchPlan plan, int rounds, List<TrialOutcome> outcomes) {
        this.path = path;
        this.plan = plan;
        this.rounds = rounds;
        this.outcomes = new ArrayList<>(outcomes);
    }

    public static boolean existsAt(Path path) {
        return Files.isRegularFile(path.resolve(MANIFEST));
    }

    /** Its variants are not to be merged, so a whole bench is no input. */
    public static void rejectAsInput(String input) {
        Path path = Path.of(input);
        if (existsAt(path)) {
            BenchDirectory bench = open(path);
            Path example =
                    bench.getResultFile(bench.plan.listTrials(1).get(0), "").getParent();
            throw new InputException(input + " holds a whole bench. Give the directory of one variant, such as "
                    + example + ", or run: holdup compare " + input);
        }
    }

    public static BenchDirectory create(Path path, BenchPlan plan, int rounds) throws IOException {
        BenchDirectory directory = new BenchDirectory(path, plan, rounds, List.of());
        directory.save();
        return directory;
    }

    public static BenchDirectory open(Path path) {
        Path file = path.resolve(MANIFEST);
        if (!existsAt(path)) {
            throw new InputException(path + " is not a directory that holdup bench wrote: it has no " + MANIFEST + ".");
        }
        Manifest manifest = Manifest.read(file);
        return new BenchDirectory(path, manifest.plan(), manifest.rounds(), manifest.runs());
    }

    public Path manifest() {
        return path.resolve(MANIFEST);
    }

    Path path() {
        return path;
    }

    public BenchPlan plan() {
        return plan;
    }

    public List<TrialOutcome> outcomes() {
        return List.copyOf(outcomes);
    }

    /** The runs that are still to be made, among them those that failed. */
    public List<Trial> listRemainingTrials() {
        List<Trial> trials = plan.listTrials(rounds);
        outcomes.stream().filter(run -> run.failure() == null).forEach(run -> trials.remove(run.trial()));
        return trials;
    }

    public void setRounds(int roundCount) throws IOException {
        rounds = roundCount;
        save();
    }

    void add(TrialOutcome outcome) throws IOException {
        outcomes.removeIf(earlier -> earlier.trial().equals(outcome.trial()));
        outcomes.add(outcome);
        save();
    }

    /** Removes what the bench wrote, and nothing else. */
    public void clear() throws IOException {
        plan.variants()
                .keySet()
                .forEach(variant -> Directories.deleteRecursively(path.resolve(encodeFileName(variant))));
        Directories.deleteRecursively(path.resolve(OUTPUT));
        for (String extension : List.of("json", "csv", "html")) {
            Files.deleteIfExists(getReportFile(extension));
        }
        Files.delete(path.resolve(MANIFEST));
    }

    public Path getReportFile(String extension) {
        return path.resolve(RESULTS + extension);
    }

    /** A file of a run that counts. */
    Path getResultFile(Trial trial, String extension) {
        return resolveFile(path, trial, extension);
    }

    Path getOutputFile(Trial trial, String extension) {
        return resolveFile(path.resolve(OUTPUT), trial, extension);
    }

    String getProfileExtension() {
        return plan.perf() ? "perf.txt.gz" : "jfr";
    }

    private Path resolveFile(Path root, Trial trial, String extension) {
        List<String> swept = new ArrayList<>();
        if (plan.threads().size() > 1) {
            swept.add("threads-" + trial.threads());
        }
        plan.settings().forEach((key, values) -> {
            if (values.size() > 1) {
                swept.add(key + "-" + trial.settings().get(key));
            }
        });
        String name = String.format(Locale.ROOT, "%s-%02d", trial.recorded() ? "run" : "unrecorded", trial.round());
        return root.resolve(encodeFileName(trial.variant()))
                .resolve(swept.isEmpty() ? "" : encodeFileName(String.join("_", swept)))
                .resolve(name + "." + extension);
    }

    /** One name within the directory, whatever the text holds. */
    private static String encodeFileName(String text) {
        return URLEncoder.encode(text, UTF_8).replaceFirst("^\\.|^$", "%2E");
    }

    private void save() throws IOException {
        new Manifest(Manifest.FORMAT, plan, rounds, outcomes).write(manifest());
    }
}
