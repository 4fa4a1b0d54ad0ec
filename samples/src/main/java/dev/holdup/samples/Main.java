package dev.holdup.samples;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs one sample and prints its throughput. Each variant needs its own JVM, or they pollute the JIT profile. */
public final class Main {
    private static final String USAGE = "Usage: NAME VARIANT THREADS WARMUP_MILLIS DURATION_MILLIS [KEY=VALUE...]";

    private Main() {}

    /** Exits with status 1 on a violated invariant or a hang, and with 2 on invalid arguments. */
    public static void main(String[] args) throws InterruptedException {
        RunConfiguration config;
        try {
            config = parseArguments(List.of(args));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
            return;
        }
        WorkloadRunner runner =
                new WorkloadRunner(config.sample().workloadFactory().apply(config), config.threadCount());
        System.out.println("ops/s " + Math.round(runner.measureThroughput(config.warmup(), config.duration())));
    }

    static RunConfiguration parseArguments(List<String> args) {
        if (args.size() < 5) {
            throw new IllegalArgumentException(USAGE);
        }
        Map<String, String> settings = new LinkedHashMap<>();
        for (String setting : args.subList(5, args.size())) {
            String[] parts = setting.split("=", 2);
            if (parts.length != 2) {
                throw new IllegalArgumentException(USAGE);
            }
            settings.put(parts[0], parts[1]);
        }
        return Catalog.configureRun(
                args.get(0),
                args.get(1),
                Integer.parseInt(args.get(2)),
                Duration.ofMillis(Long.parseLong(args.get(3))),
                Duration.ofMillis(Long.parseLong(args.get(4))),
                settings);
    }
}
