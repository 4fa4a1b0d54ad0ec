package dev.holdup.agent.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Keeps the agent's background code from the optimizing compiler while a recording runs. A JVM on few cores has one
 * thread for that compiler, and the program's own methods would queue for seconds behind the bytecode analysis.
 */
final class CompilerDirectives implements AutoCloseable {
    /** The packages and classes, as the build names them, that no hook runs often. */
    private static final List<String> EXCLUDED_PREFIXES = List.of(
            "shaded/asm/",
            "shaded/jfr/",
            "bytecode/",
            "instrumentation/",
            "naming/",
            "spool/",
            "sampler/BlockedThreadScanner",
            "sampler/JvmContentionSource",
            "shaded/probe/runtime/ContentionSampler");

    private static final String PACKAGE = "dev/holdup/agent/";

    private final JdkInternals internals;

    CompilerDirectives(JdkInternals internals) {
        this.internals = internals;
    }

    /** Adds the directive, which the JVM reads from a file in {@code scratchDirectory}. */
    void add(Path scratchDirectory) throws IOException {
        if (isOnTop()) {
            return;
        }
        String patterns = EXCLUDED_PREFIXES.stream()
                .map(prefix -> '"' + PACKAGE + prefix + "*.*\"")
                .collect(Collectors.joining(", "));
        Path file = scratchDirectory.resolve("directives.json");
        Files.writeString(file, "[{match: [" + patterns + "], c2: {Exclude: true}}]");
        internals.executeDiagnosticCommand("Compiler.directives_add \"" + file + '"');
        Files.delete(file);
    }

    /** The JVM can remove only its newest directive, so this one stays if the user has added another since. */
    @Override
    public void close() {
        if (isOnTop()) {
            internals.executeDiagnosticCommand("Compiler.directives_remove");
        }
    }

    private boolean isOnTop() {
        return internals
                .executeDiagnosticCommand("Compiler.directives_print")
                .lines()
                .filter(line -> line.contains("matching:"))
                .findFirst()
                .filter(line -> line.contains(PACKAGE))
                .isPresent();
    }
}
