package dev.holdup.analyzer.model;

/** A filter that matched nothing or cannot apply to an input. */
public sealed interface FilterWarning extends Warning {
    /** No data passes {@code filters}, which are given as command-line options. */
    record NoMatch(String filters) implements FilterWarning {}

    /** The {@code --exclude} pattern matches no frame. */
    record NothingExcluded(String pattern) implements FilterWarning {}

    record NoTimestamps(String file) implements FilterWarning {}

    /** A stack or thread filter removed lock counters, which have neither. */
    record CountersExcluded() implements FilterWarning {}

    @Override
    default String code() {
        return switch (this) {
            case NoMatch _, NothingExcluded _ -> "no-match";
            case NoTimestamps _ -> "no-times";
            case CountersExcluded _ -> "counters-left-out";
        };
    }
}
