package dev.holdup.analyzer.fuzz;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.report.FindingText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The Jazzer target of {@code make fuzz}: any bytes give a profile or an {@link InputException}, in bounded time and
 * memory. Formats are detected from content, so the seeds determine which reader a run covers.
 */
public final class ReadingFuzzer {
    private ReadingFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        // Holdup passes these files to perf unparsed.
        if (new String(input, StandardCharsets.ISO_8859_1).matches("(?s)(PERFILE2|2ELIFREP).*")) {
            return;
        }
        Path file = Files.write(Files.createTempFile("holdup-fuzz", null), input);
        try {
            checkInvariants(ProfileLoader.load(List.of(file.toString()), ReadOptions.DEFAULT));
        } catch (InputException error) {
            if (String.valueOf(error.getMessage()).lines().count() != 1) {
                throw new AssertionError("An InputException message must be one line", error);
            }
        } finally {
            Files.delete(file);
        }
    }

    private static void checkInvariants(Profile profile) {
        Breakdown breakdown = Breakdown.of(profile);
        double samples = breakdown.totals().get(Measure.SAMPLES);
        if (breakdown.totals().get(Measure.WAIT_SAMPLES) > samples * (1 + 1e-9)) {
            throw new AssertionError("waitSamples exceeds samples: " + new FindingText(breakdown).formatSummary());
        }
        if (new FindingText(breakdown).formatSummary().isEmpty()) {
            throw new AssertionError("The finding is empty");
        }
        breakdown.getCallers(8, 0);
        breakdown.instances();
        breakdown.threads();
    }
}
