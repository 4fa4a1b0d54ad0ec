package dev.holdup.benchmarks;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process to be measured, whole, from outside. */
final class Command {
    static final Path DIRECTORY = Holdup.ROOT.resolve("target/bench");
    static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+)");

    private final Holdup runner = Holdup.in(DIRECTORY);
    private final Object[] words;
    private double peakMegabytes;

    private Command(Object... words) {
        this.words = words;
    }

    static Command of(Object... words) {
        DIRECTORY.toFile().mkdirs();
        return new Command(words);
    }

    static Command holdup(Object... words) {
        return of(Holdup.LAUNCHER, List.of(words));
    }

    /** The words that follow {@code java} to run a test program. */
    static List<Object> program(Class<?> main, Object... arguments) {
        return List.of("-cp", Prerequisites.serviceClassPath(), main.getName(), List.of(arguments));
    }

    static Command recorded(String file, Object... javaArguments) {
        return holdup("record", "--force", "-o", file, "--", JAVA, List.of(javaArguments));
    }

    Command env(String name, String value) {
        runner.env(name, value);
        return this;
    }

    String output() {
        return runner.runProgram(words).succeeded().out();
    }

    /** Starts it with pipes for its input and output. */
    Process converse() throws IOException {
        return new ProcessBuilder(Holdup.words(List.of(words)).toList())
                .directory(DIRECTORY.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    double seconds() {
        long start = System.nanoTime();
        Holdup.Running running = runner.startProgram(words);
        Path status = Path.of("/proc", Long.toString(running.process().pid()), "status");
        try {
            while (!running.process().waitFor(20, TimeUnit.MILLISECONDS)) {
                notePeak(status);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        running.await().succeeded();
        return seconds;
    }

    private void notePeak(Path status) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(status));
            peakMegabytes = Math.max(peakMegabytes, peak.find() ? Long.parseLong(peak.group(1)) / 1024.0 : 0);
        } catch (IOException ended) {
            return;
        }
    }

    /** The most resident memory of any run of {@link #seconds}. */
    double peakMegabytes() {
        return peakMegabytes;
    }
}
