package dev.holdup.analyzer.report;

import dev.holdup.analyzer.model.FilterWarning;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.Warning;
import java.util.function.UnaryOperator;

/** The message of each {@link Warning}: its cause, and a remedy where there is one. */
public final class WarningText {
    /** The maximum number of names that a message lists. */
    static final int MAX_LISTED = 5;

    private WarningText() {}

    public static String format(Warning warning) {
        return format(warning, UnaryOperator.identity());
    }

    /** Formats {@code warning}, with each file path converted by {@code fileName}. */
    public static String format(Warning warning, UnaryOperator<String> fileName) {
        return switch (warning) {
            case RecordingWarning recording -> RecordingWarningText.format(recording, fileName);
            case InputWarning input -> InputWarningText.format(input, fileName);
            case FilterWarning.NoMatch(var filters) -> "Nothing in the input passes " + filters + ".";
            case FilterWarning.NothingExcluded(var pattern) -> "--exclude '" + pattern + "' matches no frame.";
            case FilterWarning.NoTimestamps(var file) ->
                fileName.apply(file) + " has no timestamps, so --from and --to do not apply to it.";
            case FilterWarning.CountersExcluded() ->
                "Lock counters have no stacks or threads, so --focus, --exclude and --thread omit them.";
        };
    }
}
