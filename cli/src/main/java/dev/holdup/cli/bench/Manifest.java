package dev.holdup.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.agent.spool.AtomicFile;
import dev.holdup.analyzer.compare.Sweep;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.report.data.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** The contents of {@code bench.json}. Its components are the file's keys. */
record Manifest(int format, BenchPlan plan, int rounds, List<TrialOutcome> runs) {
    static final int FORMAT = 1;

    /** Data binding leaves a missing field null, and wraps what this throws in a {@link JacksonException}. */
    Manifest {
        List<Sweep.Conditions> conditions = plan.listConditions();
        boolean runsMatchPlan = runs.stream()
                .map(TrialOutcome::trial)
                .allMatch(trial ->
                        plan.variants().containsKey(trial.variant()) && conditions.contains(trial.conditions()));
        if (plan.variants().size() < 2 || conditions.isEmpty() || !runsMatchPlan) {
            throw new IllegalArgumentException("The plan needs two variants, and must contain every run");
        }
    }

    static Manifest read(Path file) {
        try {
            byte[] json = Files.readAllBytes(file);
            int format = JSON.std.mapFrom(json).get("format") instanceof Integer number ? number : 0;
            if (format > FORMAT) {
                throw new InputException(
                        file + " is in format " + format + ", from a later Holdup. Upgrade to open it.");
            } else if (format < 1) {
                throw new InputException(file + " was not written by holdup bench: it has no format number.");
            }
            return JSON.std.beanFrom(Manifest.class, json);
        } catch (JacksonException e) {
            throw new InputException(
                    file + " is corrupt. Its recordings can still be given to compare as --base and --patched.", e);
        } catch (IOException e) {
            throw InputException.of("read " + file, e);
        }
    }

    /** Only the owner may read the file, because command lines can contain passwords. */
    void write(Path file) throws IOException {
        StringWriter json = new StringWriter();
        Json.write(json, this);
        AtomicFile.write(file, true, output -> output.write(json.toString().getBytes(UTF_8)));
    }
}
