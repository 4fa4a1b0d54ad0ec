package dev.holdup.cli.agent;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.corpus.Corpus;
import dev.holdup.programs.corpus.SlowMethod;
import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The findings of one workload of the {@link Corpus}, as {@code holdup report} gives them. */
public record CorpusRun(Class<?> workload, List<JsonNode> findings) {
    public static CorpusRun record(Path directory, Class<?> workload, String mode, int seconds) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        List<Object> program =
                List.of("-cp", getClassPath(), Corpus.class.getName(), workload.getName(), mode, seconds);
        Holdup.in(directory)
                .run("record", "--force", "-o", "corpus.jfr", "--", java, program)
                .succeeded();
        JsonNode report = Holdup.in(directory)
                .run("report", "corpus.jfr", "--format", "json")
                .succeeded()
                .json();
        return new CorpusRun(workload, report.get("findings").valueStream().toList());
    }

    /** The programs and their libraries. Holdup's own modules must not be on a recorded program's class path. */
    private static String getClassPath() {
        Stream<String> libraries = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar")
                        && !Path.of(entry).getFileName().toString().startsWith("holdup-"));
        return Stream.concat(Stream.of(Prerequisites.programClassPath()), libraries)
                .collect(Collectors.joining(File.pathSeparator));
    }

    public String getSlowMethod() {
        Method method = Stream.of(workload.getDeclaredMethods())
                .filter(each -> each.isAnnotationPresent(SlowMethod.class))
                .findFirst()
                .orElseThrow();
        return workload.getName() + '.' + method.getName();
    }

    /** Returns an empty string if there is no finding, or the first has no holder. */
    public String getBlamedMethod() {
        return findings.isEmpty()
                ? ""
                : findings.getFirst().get("holderAppFrame").asString("");
    }
}
