package dev.holdup.agent.session;

import dev.holdup.agent.spool.JvmDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Runs async-profiler for CPU and wall-clock samples, at a cost that is bounded for any thread count. */
final class StackSampler {
    /** The CPU interval, and the shortest wall interval. Longer wall intervals are powers of two times this. */
    static final Duration BASE_INTERVAL = Duration.ofMillis(10);

    static final String OTHER_PROFILER_NOTICE = "other-profiler";

    /**
     * CPU engines, best first. Only Linux has {@code ctimer}. Perf events would take a file descriptor for each thread,
     * and omit kernel time for an unprivileged user.
     */
    private static final List<String> ENGINES = List.of("ctimer", "itimer");

    /** Omits the system description, properties, native libraries, CPU load and heap summaries. */
    private static final String JFR_OPTIONS = "jfropts=0x1f";

    /** A short recording needs frequent wall samples. In a long one they would be the largest cost. */
    private static final long INITIAL_PHASE_NANOS = Duration.ofSeconds(10).toNanos();

    // Each wall sample visits every thread, for about 2 µs. The interval doubles as the thread count does.
    private static final int INITIAL_THREADS_PER_BASE_INTERVAL = 128;
    private static final int STEADY_THREADS_PER_BASE_INTERVAL = 32;
    private static final int MIN_STEADY_MULTIPLIER = 8;
    private static final int MAX_MULTIPLIER = 64;

    // Each flush repeats the stacks and the thread names in use, so a JVM with many is flushed less often.
    private static final long MIN_FLUSH_INTERVAL_NANOS = 900_000_000;
    private static final long MAX_FLUSH_INTERVAL_NANOS = 4_000_000_000L;
    private static final long FLUSH_NANOS_PER_BYTE = 25_000;
    private static final long FLUSH_INTERVAL_PER_DURATION = 500;

    /** The native profiler. */
    interface Profiler {
        /** Throws {@link IllegalStateException} if the profiler rejects the command. */
        void execute(String command) throws IOException;

        String getVersion();

        boolean isOtherCopyLoaded() throws IOException;
    }

    private final Profiler profiler;
    private final JvmDirectory jvmDirectory;
    private final LongSupplier nanoTime;
    private final IntSupplier threadCount;
    private final long createdNanos;
    private String engine = "";
    private @Nullable Path outputFile;
    private int wallMultiplier;
    private long nextFlushNanos;
    private long flushedBytes;
    private boolean hasConflict;

    /** Selects an engine by trying it. That also does the slow part of a first start, which is reading symbols. */
    StackSampler(Profiler profiler, JvmDirectory jvmDirectory, LongSupplier nanoTime, IntSupplier threadCount)
            throws IOException {
        this.profiler = profiler;
        this.jvmDirectory = jvmDirectory;
        this.nanoTime = nanoTime;
        this.threadCount = threadCount;
        createdNanos = nanoTime.getAsLong();
        Path trialFile = jvmDirectory.directory().resolve("trial.jfr");
        if (trialFile.toString().contains(",") || trialFile.toString().contains("%")) {
            throw new IOException("it cannot write to a path that contains ',' or '%'");
        }
        String error = "";
        for (String candidate : ENGINES) {
            engine = candidate;
            try {
                start(trialFile);
                stop();
                return;
            } catch (IllegalStateException e) {
                error = String.valueOf(e.getMessage());
            } finally {
                Files.deleteIfExists(trialFile);
            }
        }
        throw new IOException(error);
    }

    String getDescription() {
        return "async-profiler " + profiler.getVersion() + " on a timer";
    }

    /**
     * Directs the samples to {@code file}, flushes if that is due, and adapts the wall interval. A call that fails can be
     * repeated.
     *
     * @return false once the sampler has stopped for good, because the program loaded its own async-profiler
     */
    boolean update(Path file) throws IOException {
        if (!file.equals(outputFile)) {
            boolean isRestart = outputFile != null;
            stop();
            if (hasConflict || (isRestart && detectConflict())) {
                return false;
            }
            start(file);
        } else if (nanoTime.getAsLong() - nextFlushNanos >= 0) {
            flush();
            int multiplier = computeWallMultiplier();
            // The interval shortens only by a factor of four, so that it does not oscillate.
            if ((multiplier > wallMultiplier || multiplier * 2 < wallMultiplier) && !detectConflict()) {
                stop();
                start(file);
            }
        }
        return true;
    }

    /** Finishes the current chunk. An unfinished one is unreadable if the JVM is killed. */
    void flush() throws IOException {
        if (outputFile == null) {
            return;
        }
        long startNanos = nanoTime.getAsLong();
        profiler.execute("dump,jfr");
        long size = outputFile.toFile().length();
        long intervalNanos = Math.max(
                (size - flushedBytes) * FLUSH_NANOS_PER_BYTE,
                (nanoTime.getAsLong() - startNanos) * FLUSH_INTERVAL_PER_DURATION);
        nextFlushNanos =
                startNanos + Math.max(MIN_FLUSH_INTERVAL_NANOS, Math.min(MAX_FLUSH_INTERVAL_NANOS, intervalNanos));
        flushedBytes = size;
    }

    /**
     * Writes a notice if another copy of async-profiler is loaded. Both copies patch the JVM's thread start: the last one
     * to start receives the new threads, and a stop of either removes the patch.
     */
    boolean detectConflict() throws IOException {
        if (!hasConflict && profiler.isOtherCopyLoaded()) {
            hasConflict = true;
            jvmDirectory.writeNotice(
                    OTHER_PROFILER_NOTICE,
                    "JVM " + jvmDirectory.getPid() + " loaded its own async-profiler during the recording. Threads that"
                            + " started afterwards can lack CPU samples, in this recording and in that profiler's"
                            + " output until it is restarted. Load it with -agentpath to avoid this.");
        }
        return hasConflict;
    }

    void stop() throws IOException {
        if (outputFile != null) {
            outputFile = null;
            profiler.execute("stop,jfr");
        }
    }

    /** The command {@code start} truncates the file and discards the known stacks. {@code resume} appends. */
    private void start(Path file) throws IOException {
        long intervalNanos = BASE_INTERVAL.toNanos();
        wallMultiplier = computeWallMultiplier();
        flushedBytes = file.toFile().length();
        nextFlushNanos = nanoTime.getAsLong() + MIN_FLUSH_INTERVAL_NANOS / 2;
        profiler.execute((flushedBytes > 0 ? "resume" : "start") + ",jfr,event=" + engine + ",interval=" + intervalNanos
                + ",wall=" + intervalNanos * wallMultiplier + "," + JFR_OPTIONS + ",file=" + file);
        outputFile = file;
    }

    private int computeWallMultiplier() {
        boolean isInitial = nanoTime.getAsLong() - createdNanos < INITIAL_PHASE_NANOS;
        int threadsPerInterval = isInitial ? INITIAL_THREADS_PER_BASE_INTERVAL : STEADY_THREADS_PER_BASE_INTERVAL;
        int multiplier = 2 * Integer.highestOneBit((threadCount.getAsInt() - 1) / threadsPerInterval);
        return Math.min(MAX_MULTIPLIER, Math.max(isInitial ? 1 : MIN_STEADY_MULTIPLIER, multiplier));
    }
}
