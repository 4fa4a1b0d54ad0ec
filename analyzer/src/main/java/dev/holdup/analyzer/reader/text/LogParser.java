package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.reader.AggregatedInput.Dataset;
import java.util.List;

/** Extracts the records of one format from a log that may contain any other text. */
interface LogParser {
    void parseLine(String line, long lineNumber);

    /** Returns the parsed data, which is empty if the log has no record of this format. */
    List<Dataset> finish();
}
