package dev.holdup.analyzer.reader.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.report.WarningText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Loads a profile from text, and summarizes profiles for assertions. */
final class TextProfiles {
    private TextProfiles() {}

    static Profile load(String text) {
        return load(text, ReadOptions.DEFAULT);
    }

    static Profile load(String text, ReadOptions options) {
        return loadIfKnown(text.getBytes(UTF_8), options)
                .orElseThrow(() -> new AssertionError("The format was not detected"));
    }

    static Optional<Profile> loadIfKnown(byte[] bytes, ReadOptions options) {
        try {
            Path file = Files.write(Files.createTempFile("holdup-test-", ".txt"), bytes);
            try {
                return ProfileLoader.loadIfKnown(file.toString(), options);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The keys have the form {@code inner < outer}. */
    static Map<String, Double> countByStack(Profile profile) {
        Map<String, Double> counts = new TreeMap<>();
        for (SampleAggregate row : profile.samples()) {
            counts.merge(
                    row.stack().frames().stream().map(Frame::method).collect(joining(" < ")), row.count(), Double::sum);
        }
        return counts;
    }

    /** Sums the waiting samples by lock name. */
    static Map<String, Double> countByLock(Profile profile) {
        Map<String, Double> counts = new TreeMap<>();
        for (SampleAggregate row : profile.samples()) {
            Lock lock = row.lock();
            if (lock != null) {
                counts.merge(lock.name(), row.count(), Double::sum);
            }
        }
        return counts;
    }

    /** Returns the messages of the warnings with {@code code}, one per line. */
    static String getWarningText(Profile profile, String code) {
        return profile.warnings().stream()
                .filter(warning -> warning.code().equals(code))
                .map(WarningText::format)
                .collect(joining("\n"));
    }
}
