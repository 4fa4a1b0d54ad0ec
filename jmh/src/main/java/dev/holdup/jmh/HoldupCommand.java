package dev.holdup.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.ScalarResult;

/** Runs {@code program}, the {@code holdup} launcher. */
record HoldupCommand(String program) {
    /** A secondary result, and the field of the report's {@code totals} that it comes from. */
    private record Metric(String label, String field, String unit) {}

    private static final List<Metric> METRICS = List.of(
            new Metric("holdup.wait", "waitNanos", "ns/op"),
            new Metric("holdup.spins", "spins", "#/op"),
            new Metric("holdup.parks", "parks", "#/op"),
            new Metric("holdup.casFailures", "casFailures", "#/op"));

    List<String> createRecordPrefix(Path recording) {
        return List.of(program, "record", "--quiet", "--output", recording.toString(), "--");
    }

    /** Leaves out what the recording did not measure. */
    List<ScalarResult> readResultsPerOperation(Path recording) throws IOException {
        Process process = new ProcessBuilder(program, "report", "--format", "json", "--", recording.toString())
                .redirectError(Redirect.INHERIT)
                .start();
        String json = new String(process.getInputStream().readAllBytes(), UTF_8);
        int exitCode = process.onExit().join().exitValue();
        if (exitCode != 0) {
            throw new IOException("holdup report " + recording + " exited with status " + exitCode);
        }
        double operationCount = findNumber(json, "operations");
        String totals = json.substring(json.indexOf("\"totals\""));
        List<ScalarResult> results = new ArrayList<>();
        for (Metric metric : METRICS) {
            double value = findNumber(totals, metric.field()) / operationCount;
            if (Double.isFinite(value)) {
                results.add(new ScalarResult(metric.label(), value, metric.unit(), AggregationPolicy.AVG));
            }
        }
        return results;
    }

    /** The first value of {@code field}, or NaN for null. A JSON library could conflict with the one being benchmarked. */
    private static double findNumber(String json, String field) {
        Matcher value =
                Pattern.compile("(?m)^ *\"" + field + "\" ?: ([^,\\s]+)").matcher(json);
        return value.find() && !value.group(1).equals("null") ? Double.parseDouble(value.group(1)) : Double.NaN;
    }
}
