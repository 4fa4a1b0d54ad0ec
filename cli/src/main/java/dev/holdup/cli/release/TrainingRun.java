package dev.holdup.cli.release;

import dev.holdup.cli.Main;

/** Runs several commands in one JVM, because an AOT cache is created from a single run. */
final class TrainingRun {
    private TrainingRun() {}

    /** Each argument is a command line whose words are separated by spaces. */
    static void main(String[] commandLines) {
        for (String commandLine : commandLines) {
            int exitCode = Main.run(commandLine.split(" ", -1));
            if (exitCode != 0) {
                throw new IllegalStateException("'holdup " + commandLine + "' exited with status " + exitCode);
            }
        }
    }
}
