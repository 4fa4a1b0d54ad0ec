package dev.holdup.cli.release;

import dev.holdup.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes a release's man pages and shell completion from the commands themselves, so that they match the help. */
public final class ManualWriter {
    private final StringBuilder roff = new StringBuilder();

    private ManualWriter() {}

    /** The argument is the release's {@code share} directory. */
    public static void main(String[] args) throws IOException {
        CommandLine root = Main.createCommandLine();
        Path completions = Files.createDirectories(Path.of(args[0], "bash-completion", "completions"));
        Files.writeString(completions.resolve("holdup"), AutoComplete.bash("holdup", root));
        Path pages = Files.createDirectories(Path.of(args[0], "man", "man1"));
        Files.writeString(pages.resolve("holdup.1"), new ManualWriter().formatPage(root.getCommandSpec()));
        for (CommandLine command : root.getSubcommands().values()) {
            CommandSpec spec = command.getCommandSpec();
            Files.writeString(pages.resolve(spec.qualifiedName("-") + ".1"), new ManualWriter().formatPage(spec));
        }
    }

    private String formatPage(CommandSpec command) {
        String name = command.qualifiedName("-");
        appendRequest("TH " + name.toUpperCase(Locale.ROOT) + " 1 \"\" \"holdup " + Main.getVersion() + "\"");
        appendRequest("SH NAME");
        appendText(name + " - " + getSummary(command));
        appendRequest("SH SYNOPSIS");
        appendVerbatim(command.commandLine().getHelp().synopsis(0));
        appendRequest("SH DESCRIPTION");
        appendText(expandFormat(command.usageMessage().description()));
        appendRequest("SH OPTIONS");
        command.positionalParameters().forEach(parameter -> appendArgument(parameter.paramLabel(), parameter));
        for (OptionSpec option : command.options()) {
            boolean flag = option.arity().max() == 0;
            appendArgument(String.join(", ", option.names()) + (flag ? "" : " " + option.paramLabel()), option);
        }
        if (!command.subcommands().isEmpty()) {
            appendRequest("SH COMMANDS");
            for (CommandLine subcommand : command.subcommands().values()) {
                CommandSpec spec = subcommand.getCommandSpec();
                appendItem(spec.qualifiedName("-") + "(1)", getSummary(spec));
            }
        }
        appendRequest("SH EXAMPLES");
        appendVerbatim(expandFormat(command.usageMessage().footer()));
        appendRequest("SH ENVIRONMENT");
        appendItem("HOLDUP_JAVA_OPTS", "Options for Holdup's own JVM, such as -Xmx8g.");
        appendItem("NO_COLOR", "Turns colour off.");
        return roff.toString();
    }

    private static String getSummary(CommandSpec command) {
        return expandFormat(command.usageMessage().description())
                .lines()
                .findFirst()
                .orElse("");
    }

    /** Picocli's texts are format strings. */
    private static String expandFormat(String[] lines) {
        return String.join("\n", lines).replace("%n", "\n").replace("%%", "%");
    }

    private void appendArgument(String label, ArgSpec argument) {
        if (!argument.hidden()) {
            appendItem(label, expandFormat(argument.description()));
        }
    }

    private void appendItem(String label, String description) {
        appendRequest("TP");
        roff.append("\\fB").append(escapeRoff(label)).append("\\fR\n");
        appendText(description);
    }

    private void appendVerbatim(String lines) {
        appendRequest("nf");
        appendText(lines);
        appendRequest("fi");
    }

    private void appendText(String lines) {
        // A line that starts with a period would be taken for a request.
        lines.lines()
                .forEach(line -> roff.append(line.startsWith(".") ? "\\&" : "")
                        .append(escapeRoff(line))
                        .append('\n'));
    }

    private static String escapeRoff(String line) {
        return line.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
    }

    private void appendRequest(String request) {
        roff.append('.').append(request).append('\n');
    }
}
