package dev.holdup.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentRestrictionTest {
    @TempDir
    Path directory;

    @BeforeEach
    void createFiles() throws IOException {
        createImage("full", "java.base java.instrument java.management jdk.jfr");
        createImage("minimal", "java.base");
        createImage("jfr", "java.base jdk.jfr");
        Files.writeString(directory.resolve("dump"), "# -Xmx1g\n\"-XX:ArchiveClassesAtExit=a b.jsa\"");
        Files.writeString(directory.resolve("comment"), "# -XX:ArchiveClassesAtExit=a.jsa");
        Files.writeString(directory.resolve("flags"), "+AutoCreateSharedArchive");
        Files.writeString(directory.resolve("start"), "#!/bin/sh\nOPTS=-XX:+AutoCreateSharedArchive; java $OPTS Main");
    }

    private void createImage(String name, String modules) throws IOException {
        Path java = Files.createFile(
                Files.createDirectories(directory.resolve(name + "/bin")).resolve("java"));
        assertThat(java.toFile().setExecutable(true)).isTrue();
        Files.writeString(directory.resolve(name + "/release"), "JAVA_VERSION=\"21.0.1\"\nMODULES=\"" + modules + "\"");
    }

    private String findFallback(String command, Map<String, String> environment) {
        return AgentRestriction.find(
                        JvmConfiguration.of(List.of(command.split(" ", -1)), environment, directory.toFile()))
                .map(restriction -> restriction.fallback().name())
                .orElse("agent");
    }

    @ParameterizedTest
    @CsvSource({
        "full/bin/java -cp app Main, agent",
        "full/bin/java -jar app.jar -XX:ArchiveClassesAtExit=a.jsa, agent",
        "full/bin/java -cp app -XX:ArchiveClassesAtExit=a.jsa Main, NONE",
        "full/bin/java -XX:+AutoCreateSharedArchive -XX:-AutoCreateSharedArchive Main, agent",
        "full/bin/java -XX:AOTMode=record Main, NONE",
        "full/bin/java @dump Main, NONE",
        "full/bin/java @comment Main @dump, agent",
        "full/bin/java -XX:VMOptionsFile=dump Main, NONE",
        "full/bin/java -XX:Flags=flags Main, NONE",
        "full/bin/java -XX:AOTCache=a -XX:AOTMode=on Main, agent",
        "full/bin/java -XX:AOTCache=a -m app/Main, ASYNC_PROFILER",
        "full/bin/java -Djava.system.class.loader=Loader Main, ASYNC_PROFILER_AND_JFR",
        "full/bin/java --limit-modules java.base Main, ASYNC_PROFILER",
        "full/bin/java --limit-modules jdk.management.jfr Main, agent",
        "minimal/bin/java Main, ASYNC_PROFILER",
        "jfr/bin/java Main, ASYNC_PROFILER_AND_JFR",
        "nice jfr/bin/java Main, ASYNC_PROFILER",
        "nice full/bin/java Main, agent",
        "javac -J-Xshare:dump, NONE",
        "./start, NONE",
        "sh start, NONE",
        "cat dump, agent"
    })
    void choosesWhatCanRecordTheCommand(String command, String expected) {
        assertThat(findFallback(command, Map.of())).isEqualTo(expected);
    }

    @Test
    void readsOnlyTheVariablesThatCanReachTheJvm() {
        for (String name : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            assertThat(findFallback("full/bin/java Main", Map.of(name, "-Xshare:dump")))
                    .isEqualTo("NONE");
        }
        assertThat(findFallback("full/bin/java Main", Map.of("MAVEN_OPTS", "-Xshare:dump")))
                .isEqualTo("agent");
        assertThat(findFallback("mvn test", Map.of("MAVEN_OPTS", "-Xshare:dump")))
                .isEqualTo("NONE");
    }
}
