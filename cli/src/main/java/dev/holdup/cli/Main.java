package dev.holdup.cli;

import static java.util.stream.Collectors.joining;

import dev.holdup.analyzer.model.InputException;
import dev.holdup.cli.command.BenchCommand;
import dev.holdup.cli.command.CompareCommand;
import dev.holdup.cli.command.Converters;
import dev.holdup.cli.command.FlameCommand;
import dev.holdup.cli.command.RecordCommand;
import dev.holdup.cli.command.ReportCommand;
import dev.holdup.cli.command.SamplesCommand;
import dev.holdup.cli.command.Terminal;
import dev.holdup.recorder.process.Invocation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command. Every failure ends in one line on standard error, and status 2. */
@Command(
        name = "holdup",
        description = "Shows which lock threads wait for, who holds it while they wait, and whether a patch helped.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {
            "  holdup record -o app.jfr -- java -jar app.jar",
            "  holdup report app.jfr",
            "  holdup flame app.jfr -o app.html",
            "  holdup compare --base before/ --patched after/",
            "",
            "holdup COMMAND --help lists the options of a command."
        })
public final class Main implements Callable<Integer> {
    private static final int FAILED = 2;
    private static final int HELP_COLUMNS = 100;
    private static final int MIN_HELP_COLUMNS = 55;

    /** In the order of the help. */
    private static final List<String> COMMANDS = List.of("record", "report", "flame", "compare", "bench", "samples");

    @Spec
    private CommandSpec spec;

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        // Picocli would load these classes only to convert values that no option has.
        System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
        System.setProperty("picocli.disable.closures", "true");
        int status;
        try {
            // The JVM has replaced the bytes that its locale cannot decode.
            status = run(Invocation.findCurrent()
                    .map(invocation -> invocation.arguments().toArray(String[]::new))
                    .orElse(args));
        } catch (RuntimeException | Error e) {
            status = reportFailure(e);
        }
        System.exit(status);
    }

    public static int run(String[] args) {
        boolean namesCommand = args.length > 0 && COMMANDS.contains(args[0]);
        return createCommandLine(namesCommand ? List.of(args[0]) : COMMANDS).execute(args);
    }

    /** With every command, for the man pages and shell completion. */
    public static CommandLine createCommandLine() {
        return createCommandLine(COMMANDS);
    }

    public static String getVersion() {
        return Main.class.getPackage().getImplementationVersion();
    }

    /** Building a command takes milliseconds of reflection, so only the one that runs is built. */
    private static CommandLine createCommandLine(List<String> commands) {
        CommandLine root = new CommandLine(new Main());
        addHelp(root.getCommandSpec())
                .addOption(OptionSpec.builder("-V", "--version")
                        .versionHelp(true)
                        .description("Show the version.")
                        .build())
                .version("holdup " + getVersion());
        for (String name : commands) {
            CommandLine command = new CommandLine(createCommand(name));
            addHelp(command.getCommandSpec());
            root.addSubcommand(name, command);
        }
        Converters.register(root);
        int columns = Math.min(HELP_COLUMNS, Terminal.outScreen().columns());
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(Math.max(MIN_HELP_COLUMNS, columns))
                .setUsageHelpLongOptionsMaxWidth(columns < HELP_COLUMNS ? 20 : 26)
                .setColorScheme(
                        CommandLine.Help.defaultColorScheme(Terminal.outScreen().color() ? Ansi.ON : Ansi.OFF))
                .setOut(new PrintWriter(Terminal.out(), true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(Terminal.err(), true, StandardCharsets.UTF_8))
                .setParameterExceptionHandler((e, args) -> reportFailure(e))
                .setExecutionExceptionHandler((e, command, parsed) -> reportFailure(e));
    }

    private static Object createCommand(String command) {
        return switch (command) {
            case "record" -> new RecordCommand();
            case "report" -> new ReportCommand();
            case "flame" -> new FlameCommand();
            case "compare" -> new CompareCommand();
            case "bench" -> new BenchCommand();
            case "samples" -> new SamplesCommand();
            default -> throw new IllegalArgumentException(command);
        };
    }

    private static CommandSpec addHelp(CommandSpec command) {
        if (!command.optionsMap().containsKey("--help")) {
            command.addOption(OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Show this help.")
                    .build());
        }
        command.usageMessage().sortOptions(false).abbreviateSynopsis(true);
        return command;
    }

    @Override
    public Integer call() {
        spec.commandLine().usage(spec.commandLine().getErr());
        return FAILED;
    }

    private static int reportFailure(Throwable failure) {
        Terminal.say("holdup: " + describeFailure(failure));
        if (Boolean.getBoolean("holdup.debug")) {
            failure.printStackTrace(Terminal.err());
        }
        return FAILED;
    }

    private static String describeFailure(Throwable failure) {
        // Worker threads and picocli wrap what was thrown.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InputException) {
                return String.valueOf(cause.getMessage());
            } else if (cause instanceof ParameterException usage) {
                return describeUsageError(usage);
            } else if (cause instanceof OutOfMemoryError) {
                return "Out of memory, with a heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MB. Allow more, as in HOLDUP_JAVA_OPTS=-Xmx8g, or read less with --from and --to.";
            } else if (cause instanceof InvalidPathException path) {
                return "Cannot use the path " + path.getInput() + ": " + path.getReason()
                        + ". Run Holdup in a locale whose charset is that of the name.";
            } else if (cause instanceof IOException io) {
                return String.valueOf(InputException.of("continue", io).getMessage());
            }
        }
        return "Internal error: " + failure + ". HOLDUP_JAVA_OPTS=-Dholdup.debug=true shows where, for a bug report.";
    }

    private static String describeUsageError(ParameterException e) {
        String message = String.valueOf(e.getMessage());
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            if (e.getCommandLine().getParent() == null && !unmatched.isUnknownOption()) {
                return "There is no command '" + unmatched.getUnmatched().get(0) + "'. Use one of "
                        + String.join(", ", COMMANDS) + ".";
            } else if (!unmatched.getSuggestions().isEmpty()) {
                return message + ". Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
            }
        }
        if (e.getArgSpec() instanceof OptionSpec option && option.type().isEnum() && e.getValue() != null) {
            String choices = Arrays.stream(option.type().getEnumConstants())
                    .map(String::valueOf)
                    .collect(joining(", "));
            return "There is no " + option.longestName() + " '" + e.getValue() + "'. Use one of "
                    + choices.toLowerCase(Locale.ROOT) + ".";
        }
        return message + (message.endsWith(".") ? "" : ".") + " See "
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.";
    }
}
