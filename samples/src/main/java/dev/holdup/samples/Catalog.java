package dev.holdup.samples;

import dev.holdup.samples.locks.Backoff;
import dev.holdup.samples.locks.LWLock.WakePolicy;
import dev.holdup.samples.locks.LWLockDesign;
import dev.holdup.samples.locks.SpinLock.UnlockOrdering;
import dev.holdup.samples.workloads.BufferMapping;
import dev.holdup.samples.workloads.BufferPin;
import dev.holdup.samples.workloads.ClockSweep;
import dev.holdup.samples.workloads.HotSpinLock;
import dev.holdup.samples.workloads.Sinval;
import dev.holdup.samples.workloads.Snapshot;
import dev.holdup.samples.workloads.Ssi;
import dev.holdup.samples.workloads.WalInsert;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The list of samples. An invalid name or value causes an {@link IllegalArgumentException} that lists valid ones. */
public final class Catalog {
    public static final String MAIN_CLASS = "dev.holdup.samples.Main";
    public static final int DEFAULT_THREADS = 8;
    public static final Duration DEFAULT_WARMUP = Duration.ofSeconds(1);
    public static final Duration DEFAULT_DURATION = Duration.ofSeconds(2);

    private static final int MAX_THREADS = 4096;

    private static final List<Sample> SAMPLES = List.of(
            new Sample(
                    "sinval",
                    "Readers spin on each other to poll a counter that only one thread writes.",
                    List.of("spinlock", "optimistic", "atomic"),
                    List.of(),
                    config -> new Sinval(config.getVariant(Sinval.Variant.class))),
            new Sample(
                    "wal-insert",
                    "Log writers reserve space under one spinlock; a full barrier in its unlock lengthens each hold.",
                    List.of("release", "full-barrier"),
                    List.of(
                            Setting.ofCount("insert-locks", 8, 1024, "number of writers that can copy concurrently"),
                            Setting.ofFlag("bare", false, "only lock and unlock the spinlock")),
                    config -> new WalInsert(
                            config.getVariant(UnlockOrdering.class),
                            config.getCount("insert-locks"),
                            config.getFlag("bare"))),
            new Sample(
                    "snapshot",
                    "Readers that never block each other still spin inside a shared lock, on acquire and on release.",
                    List.of("spinlock", "wait-free", "cas", "partitioned", "lockless-queue"),
                    List.of(
                            Setting.ofRate("exclusive-rate", "0.00001", "fraction of requests that lock exclusively"),
                            Setting.ofFlag("release-ok", true, "suppress wake-ups until a woken thread has run"),
                            Setting.ofFlag("wake-all-shared", true, "also wake readers queued behind a writer")),
                    config -> new Snapshot(
                            config.getVariant(LWLockDesign.class),
                            new WakePolicy(config.getFlag("release-ok"), config.getFlag("wake-all-shared")),
                            config.getRate("exclusive-rate"))),
            new Sample(
                    "buffer-mapping",
                    "A few hot keys make one partition of a table hot, however many partitions it has.",
                    List.of("unpadded", "padded", "wait-free"),
                    List.of(
                            Setting.ofCount("partitions", 16, 1024, "number of locks in the table"),
                            Setting.ofRate("miss-rate", "0.001", "fraction of lookups for a page that is not cached")),
                    config -> new BufferMapping(
                            config.getVariant(BufferMapping.Variant.class),
                            config.getCount("partitions"),
                            config.getRate("miss-rate"))),
            new Sample(
                    "buffer-pin",
                    "Every thread updates the reference counts of the same few buffers.",
                    List.of("spinlock", "cas", "fetch-add", "local-cache"),
                    List.of(),
                    config -> new BufferPin(config.getVariant(BufferPin.Variant.class))),
            new Sample(
                    "clock-sweep",
                    "Threads that look for a buffer to evict all advance one clock hand.",
                    List.of("spinlock", "fetch-add", "batched", "try-lock"),
                    List.of(
                            Setting.ofCount(
                                    "buffers",
                                    1_000_000,
                                    10_000_000,
                                    "size of the pool; with few buffers, the hand often reaches a locked one"),
                            Setting.ofCount("batch", 16, 1024, "steps that the batched variant claims at a time")),
                    config -> new ClockSweep(
                            config.getVariant(ClockSweep.Variant.class),
                            config.getCount("buffers"),
                            config.getCount("batch"))),
            new Sample(
                    "spin-delay",
                    "How a hot spinlock backs off decides what happens when threads outnumber cores.",
                    List.of("default", "gentle", "no-backoff"),
                    List.of(),
                    config -> new HotSpinLock(config.getVariant(Backoff.class))),
            new Sample(
                    "ssi",
                    "Transactions sleep on two global locks, and spin on a third that is only ever shared.",
                    List.of("spinlock", "wait-free", "partitioned"),
                    List.of(),
                    config -> new Ssi(config.getVariant(LWLockDesign.class))));

    private Catalog() {}

    public static List<Sample> listSamples() {
        return SAMPLES;
    }

    public static Sample getSample(String name) {
        return findByName(SAMPLES, Sample::name, name, "There is no sample");
    }

    /** Validates the arguments of a run, so that errors are reported before a JVM is started for it. */
    public static RunConfiguration configureRun(
            String name,
            String variant,
            int threadCount,
            Duration warmup,
            Duration duration,
            Map<String, String> settings) {
        Sample sample = getSample(name);
        findByName(sample.variants(), Function.identity(), variant, name + " has no variant");
        require(
                threadCount >= 1 && threadCount <= MAX_THREADS,
                "A sample takes 1 to " + MAX_THREADS + " threads, not " + threadCount);
        require(!warmup.isNegative(), "The warm-up cannot be negative");
        require(duration.toMillis() >= 1, "A sample must run for at least 1 ms");

        Map<String, String> allSettings = new LinkedHashMap<>();
        sample.settings().forEach(setting -> allSettings.put(setting.name(), setting.defaultValue()));
        settings.forEach((key, value) -> {
            Setting setting = findByName(sample.settings(), Setting::name, key, name + " has no setting");
            require(
                    setting.validator().test(value),
                    key + " takes " + setting.acceptedValues() + ", not '" + value + "'");
            allSettings.put(key, value);
        });
        return new RunConfiguration(
                sample, variant, threadCount, warmup, duration, Collections.unmodifiableMap(allSettings));
    }

    private static <T> T findByName(List<T> choices, Function<T, String> nameOf, String name, String message) {
        List<String> names = choices.stream().map(nameOf).toList();
        String valid = names.isEmpty() ? "It has none" : "Choose from: " + String.join(", ", names);
        require(names.contains(name), message + " '" + name + "'. " + valid);
        return choices.get(names.indexOf(name));
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message + ".");
        }
    }
}
