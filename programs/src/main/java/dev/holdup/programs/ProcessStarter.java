package dev.holdup.programs;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Runs a command with a changed environment. Arguments: {@code clear} or a {@code NAME=VALUE} to set, then the command. */
public final class ProcessStarter {
    private ProcessStarter() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(List.of(args).subList(1, args.length)).inheritIO();
        if (args[0].equals("clear")) {
            builder.environment().clear();
        } else {
            String[] nameAndValue = args[0].split("=", 2);
            builder.environment().put(nameAndValue[0], nameAndValue[1]);
        }
        String before = builder.command() + " " + Map.copyOf(builder.environment());
        int exitCode = builder.start().waitFor();
        if (!before.equals(builder.command() + " " + Map.copyOf(builder.environment()))) {
            throw new AssertionError("start() changed the ProcessBuilder");
        }
        System.exit(exitCode);
    }
}
