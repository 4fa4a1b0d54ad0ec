package dev.holdup.agent.launch;

import static dev.holdup.agent.launch.JvmArguments.resolve;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options and image of the JVM that a command starts.
 *
 * <p>For {@code java} itself they are exact. For any other command they are the JVM options that its arguments, its
 * script files and its environment mention, since a JVM that cannot take the agent exits before any of Holdup's code runs.
 */
public record JvmConfiguration(
        boolean isJavaCommand,
        List<String> options,
        @Nullable JavaImage image) {
    /** Such as {@code JAVA_OPTS}, {@code MAVEN_OPTS} and {@code JVM_ARGS}. */
    private static final Pattern OPTION_VARIABLE = Pattern.compile(".*(OPTS|OPTIONS|ARGS|FLAGS)");

    private static final Pattern SHELL_SEPARATOR = Pattern.compile("[\\s\"';&|(){}]+|=(?=[-/])");

    /** Relative paths in {@code command} start from {@code directory}. */
    public static JvmConfiguration of(List<String> command, Map<String, String> environment, File directory) {
        String program = command.get(0);
        if (isJava(program)) {
            List<String> options =
                    JvmArguments.parse(command, environment, directory).options();
            return new JvmConfiguration(true, options, findImage(program, environment, directory));
        }
        List<String> words = listMentionedWords(command, environment, directory);
        List<String> candidates = new ArrayList<>(List.of(program));
        // A script in the bin directory of an image runs that image.
        words.stream().filter(word -> word.contains("bin/")).forEach(candidates::add);
        candidates.add(environment.containsKey("JAVA_HOME") ? environment.get("JAVA_HOME") + "/bin/java" : "java");
        JavaImage image = candidates.stream()
                .map(candidate -> findImage(candidate, environment, directory))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return new JvmConfiguration(false, JvmArguments.expandOptionFiles(words, directory), image);
    }

    private static boolean isJava(String program) {
        return program.equals("java") || program.endsWith("/java");
    }

    private static List<String> listMentionedWords(
            List<String> command, Map<String, String> environment, File directory) {
        StringBuilder text = new StringBuilder(String.join(" ", command));
        for (String word : SHELL_SEPARATOR.split(text.toString(), -1)) {
            String path = word.equals(command.get(0)) && !word.contains("/")
                    ? SearchPath.findProgram(word, environment)
                            .map(String::valueOf)
                            .orElse(word)
                    : word;
            if (isScript(resolve(directory, path))) {
                text.append(' ').append(JvmArguments.readText(directory, path));
            }
        }
        environment.forEach((name, value) -> {
            if (OPTION_VARIABLE.matcher(name).matches()) {
                text.append(' ').append(value);
            }
        });
        return SHELL_SEPARATOR
                .splitAsStream(text.toString().replaceAll("--limit-modules\\s+", "--limit-modules="))
                // The JDK's tools pass -Joption on to their JVM.
                .map(word -> word.startsWith("-J-") ? word.substring(2) : word)
                .flatMap(word -> JvmArguments.expandArgumentFile(word, directory).stream())
                .toList();
    }

    private static boolean isScript(File file) {
        if (!file.isFile()) {
            return false;
        }
        try (InputStream input = new FileInputStream(file)) {
            return file.getName().endsWith(".sh")
                    || new String(input.readNBytes(2), StandardCharsets.ISO_8859_1).equals("#!");
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static @Nullable JavaImage findImage(String program, Map<String, String> environment, File directory) {
        return SearchPath.findProgram(
                        program.contains("/") ? resolve(directory, program).getPath() : program, environment)
                .flatMap(JavaImage::findForProgram)
                .orElse(null);
    }

    /** The last option that matches {@code regex}, which is the one that HotSpot applies. */
    Optional<String> findLastOption(String regex) {
        return options.stream()
                .filter(Pattern.compile(regex).asMatchPredicate())
                .reduce((earlier, later) -> later);
    }

    /** Whether the JVM is known to resolve every module of its image, as it does for a class-path program. */
    boolean hasAllModules() {
        return isJavaCommand && findLastOption("-m|--module|--limit-modules=.*").isEmpty();
    }

    /** True also where the image is unknown. {@code --limit-modules} must name a module, or a module that requires it. */
    boolean hasModule(String name, String... dependents) {
        List<String> limit = findLastOption("--limit-modules=.*")
                .map(option -> List.of(option.split("[=,]")))
                .orElse(List.of(name));
        boolean isInImage = image == null || !image.lacksModule(name);
        return isInImage && (limit.contains(name) || Stream.of(dependents).anyMatch(limit::contains));
    }
}
