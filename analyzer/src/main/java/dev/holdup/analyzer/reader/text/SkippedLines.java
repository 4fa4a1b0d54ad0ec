package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.Warning;
import java.util.Optional;

/** Counts the lines that a parser could not use, so that none is dropped silently. */
final class SkippedLines {
    private long count;
    private long firstLineNumber = Long.MAX_VALUE;

    void add(long lineNumber) {
        count++;
        firstLineNumber = Math.min(firstLineNumber, lineNumber);
    }

    Optional<Warning> toWarning(String fileName, Input.Format format) {
        return count == 0
                ? Optional.empty()
                : Optional.of(new InputWarning.LinesSkipped(fileName, format, count, firstLineNumber));
    }
}
