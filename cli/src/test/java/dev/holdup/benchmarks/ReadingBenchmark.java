package dev.holdup.benchmarks;

import static dev.holdup.benchmarks.Inputs.GB;
import static dev.holdup.benchmarks.Inputs.MB;
import static dev.holdup.benchmarks.Interleaved.number;
import static dev.holdup.benchmarks.Interleaved.print;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.EventStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How fast recordings and text are read, against peers. It runs only for {@code make bench}. */
class ReadingBenchmark {
    private static final int ROUNDS = 3;
    private static final String CONVERTER = "jfr-converter";

    /** Only reads a recording. */
    public static final class Streamed {
        public static void main(String[] args) throws IOException {
            try (EventStream stream = EventStream.openFile(Path.of(args[0]))) {
                stream.setOrdered(false);
                stream.onEvent(event -> {});
                stream.start();
            }
        }
    }

    private static Command converter(Path file, String... options) {
        Object jar = Prerequisites.library("jfr-converter");
        return Command.of(Command.JAVA, "-jar", jar, List.of(options), "-o", "collapsed", file, "peer.txt");
    }

    private static Command collapsed(Path file, String measure) {
        return Command.holdup("flame", file, "--measure", measure, "--format", "collapsed", "-o", "out.folded");
    }

    private static Command report(Path file) {
        return Command.holdup("report", file, "-o", "out.json");
    }

    private static String faster(Interleaved times, int subject, int peer) {
        return times.ratio(peer, subject).format("%.1f", " times as fast")
                + number(", %.2f s against %.2f s", times.mean(subject), times.mean(peer));
    }

    private static String longer(Interleaved times, int subject, int peer) {
        return times.ratio(subject, peer).format("%.1f", " times as long") + number(", %.2f s", times.mean(subject));
    }

    private static void race(String work, Command subject, String peerName, Command peer, int rounds, String target) {
        subject.output();
        print(work, peerName, faster(Interleaved.run(rounds, subject::seconds, peer::seconds), 0, 1), target);
    }

    private static Path usualParks() {
        return Inputs.parks(2_000_000, 5000, "12m");
    }

    @Test
    void lockEvents() {
        Path file = Inputs.repeated(usualParks(), GB);
        Command peer = converter(file, "--lock", "--total");
        Command stacks = collapsed(file, "wait");
        Command page = Command.holdup("flame", file, "-o", "out.html");
        stacks.output();
        Interleaved times =
                Interleaved.run(ROUNDS, peer::seconds, stacks::seconds, report(file)::seconds, page::seconds);

        print("1 GB of lock events to collapsed stacks", CONVERTER, faster(times, 1, 0), "4 times");
        String memory = number("%.0f MB against %.0f MB", stacks.peakMegabytes(), peer.peakMegabytes());
        print("its peak memory", CONVERTER, memory, "a quarter");
        print("the same to a report", CONVERTER, faster(times, 2, 0), "3 times");
        print("the same to the page", CONVERTER, faster(times, 3, 0), "3 times");
    }

    @Test
    void otherShapes() {
        Path cpu = Inputs.repeated(Inputs.cpuSamples(), 500 * MB);
        race("500 MB of CPU samples", collapsed(cpu, "cpu"), CONVERTER, converter(cpu, "--cpu"), ROUNDS, "2 times");
        Map<String, Path> files = new LinkedHashMap<>();
        files.put("one chunk of 12 million events", Inputs.parks(12_000_000, 5000, "1g"));
        files.put("500 MB in thousands of small chunks", Inputs.repeated(Inputs.parks(2000, 100, "12m"), 500 * MB));
        files.put("500,000 distinct stacks", Inputs.parks(1_500_000, 1_000_000, "12m"));
        files.forEach((work, file) -> race(
                work, collapsed(file, "wait"), CONVERTER, converter(file, "--lock", "--total"), ROUNDS, "2 times"));
    }

    @Test
    void ownRecordings() {
        Path file = Inputs.repeated(Inputs.own(), GB);
        Command peer = Command.of(Command.JAVA, Command.program(Streamed.class, file));
        race("1 GB of Holdup's recordings, with join and blame", report(file), "EventStream", peer, 3, "4 times");
    }

    @Test
    void smallRecording() {
        Path file = Inputs.parks(20_000, 200, "12m");
        Command peer = converter(file, "--lock", "--total");
        race("1 MB to a report", report(file), CONVERTER, peer, 15, "no slower");
        Command parsed = Command.holdup("report", file, "--top", 5, "-o", "out.json");
        race("the same with an option, which starts picocli", parsed, CONVERTER, peer, 15, "no slower");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void text(boolean perf) {
        Path file = Inputs.text(perf);
        Command peer = Command.of("wc", "-l", file);
        peer.output();
        Interleaved times = Interleaved.run(ROUNDS, report(file)::seconds, peer::seconds);
        String work = "1 GB of " + (perf ? "perf script text" : "collapsed stacks");
        print(work, "wc -l", longer(times, 0, 1), "within 10 times");
    }

    @Test
    void optionsAndPacking() {
        Path file = Inputs.repeated(Inputs.own(), 30 * MB);
        slowest("each view", file, "report $1 --by ", "site", "holder", "thread", "instance", "callers");
        slowest("each filter", file, "report $1 --", "focus .", "exclude Pool", "lock .", "thread .", "from 1s");
        slowest(
                "each format",
                file,
                "",
                "report $1 --format csv",
                "report $1 --format markdown",
                "flame $1 -o o.pb.gz");
        String pack = "gzip -1 <\"$1\" >p.gz && \"$2\" -cMf p.zip \"$1\" && \"$3\" -qf \"$1\" p.lz4";
        Command.of("sh", "-c", pack, "sh", file, Command.JAVA.resolveSibling("jar"), Prerequisites.tool("lz4"))
                .output();
        slowest("gzip, zip, lz4 and standard input", file, "report ", "p.gz", "p.zip", "p.lz4", "- <$1");
    }

    /** One row for the variant of a command line that takes longest. */
    private static void slowest(String work, Path file, String common, String... variants) {
        Interleaved times = Interleaved.run(
                ROUNDS,
                Stream.concat(Stream.of("report $1"), Stream.of(variants).map(common::concat))
                        .map(line -> Command.of("sh", "-c", "\"$0\" " + line, Holdup.LAUNCHER, file.getFileName()))
                        .<DoubleSupplier>map(command -> command::seconds)
                        .toArray(DoubleSupplier[]::new));
        int worst = IntStream.rangeClosed(1, variants.length)
                .boxed()
                .max(Comparator.comparingDouble(times::mean))
                .orElseThrow();
        String figure =
                longer(times, worst, 0) + ", for `" + (common + variants[worst - 1]).replace("$1", "FILE") + "`";
        print("the slowest of " + work + ", on 30 MB", "the plain report", figure, "");
    }

    @Test
    void manyRuns() throws IOException {
        Path run = Inputs.parks(20_000, 200, "12m");
        for (int i = 0; i < 200; i++) {
            Path directory = Files.createDirectories(Command.DIRECTORY.resolve(i < 100 ? "base" : "patched"));
            Files.copy(run, directory.resolve(i + ".jfr"), StandardCopyOption.REPLACE_EXISTING);
        }
        Command compare = Command.holdup("compare", "--base", "base", "--patched", "patched");
        Command merge = Command.holdup("report", "base", "patched");
        Interleaved times = Interleaved.run(ROUNDS, compare::seconds, merge::seconds);
        print("compare on 200 runs of 1 MB", "one report of them all", longer(times, 0, 1), "");
    }

    @Test
    void tenGigabytes() throws IOException {
        Path large = Inputs.repeated(usualParks(), 10 * GB);
        Command subject = report(large).env("HOLDUP_JAVA_OPTS", "-Xmx512m");
        Interleaved times = Interleaved.run(3, subject::seconds, report(Inputs.repeated(usualParks(), GB))::seconds);
        Files.delete(large);
        String figure = times.ratio(0, 1).format("%.1f", " times as long") + number(", %.1f s", times.mean(0));
        print("10 GB in a 512 MB heap", "Holdup on 1 GB", figure, "within 11 times");
    }
}
