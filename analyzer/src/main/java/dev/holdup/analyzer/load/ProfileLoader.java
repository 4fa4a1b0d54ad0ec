package dev.holdup.analyzer.load;

import dev.holdup.analyzer.attribution.AggregatedInputAttributor;
import dev.holdup.analyzer.attribution.AttributionContext;
import dev.holdup.analyzer.attribution.EventAttributor;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.collector.ProfileCollector;
import dev.holdup.analyzer.collector.TimelineCollector;
import dev.holdup.analyzer.collector.WaitCollector;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.AggregatedInput;
import dev.holdup.analyzer.reader.InputFiles;
import dev.holdup.analyzer.reader.InputSource;
import dev.holdup.analyzer.reader.jfr.JfrReader;
import dev.holdup.analyzer.reader.jfr.RecordingSummary;
import dev.holdup.analyzer.reader.text.TextReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Runs the pipeline that turns inputs into a profile: reader, attribution, collector. */
public final class ProfileLoader {
    private final ReadOptions options;
    private final AttributionContext context;
    private final ProfileBuilder profile;
    private final TimelineCollector timeline = new TimelineCollector();
    private final List<WaitCollector> collectors;

    private ProfileLoader(ReadOptions options) {
        this.options = options;
        this.context = AttributionContext.of(options);
        this.profile = context.profile();
        this.collectors = options.totalsOnly()
                ? List.of(new ProfileCollector(profile, false))
                : List.of(new ProfileCollector(profile, true), timeline);
    }

    /** Merges {@code inputs}. A file of unknown format is an error if it is named, and a warning in a directory. */
    public static Profile load(List<String> inputs, ReadOptions options) {
        ProfileLoader loader = new ProfileLoader(options);
        inputs.forEach(loader::loadInput);
        return loader.buildProfile();
    }

    /** Loads one file from {@link InputFiles#expand}. Returns empty if its format is unknown. */
    public static Optional<Profile> loadIfKnown(String file, ReadOptions options) {
        ProfileLoader loader = new ProfileLoader(options);
        return loader.loadFile(file) ? Optional.of(loader.buildProfile()) : Optional.empty();
    }

    private void loadInput(String input) {
        boolean anyRecognized = false;
        for (String file : InputFiles.expand(List.of(input))) {
            if (loadFile(file)) {
                anyRecognized = true;
            } else {
                profile.addWarning(new InputWarning.InputSkipped(file));
            }
        }
        if (!anyRecognized) {
            throw InputFiles.createUnknownFormatError(input);
        }
    }

    private boolean loadFile(String file) {
        return InputFiles.read(file, source -> loadJfr(source) || loadText(source), profile::addWarning);
    }

    private boolean loadJfr(InputSource source) throws IOException {
        if (!JfrReader.canRead(source)) {
            return false;
        }
        try (JfrReader reader = JfrReader.open(source, context.stackTable())) {
            EventAttributor attributor = new EventAttributor(reader.readProcesses(), context, collectors);
            RecordingSummary summary = reader.readEvents(attributor);
            summary.getWarnings().forEach(profile::addWarning);
            attributor.finish(summary.toInput(), summary.cpuCount());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        return true;
    }

    private boolean loadText(InputSource source) throws IOException {
        Optional<AggregatedInput> input = TextReader.read(source, options.filter());
        input.ifPresent(new AggregatedInputAttributor(options, context)::add);
        return input.isPresent();
    }

    private Profile buildProfile() {
        profile.setTimeline(timeline.build(context.matcher()::matchesLock));
        return profile.build();
    }
}
