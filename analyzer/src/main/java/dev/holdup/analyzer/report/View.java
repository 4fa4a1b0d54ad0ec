package dev.holdup.analyzer.report;

import static dev.holdup.analyzer.report.Formats.formatEnum;

/** The values of {@code --by}: what the rows of a report are. */
public enum View {
    LOCK,
    SITE,
    HOLDER,
    THREAD,
    INSTANCE,
    CALLERS;

    @Override
    public String toString() {
        return formatEnum(this);
    }
}
