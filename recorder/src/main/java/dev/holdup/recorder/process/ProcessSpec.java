package dev.holdup.recorder.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A program to run, with its arguments and environment.
 *
 * @param redirection null if the program shares Holdup's standard streams
 */
public record ProcessSpec(
        List<String> arguments,
        Map<String, String> environment,
        @Nullable Redirection redirection) {
    /** Files that replace standard output and standard error; they may be the same. Standard input is empty. */
    public record Redirection(Path output, Path error) {}

    /** A command in the environment of Holdup's caller. */
    public static ProcessSpec of(List<String> arguments) {
        return new ProcessSpec(arguments, Invocation.getCurrent().environment(), null);
    }

    public static ProcessSpec ofShellScript(String script) {
        return of(List.of("sh", "-c", script));
    }

    public ProcessSpec redirectTo(Path output, Path error) {
        return new ProcessSpec(arguments, environment, new Redirection(output, error));
    }
}
