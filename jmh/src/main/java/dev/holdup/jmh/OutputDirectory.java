package dev.holdup.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Lays recordings out as {@code BENCHMARK/MODE_PARAM-VALUE/fork-01.jfr}, so that a directory holds the runs of one variant. */
final class OutputDirectory {
    private static final String DEFAULT_NAME = "holdup-jmh";

    /** Chosen once in a JMH run, so that its benchmarks share a directory and no earlier run is mixed in. */
    private static @Nullable Path defaultRoot;

    private final @Nullable Path root;

    OutputDirectory(@Nullable Path root) {
        this.root = root;
    }

    private static synchronized Path getDefaultRoot() {
        for (int number = 1; defaultRoot == null; number++) {
            Path candidate = Path.of(DEFAULT_NAME + (number == 1 ? "" : "-" + number));
            defaultRoot = Files.exists(candidate) ? null : candidate;
        }
        return defaultRoot;
    }

    Path prepareRecordingPath(BenchmarkParams benchmark, int forkNumber) throws IOException {
        StringJoiner variant = new StringJoiner("_").add(benchmark.getMode().shortLabel());
        for (String key : benchmark.getParamsKeys()) {
            variant.add(URLEncoder.encode(key + "-" + benchmark.getParam(key), UTF_8));
        }
        Path directory = (root == null ? getDefaultRoot() : root)
                .resolve(benchmark.getBenchmark())
                .resolve(variant.toString());
        Path recording = directory.resolve(String.format(Locale.ROOT, "fork-%02d.jfr", forkNumber));
        if (Files.exists(recording)) {
            throw new IOException(
                    recording + " is from an earlier run. Delete " + directory + ", or choose another dir=.");
        }
        Files.createDirectories(directory);
        System.out.println("# Holdup recording: " + recording);
        return recording;
    }
}
