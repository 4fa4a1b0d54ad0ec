package dev.holdup.analyzer.attribution;

import dev.holdup.analyzer.attribution.frames.StackClassifier;
import dev.holdup.analyzer.collector.ProfileBuilder;
import dev.holdup.analyzer.model.StackTable;
import dev.holdup.analyzer.options.ClassificationOptions;
import dev.holdup.analyzer.options.FilterMatcher;
import dev.holdup.analyzer.options.ReadOptions;

/** What the attribution of all inputs of one profile shares. */
public record AttributionContext(
        StackTable stackTable,
        StackClassifier classifier,
        FilterMatcher matcher,
        ProfileBuilder profile,
        ClassificationOptions classification) {
    public static AttributionContext of(ReadOptions options) {
        FilterMatcher matcher = new FilterMatcher(options.filter());
        return new AttributionContext(
                new StackTable(),
                new StackClassifier(options.lockFrames()),
                matcher,
                new ProfileBuilder(matcher),
                options.classification());
    }
}
