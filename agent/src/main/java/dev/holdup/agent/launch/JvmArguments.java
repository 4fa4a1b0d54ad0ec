package dev.holdup.agent.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a {@code java} command passes to its JVM, from every source that the launcher and HotSpot read.
 *
 * @param options in the order in which they apply, each with its value as {@code name=value}
 * @param mainProgram the main class, jar, module or source file; empty if there is none
 */
public record JvmArguments(List<String> options, String mainProgram) {
    private static final Set<String> OPTIONS_WITH_SEPARATE_VALUE = Set.of(
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");
    private static final int MAX_FILE_BYTES = 4 << 20;

    /** Relative paths in {@code command} start from {@code directory}. */
    public static JvmArguments parse(List<String> command, Map<String, String> environment, File directory) {
        List<String> options = new ArrayList<>(splitWords(environment.getOrDefault(AgentInjector.VARIABLE, "")));
        Deque<String> remaining = new ArrayDeque<>(splitWords(environment.getOrDefault("JDK_JAVA_OPTIONS", "")));
        remaining.addAll(command.subList(1, command.size()));
        String mainProgram = "";
        while (mainProgram.isEmpty() && !remaining.isEmpty()) {
            List<String> words = expandArgumentFile(remaining.remove(), directory);
            for (int i = 0; i < words.size() && mainProgram.isEmpty(); i++) {
                String word = words.get(i);
                int last = options.size() - 1;
                if (last >= 0 && OPTIONS_WITH_SEPARATE_VALUE.contains(options.get(last))) {
                    options.set(last, options.get(last) + "=" + word);
                } else if (word.startsWith("--module=")) {
                    options.add("--module");
                    mainProgram = word.substring(word.indexOf('=') + 1);
                } else if (word.startsWith("-")) {
                    options.add(word);
                } else {
                    mainProgram = word;
                }
            }
        }
        options.addAll(splitWords(environment.getOrDefault("_JAVA_OPTIONS", "")));
        return new JvmArguments(expandOptionFiles(options, directory), mainProgram);
    }

    static List<String> expandArgumentFile(String word, File directory) {
        return word.startsWith("@") ? splitWords(readText(directory, word.substring(1))) : List.of(word);
    }

    static List<String> expandOptionFiles(List<String> options, File directory) {
        List<String> expanded = new ArrayList<>();
        for (String option : options) {
            String value = option.substring(option.indexOf('=') + 1);
            if (option.startsWith("-XX:VMOptionsFile=")) {
                expanded.addAll(splitWords(readText(directory, value)));
            } else if (option.startsWith("-XX:Flags=")) {
                splitWords(readText(directory, value)).forEach(flag -> expanded.add("-XX:" + flag));
            } else {
                expanded.add(option);
            }
        }
        return expanded;
    }

    /** Splits at white space outside quotes, and removes the quotes. */
    static List<String> splitWords(String text) {
        return WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(word -> word.replaceAll("[\"']", ""))
                .toList();
    }

    /** Not a {@code Path}, which throws on text that the charset lacks. */
    static File resolve(File directory, String path) {
        return path.startsWith("/") ? new File(path) : new File(directory, path);
    }

    /** Without comment lines. Empty for anything but a regular file, because reading a pipe would consume it. */
    static String readText(File directory, String path) {
        File file = resolve(directory, path);
        if (!file.isFile()) {
            return "";
        }
        try (InputStream input = new FileInputStream(file)) {
            return new String(input.readNBytes(MAX_FILE_BYTES), ISO_8859_1).replaceAll("(?m)^[ \t]*#.*", "");
        } catch (IOException unreadable) {
            return "";
        }
    }
}
