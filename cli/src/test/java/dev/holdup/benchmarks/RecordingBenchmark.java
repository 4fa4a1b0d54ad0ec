package dev.holdup.benchmarks;

import static dev.holdup.benchmarks.Interleaved.number;
import static dev.holdup.benchmarks.Interleaved.print;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.cli.Holdup;
import dev.holdup.cli.Prerequisites;
import dev.holdup.programs.BankService;
import dev.holdup.programs.CatalogService;
import dev.holdup.programs.ContentionPatterns;
import dev.holdup.programs.ResourceUse;
import dev.holdup.programs.SaturatedLock;
import dev.holdup.programs.TokenService;
import dev.holdup.programs.UncontendedOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What recording costs a program. It runs only for {@code make bench}. */
class RecordingBenchmark {
    private static final String QUIET_JFR = "-Xlog:jfr+startup=off";
    private static final int WARMUP_SECONDS = 20;

    static Stream<Arguments> listServices() {
        return Stream.of(
                Arguments.of("BankService", Command.program(BankService.class, 0, 8, 4)),
                Arguments.of("CatalogService", Command.program(CatalogService.class, 0, 8)),
                Arguments.of("TokenService", Command.program(TokenService.class, 0, 8)));
    }

    /** Each round starts two new JVMs, since no two compile alike. */
    private static String compareThroughput(Command subject, Command peer, int warmupSeconds) {
        return Interleaved.ratios(3, () -> AlternatingThroughput.measureRatio(subject, peer, warmupSeconds))
                .format("%.3f", " of the throughput");
    }

    @ParameterizedTest
    @MethodSource("listServices")
    void service(String name, List<Object> program) {
        Command recorded = Command.recorded("service.jfr", program);
        Command unrecorded = Command.of(Command.JAVA, program);
        Command profiled = Command.of(Command.JAVA, Inputs.asyncProfiler("event=cpu,lock,file=peer.jfr"), program);
        print(name, "unrecorded", compareThroughput(recorded, unrecorded, WARMUP_SECONDS), "0.98");
        print(name, "async-profiler cpu,lock", compareThroughput(recorded, profiled, WARMUP_SECONDS), "1");
    }

    @Test
    void control() {
        Command unrecorded = Command.of(Command.JAVA, Command.program(BankService.class, 0, 8, 4));
        print("BankService, unrecorded", "itself", compareThroughput(unrecorded, unrecorded, WARMUP_SECONDS), "1");
    }

    @Test
    void uncontendedOperations() {
        List<Object> program = Command.program(UncontendedOperations.class);
        List<String> unrecorded =
                Command.of(Command.JAVA, program).output().lines().toList();
        List<String> recorded =
                Command.recorded("uncontended.jfr", program).output().lines().toList();
        for (int i = 0; i < recorded.size(); i++) {
            String[] before = unrecorded.get(i).split("\t", -1);
            String[] after = recorded.get(i).split("\t", -1);
            double nanos = Double.parseDouble(before[1]);
            double extraNanos = Double.parseDouble(after[1]) - nanos;
            long extraBytes = Long.parseLong(after[2]) - Long.parseLong(before[2]);
            String figure = number("%+.1f ns on %.1f ns, %+d bytes", extraNanos, nanos, extraBytes);
            print("an uncontended " + before[0] + ", beside contended locks", "unrecorded", figure, "+1 ns");
        }
    }

    @ParameterizedTest
    @CsvSource({"wal-insert, release", "spin-delay, default"})
    void probeApiSample(String sample, String variant) {
        String classPath = Prerequisites.classPathWith("holdup-samples");
        List<Object> program = List.of("-cp", classPath, "dev.holdup.samples.Main", sample, variant, 2, 3000, 3000);
        Interleaved rates = Interleaved.run(
                5,
                () -> readLastNumber(Command.recorded("sample.jfr", program)),
                () -> readLastNumber(Command.of(Command.JAVA, program)));
        print("the sample " + sample, "unrecorded", rates.ratio(0, 1).format("%.2f", " of the throughput"), "0.85");
    }

    @Test
    void parkedVirtualThreads() {
        List<Object> program = Command.program(ResourceUse.class, "parkedVirtualThreads", 100_000);
        Interleaved bytes = Interleaved.run(
                3,
                () -> readLastNumber(Command.recorded("parked.jfr", program)),
                () -> readLastNumber(Command.of(Command.JAVA, program)));
        print("100,000 parked virtual threads", "unrecorded", bytes.ratio(0, 1).format("%.2f", " of the heap"), "1.2");
    }

    private static double readLastNumber(Command command) {
        String output = command.output().strip();
        return Double.parseDouble(output.substring(output.lastIndexOf(' ') + 1));
    }

    @Test
    void saturatedLock() {
        List<Object> program = Command.program(SaturatedLock.class, 0, 8);
        String share =
                compareThroughput(Command.recorded("saturated.jfr", program), Command.of(Command.JAVA, program), 3);
        JsonNode sites = Holdup.in(Command.DIRECTORY)
                .run("report", "saturated.jfr", "--format", "json")
                .json()
                .at("/locks/0/sites");

        assertThat(sites.findValuesAsString("method").stream().map(method -> method.replaceAll(".*\\.", "")))
                .startsWith("runFrequentSite", "runOccasionalSite", "runRareSite");
        print("a program lock, held for 100 ns", "unrecorded", share + ", sites in their true order", "0.90");
    }

    @Test
    void probeApiWithoutRecording() {
        Command probed = Command.of(Command.JAVA, buildJmhArguments("probed"));
        Command plain = Command.of(Command.JAVA, buildJmhArguments("lock"));
        Interleaved nanos = Interleaved.run(3, () -> readScore(probed), () -> readScore(plain));
        String figure = nanos.difference(0, 1).format("%+.1f", " ns") + number(" on %.1f ns", nanos.mean(1));
        print("a probed acquire and release, with recording off", "no probe", figure, "+1 ns");
    }

    /** Each run is a fresh JVM already, so JMH does not fork. */
    private static List<Object> buildJmhArguments(String operation) {
        String options = "-f 0 -wi 3 -w 300ms -i 5 -r 300ms -bm avgt -tu ns";
        String classPath = Prerequisites.classPathWith("jmh-core", "jopt-simple", "commons-math3");
        return List.of(
                "-cp", classPath, "org.openjdk.jmh.Main", "FastPaths." + operation + '$', List.of(options.split(" ")));
    }

    private static double readScore(Command jmh) {
        return Double.parseDouble(jmh.output().replaceAll("(?s).*avgt +\\d+ +([\\d.]+).*", "$1"));
    }

    @Test
    void startAndExit() {
        List<Object> program = Command.program(ContentionPatterns.class);
        Command plain = Command.of(Command.JAVA, QUIET_JFR, "-XX:StartFlightRecording:filename=peer.jfr", program);
        Interleaved times = Interleaved.run(8, Command.recorded("start.jfr", program)::seconds, plain::seconds);

        String figure = times.difference(0, 1).format("%+.2f", " s") + number(" on %.2f s", times.mean(1));
        print("start and exit, with the summary", "plain JFR", figure, "+0.5 s");
    }

    @Test
    void size() throws IOException {
        double first = measureMegabytes(60);
        print("the first minute of BankService with 32 threads", "", number("%.1f MB", first), "10 MB");
        print("its second minute", "", number("%.1f MB", measureMegabytes(120) - first), "10 MB");
    }

    private static double measureMegabytes(int seconds) throws IOException {
        Command.recorded("minute.jfr", Command.program(BankService.class, seconds, 32, 4))
                .output();
        return Files.size(Command.DIRECTORY.resolve("minute.jfr")) / 1e6;
    }
}
