package dev.holdup.analyzer.reader.text;

import dev.holdup.analyzer.model.Input;
import dev.holdup.analyzer.model.InputException;
import dev.holdup.analyzer.model.InputWarning;
import dev.holdup.analyzer.model.RunStatistics;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.AggregatedInput.BenchmarkResult;
import dev.holdup.analyzer.reader.AggregatedInput.Dataset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Parses pgbench's summary. Log prefixes and lost line breaks rule out anchored patterns, so the text around a field
 * distinguishes it from the field of the same name in a per-script block.
 */
final class PgbenchParser implements LogParser {
    static final Pattern SIGNATURE =
            Pattern.compile("number of transactions actually processed|tps = [\\d.,]++ \\([iew]");

    private static final String RATE = "tps = (\\d{1,15}+(?:[.,]\\d++)?+)";

    private static final Field SCALE = new Field("scaling factor: (\\d++)");
    private static final Field MODE = new Field("query mode: (simple|extended|prepared)");
    private static final Field CLIENTS = new Field("number of clients: (\\d{1,9}+)");
    private static final Field SECONDS = new Field("duration: (\\d{1,9}+) s");
    private static final Field TRANSACTIONS =
            new Field("number of transactions actually processed: (\\d{1,18}+)(?![.,]?\\d| \\(tps)");
    private static final Field FAILURES = new Field("number of failed transactions: (\\d++)");

    /** Before version 14, the first of two rates. */
    private static final Field TPS_WITH_CONNECTIONS = new Field(RATE + " \\(including connections");

    private static final Field TPS =
            new Field("(?<!\\(|total, )" + RATE + "(?: \\((?:excluding|without|including reconnection)|$)");

    /** A field that does not come later in this order than the previous field starts a new run. */
    private static final List<Field> OUTPUT_ORDER =
            List.of(SCALE, MODE, CLIENTS, SECONDS, TRANSACTIONS, FAILURES, TPS_WITH_CONNECTIONS, TPS);

    private static final Pattern ANY_FIELD =
            Pattern.compile(OUTPUT_ORDER.stream().map(Field::regex).collect(Collectors.joining("|")));

    /** {@code regex} has exactly one capturing group, for the value. */
    private record Field(String regex) {}

    private record Run(long lineNumber, Map<Field, String> values) {
        @Nullable
        Double getNumber(Field field) {
            String value = values.get(field);
            return value == null ? null : Double.valueOf(value.replace(',', '.'));
        }

        @Nullable
        Double getTps() {
            return getNumber(values.containsKey(TPS) ? TPS : TPS_WITH_CONNECTIONS);
        }
    }

    private final String fileName;
    private final List<Warning> warnings;
    private final List<Run> runs = new ArrayList<>();
    private int previousFieldIndex = Integer.MAX_VALUE;
    private boolean aborted;

    PgbenchParser(String fileName, List<Warning> warnings) {
        this.fileName = fileName;
        this.warnings = warnings;
    }

    @Override
    public void parseLine(String line, long lineNumber) {
        aborted |= line.contains("Run was aborted") || line.contains(" aborted in ");
        if (!mayContainField(line)) {
            return;
        }
        for (Matcher match = ANY_FIELD.matcher(line); match.find(); ) {
            int fieldIndex = 0;
            while (match.group(fieldIndex + 1) == null) {
                fieldIndex++;
            }
            if (fieldIndex <= previousFieldIndex) {
                runs.add(new Run(lineNumber, new HashMap<>()));
            }
            runs.getLast().values().put(OUTPUT_ORDER.get(fieldIndex), match.group(fieldIndex + 1));
            previousFieldIndex = fieldIndex;
        }
    }

    /** A server log also has {@code duration:} lines, so that field counts only directly after the client count. */
    private boolean mayContainField(String line) {
        return line.contains("tps = ")
                || line.contains("number of ")
                || line.contains("scaling factor")
                || line.contains("query mode")
                || (line.contains("duration: ") && previousFieldIndex == OUTPUT_ORDER.indexOf(CLIENTS));
    }

    @Override
    public List<Dataset> finish() {
        runs.removeIf(run -> run.getTps() == null && !run.values().containsKey(TRANSACTIONS));
        List<Dataset> results = runs.stream().map(this::toResult).toList();
        if (runs.size() > 1) {
            warnings.add(new InputWarning.SeveralRuns(
                    fileName, runs.size(), runs.get(1).lineNumber()));
        }
        if (aborted && !runs.isEmpty()) {
            warnings.add(new InputWarning.RunAborted(fileName));
        }
        return results;
    }

    private Dataset toResult(Run run) {
        Map<Field, String> firstValues = runs.getFirst().values();
        Double tps = run.getTps();
        Double transactions = run.getNumber(TRANSACTIONS);
        if (tps == null) {
            throw createError(run, "has no 'tps =' line. The log is truncated, or no transaction completed.");
        }
        if (!Objects.equals(firstValues.get(CLIENTS), run.values().get(CLIENTS))) {
            throw createError(run, "differs from the first in its number of clients. Put each run in its own file.");
        }
        if (runs.size() > 1 && transactions == null) {
            throw createError(run, "has no transaction count to weight its tps by. Put each run in its own file.");
        }
        Double failures = run.getNumber(FAILURES);
        if (failures != null && failures > 0) {
            warnings.add(new InputWarning.FailedTransactions(fileName, failures.longValue()));
        }
        Double seconds = run.getNumber(SECONDS);
        if (seconds == null && transactions != null && tps > 0) {
            seconds = transactions / tps;
        }
        Double clients = run.getNumber(CLIENTS);
        Map<String, String> settings = new TreeMap<>();
        settings.computeIfAbsent("scaling factor", _ -> firstValues.get(SCALE));
        settings.computeIfAbsent("query mode", _ -> firstValues.get(MODE));
        return new BenchmarkResult(
                new Input(fileName, Input.Format.PGBENCH, Map.of(), settings),
                new RunStatistics(
                        seconds == null ? null : Math.round(seconds * 1e9),
                        transactions,
                        tps,
                        clients == null ? null : clients.intValue(),
                        null,
                        null));
    }

    private InputException createError(Run run, String cause) {
        return new InputException(fileName + ", line " + run.lineNumber() + ": this pgbench run " + cause);
    }
}
