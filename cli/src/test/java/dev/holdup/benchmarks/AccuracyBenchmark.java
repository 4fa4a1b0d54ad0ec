package dev.holdup.benchmarks;

import static dev.holdup.benchmarks.Interleaved.number;
import static dev.holdup.benchmarks.Interleaved.print;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.KnownContention;
import dev.holdup.programs.RareSlowPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * The share of a program's own measured waiting that each tool finds. It runs only for {@code make accuracy}.
 *
 * <p>All three recordings are read by Holdup, and each is set against the truth of its own run.
 */
class AccuracyBenchmark {
    private static final String FILE = "accuracy.jfr";

    private record Run(Map<String, String[]> truth, JsonNode report) {
        static Run of(Command command) {
            Map<String, String[]> truth = new LinkedHashMap<>();
            command.output()
                    .lines()
                    .map(line -> line.split("\t"))
                    .filter(line -> line[0].equals("truth"))
                    .forEach(line -> truth.put(line[1], line));
            return new Run(
                    truth,
                    Holdup.in(Command.DIRECTORY)
                            .run("report", FILE, "--format", "json")
                            .succeeded()
                            .json());
        }

        /** Without Holdup's events a custom synchronizer's waits are its own frames', so the stack is searched. */
        String getFoundShare(String method) {
            boolean isCas = method.startsWith("cas");
            JsonNode totals = Holdup.in(Command.DIRECTORY)
                    .run("report", FILE, "--focus", '.' + method + '$', "--format", "json")
                    .json();
            double measured = totals.at(isCas ? "/totals/casFailures" : "/totals/waitNanos")
                    .asDouble();
            return number("%.0f%%", 100 * measured / Double.parseDouble(truth.get(method)[isCas ? 4 : 3]));
        }

        /** The holder's share of the wait time during which some thread held the lock. */
        String getBlameShare(String method) {
            String holder = method.replace("Waiter", "Holder").replace("Quick", "Slow");
            for (JsonNode lock : report.get("locks")) {
                for (JsonNode entry : lock.get("holders")) {
                    if (entry.get("method").asString().endsWith('.' + holder)) {
                        double heldWaitNanos = lock.get("waitNanos").asDouble()
                                - lock.get("handoffNanos").asDouble(0);
                        return number("%.0f%%", 100 * entry.get("blameNanos").asDouble() / heldWaitNanos);
                    }
                }
            }
            return "-";
        }
    }

    private static void compare(int jdk, String label, Class<?> main, Object... arguments) {
        Object java = Prerequisites.java(jdk);
        List<Object> program = Command.program(main, arguments);
        String jfr =
                "-XX:StartFlightRecording:jdk.JavaMonitorEnter#threshold=0ms,jdk.ThreadPark#threshold=0ms,filename=";
        Map<String, List<String>> rows = new LinkedHashMap<>();
        Run holdup = Run.of(Command.holdup("record", "--force", "-o", FILE, "--", java, program));
        for (String method : holdup.truth.keySet()) {
            if (!method.matches(".*Holder|casQuick|prelude")) {
                rows.put(method, new ArrayList<>(List.of(holdup.getFoundShare(method), holdup.getBlameShare(method))));
            }
        }
        for (String flag : List.of(jfr + FILE, Inputs.asyncProfiler("event=cpu,lock,file=" + FILE))) {
            Run peer = Run.of(Command.of(java, flag, program));
            rows.forEach((method, cells) -> cells.add(peer.getFoundShare(method)));
        }
        rows.forEach((method, cells) -> print(label, "" + jdk, '`' + method + '`', String.join(" | ", cells)));
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 21, 25})
    void measuresWaitTimeAndBlame(int jdk) {
        List<String> lockKinds = List.of("monitor", "reentrant", "mutex");
        compare(jdk, "KnownContention", KnownContention.class, 2);
        compare(jdk, "32 threads, 200 deep", RareSlowPath.class, 1, 32, "busy", "deep", lockKinds);
        compare(jdk, "100 ns holds", RareSlowPath.class, 1, 8, lockKinds, "flag");
        if (jdk == 25) {
            List<String> scenarios =
                    List.of("monitor", "reentrant", "readWrite", "stamped", "semaphore", "spin", "cas");
            compare(
                    jdk,
                    "KnownContention after a minute of contention",
                    KnownContention.class,
                    2,
                    "prelude",
                    scenarios);
        }
        if (jdk > 17) {
            compare(jdk, "32 virtual threads", RareSlowPath.class, 1, 32, "sleeping", "virtual", lockKinds);
        }
    }
}
