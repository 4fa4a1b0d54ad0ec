package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Measures;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.AggregatedInput.CounterRow;
import dev.holdup.analyzer.reader.AggregatedInput.CounterTable;
import dev.holdup.analyzer.reader.AggregatedInput.Dataset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the counters that PostgreSQL logs when built with {@code LWLOCK_STATS}, and sums them over processes. A record
 * extends from one {@code lwlock} keyword to the next, because mail clients add and remove line breaks.
 */
final class LwLockStatsParser implements LogParser {
    static final Pattern SIGNATURE = Pattern.compile(":\\s++shacq\\s");

    /** The literal precedes the lookbehind, so that the regex engine can search for it directly. */
    private static final Pattern RECORD_START = Pattern.compile("lwlock(?<![A-Za-z_]lwlock)(?=\\s|$)");

    private static final String COUNT = "\\s++(\\d{1,18}+)(?![-.,:]?\\d)";
    private static final Pattern RECORD = Pattern.compile("lwlock\\s++(.{1,200}?):\\s++shacq" + COUNT + "\\s++exacq"
            + COUNT + "\\s++blk" + COUNT + "(?:\\s++spindelay" + COUNT + "|(?!\\s++spindelay))");

    /** The measure of each {@link #COUNT} in {@link #RECORD}. */
    private static final List<Measure> COUNT_MEASURES =
            List.of(Measure.SHARED_ACQUIRES, Measure.EXCLUSIVE_ACQUIRES, Measure.PARKS, Measure.SPIN_DELAYS);

    private static final int MAX_RECORD_LENGTH = 400;

    /** Up to version 9.6, an individual lock has only its index in the main array. */
    private static final Pattern MAIN_ARRAY_INDEX = Pattern.compile("(?:main\\s++)?(\\d{1,9})");

    /** A tranche, followed by an index or an address. */
    private static final Pattern TRANCHE_MEMBER =
            Pattern.compile("(.*\\S)\\s++(?:(\\d{1,9})|(?:0[xX])?((?=[a-fA-F]*+\\d)\\p{XDigit}{1,16}))");

    private final String fileName;
    private final List<Warning> warnings;
    private final Map<String, Measures.Builder> countersById = new LinkedHashMap<>();
    private final SkippedLines skippedLines = new SkippedLines();
    private String recordText = "";
    private long recordLineNumber;

    LwLockStatsParser(String fileName, List<Warning> warnings) {
        this.fileName = fileName;
        this.warnings = warnings;
    }

    @Override
    public void parseLine(String line, long lineNumber) {
        boolean hasKeyword = line.contains("lwlock");
        int from = 0;
        if (hasKeyword) {
            for (Matcher start = RECORD_START.matcher(line); start.find(); from = start.start()) {
                appendToRecord(line.substring(from, start.start()), lineNumber);
                endRecord();
            }
        }
        if (hasKeyword || !recordText.isEmpty() || line.contains("shacq")) {
            appendToRecord(line.substring(from), lineNumber);
        }
        if (recordText.length() > MAX_RECORD_LENGTH) {
            endRecord();
        }
    }

    private void appendToRecord(String text, long lineNumber) {
        // A second set of counts belongs to another record, whose keyword is missing.
        if (recordText.contains("shacq") && text.contains("shacq")) {
            endRecord();
        }
        if (recordText.isEmpty()) {
            recordLineNumber = lineNumber;
            recordText = text;
        } else {
            recordText += " " + text;
        }
    }

    private void endRecord() {
        Matcher fields = RECORD.matcher(recordText);
        if (fields.lookingAt()) {
            Measures.Builder counters = countersById.computeIfAbsent(fields.group(1), _ -> new Measures.Builder());
            for (int i = 0; i < COUNT_MEASURES.size() && fields.group(i + 2) != null; i++) {
                counters.add(COUNT_MEASURES.get(i), Double.parseDouble(fields.group(i + 2)));
            }
        } else if (recordText.contains("shacq")) {
            skippedLines.add(recordLineNumber);
        }
        recordText = "";
    }

    @Override
    public List<Dataset> finish() {
        endRecord();
        skippedLines.toWarning(fileName, Input.Format.LWLOCK_STATS).ifPresent(warnings::add);
        List<CounterRow> rows = new ArrayList<>();
        countersById.forEach((id, counters) -> rows.add(toRow(id.strip(), counters.build())));
        Input input = new Input(fileName, Input.Format.LWLOCK_STATS, Map.of(), Map.of());
        return rows.isEmpty() ? List.of() : List.of(new CounterTable(input, "LWLock", rows));
    }

    private static CounterRow toRow(String id, Measures measures) {
        Matcher index = MAIN_ARRAY_INDEX.matcher(id);
        if (index.matches()) {
            return new CounterRow(null, Long.parseLong(index.group(1)), measures);
        }
        Matcher member = TRANCHE_MEMBER.matcher(id);
        if (!member.matches()) {
            return new CounterRow(id, null, measures);
        }
        long number =
                member.group(2) != null ? Long.parseLong(member.group(2)) : Long.parseUnsignedLong(member.group(3), 16);
        return new CounterRow(member.group(1), number, measures);
    }
}
