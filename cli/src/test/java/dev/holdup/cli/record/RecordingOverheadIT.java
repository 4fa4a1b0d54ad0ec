package dev.holdup.cli.record;

import static dev.holdup.cli.record.RecordingSupport.AGENT_JAR;
import static dev.holdup.cli.record.RecordingSupport.buildJavaCommand;
import static dev.holdup.cli.record.RecordingSupport.createHoldup;
import static dev.holdup.cli.record.RecordingSupport.waitUntilReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Holdup.Running;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.EarlyAndLate;
import dev.holdup.programs.Ending;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings that limit the agent's overhead. */
class RecordingOverheadIT {
    @TempDir
    Path directory;

    @Test
    @Execution(CONCURRENT)
    void wallIntervalGrowsAndSamplesKeepTheirWeight() throws IOException {
        Holdup holdup = createHoldup(directory);
        holdup.run("record", "-q", "--", buildJavaCommand(17, EarlyAndLate.class))
                .succeeded();
        String stacks = holdup.run("flame", "holdup.jfr", "--measure", "wall", "--format", "collapsed", "-o", "-")
                .succeeded()
                .out();

        assertThat(RecordedEvents.read(directory.resolve("holdup.jfr")).getEvents("jdk.ActiveSetting").stream()
                        .filter(setting -> setting.getString("name").equals("wall"))
                        .map(setting -> setting.getString("value")))
                .containsExactly("10000000", "80000000");
        // Each phase sleeps for 300 samples' worth. A busy machine takes fewer, but a wrong weight is off by a factor
        // of 8.
        assertThat(sumSamples("late", stacks) / sumSamples("early", stacks)).isBetween(0.5, 2.5);
    }

    private static double sumSamples(String method, String stacks) {
        return stacks.lines()
                .filter(line -> line.contains("EarlyAndLate." + method))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    @Execution(CONCURRENT)
    void compilerDirectivesMatchExistingClasses(int jdk) throws IOException {
        Holdup holdup = createHoldup(directory);
        try (Running running = holdup.start("record", "-q", "--", buildJavaCommand(jdk, Ending.class, "never", 0));
                JarFile agent = new JarFile(AGENT_JAR.toFile())) {
            Path jcmd = Prerequisites.jdk(jdk).resolve("bin/jcmd");
            String directives = holdup.runProgram(jcmd, waitUntilReady(running).pid(), "Compiler.directives_print")
                    .succeeded()
                    .out();

            List<String> classes = agent.stream().map(JarEntry::getName).toList();
            assertThat(Pattern.compile("(dev/holdup/[\\w/$]+)")
                            .matcher(directives)
                            .results())
                    .isNotEmpty()
                    .allMatch(prefix -> classes.stream().anyMatch(name -> name.startsWith(prefix.group(1))));
        }
    }
}
