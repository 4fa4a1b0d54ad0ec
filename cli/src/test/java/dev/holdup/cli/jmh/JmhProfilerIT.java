package dev.holdup.cli.jmh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class JmhProfilerIT {
    @TempDir
    Path directory;

    @Test
    void recordsTheMeasurementOfEachVariantSeparately() {
        String classPath = Holdup.ROOT.resolve("cli/target/test-classes")
                + File.pathSeparator
                + Prerequisites.classPathWith("holdup-jmh", "jmh-core", "jopt-simple", "commons-math3");
        Holdup shell = Holdup.in(directory);
        shell.runProgram(
                        List.of(Prerequisites.java(25), "-Djmh.ignoreLock=true", "-cp", classPath),
                        List.of(
                                "org.openjdk.jmh.Main",
                                "SleepingLockBenchmark",
                                "-prof",
                                "holdup:holdup=" + Holdup.LAUNCHER),
                        List.of("-f 1 -t 2 -wi 1 -w 200ms -i 2 -r 400ms -bm avgt -tu ns -foe true -rf json"
                                .split(" ", -1)))
                .succeeded();

        JsonNode results = new ObjectMapper().readTree(directory.resolve("jmh-result.json"));
        double operationNanos = results.at("/0/primaryMetric/score").asDouble();
        // Each of two threads waits for the other's hold of a fair lock, which is half of its operation.
        assertThat(results.at("/0/secondaryMetrics/holdup.wait/score").asDouble())
                .isCloseTo(operationNanos / 2, withinPercentage(50));
        assertThat(results.at("/1/secondaryMetrics/holdup.wait/score").asDouble())
                .isLessThan(operationNanos / 20);

        String variants = "holdup-jmh/" + SleepingLockBenchmark.class.getName() + ".runOperation/avgt_sleep-";
        assertThat(shell.run("report", variants + "inside").succeeded().out())
                .contains("measuredLock")
                .doesNotContain("warmupLock");
        JsonNode comparison = shell.run(
                        "compare", "--base", variants + "inside", "--patched", variants + "outside", "--format", "json")
                .succeeded()
                .json();
        assertThat(comparison.get("basis").asString()).isEqualTo("operation");
    }
}
