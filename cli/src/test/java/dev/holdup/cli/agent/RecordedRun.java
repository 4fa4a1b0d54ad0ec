package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** One run of a test program under {@code holdup record}: what it printed, and what the report says. */
record RecordedRun(Path file, String out, JsonNode report) {
    static RecordedRun of(Path directory, int jdk, Class<?> program, Object... arguments) {
        return ofJava(directory, jdk, "-cp", Prerequisites.programClassPath(), program.getName(), List.of(arguments));
    }

    /** The verifier is on for the JDK's classes too, and the JVM says if a method's monitors put it beyond the JIT. */
    static RecordedRun ofJava(Path directory, int jdk, Object... arguments) {
        Path file = directory.resolve(System.nanoTime() + ".jfr");
        List<Object> java = List.of(Prerequisites.java(jdk), "-Xverify:all", "-Xmx256m", "-Xlog:monitormismatch");
        String out = Holdup.in(directory)
                .run("record", "-o", file, "--", java, List.of(arguments))
                .succeeded()
                .out();
        assertThat(out).doesNotContain("monitormismatch");
        RecordedRun recorded = new RecordedRun(file, out, readReport(file));
        assertThat(recorded.getWarningCodes()).doesNotContain("classes-not-rewritten", "probes", "data-loss");
        return recorded;
    }

    static JsonNode readReport(Path file, Object... options) {
        return Holdup.in(file.getParent())
                .run("report", file, "--format", "json", List.of(options))
                .succeeded()
                .json();
    }

    List<String> getWarningCodes() {
        return report.get("warnings").findValuesAsString("code");
    }

    /** The message of the warning with this code, or an empty string. */
    String getWarning(String code) {
        int index = getWarningCodes().indexOf(code);
        return report.get("warnings").path(index).path("message").asString();
    }

    List<String> getNames(String list) {
        return report.get(list)
                .valueStream()
                .map(lock -> lock.get("name").asString())
                .toList();
    }

    JsonNode getLock(String name) {
        assertThat(getNames("locks")).containsOnlyOnce(name);
        return report.get("locks").get(getNames("locks").indexOf(name));
    }

    /** The sum of a measure over the entries of a lock's {@code sites} or {@code holders} that are in this method. */
    static double sumMeasure(JsonNode entries, String method, String measure) {
        return entries.valueStream()
                .filter(entry -> entry.get("method").asString().endsWith('.' + method))
                .mapToDouble(entry -> entry.get(measure).asDouble())
                .sum();
    }

    double getBlameShare(String lock, String method) {
        return sumMeasure(getLock(lock).get("holders"), method, "blameNanos")
                / getLock(lock).get("waitNanos").asDouble();
    }

    /** The program's own figure: 0 operations, 1 nanoseconds waited, 2 failed compare-and-sets. */
    double getMeasuredValue(String method, int column) {
        String line = out.lines()
                .filter(each -> each.startsWith("truth\t" + method + '\t'))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(line.split("\t", -1)[2 + column]);
    }
}
