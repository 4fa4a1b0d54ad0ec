package dev.holdup.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.probe.LockProbe;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProbeGuideTest {
    private static final Pattern JAVA_CODE_BLOCK = Pattern.compile("(?s)```java\n(.*?class (\\w+).*?)```");

    @Test
    void exampleCompilesAndCountsEveryAcquisition(@TempDir Path directory) throws Exception {
        Path probe = Path.of(LockProbe.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> javac = new ArrayList<>(List.of("-Xlint:all", "-Werror", "-cp", probe.toString()));
        Matcher block = JAVA_CODE_BLOCK.matcher(
                Files.readString(Path.of(System.getProperty("holdup.root"), "docs/probe-api.md")));
        while (block.find()) {
            javac.add(Files.writeString(directory.resolve(block.group(2) + ".java"), block.group(1))
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .isZero();

        Path file = directory.resolve("journal.jfr");
        // A separate JVM, because its waits would exhaust the event rate limit that other tests depend on.
        Process journal = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:StartFlightRecording:settings=none,filename=" + file,
                        "-cp",
                        probe + File.pathSeparator + directory,
                        "Journal")
                .redirectErrorStream(true)
                .start();
        String output = new String(journal.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(journal.waitFor()).as(output).isZero();

        long acquisitions = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.hasField("exclusiveAcquires") && "Journal.lock".equals(event.getString("name")))
                .mapToLong(event -> event.getLong("exclusiveAcquires"))
                .sum();
        assertThat(acquisitions).isEqualTo(4 * (250_000 + 1_000_000));
    }
}
