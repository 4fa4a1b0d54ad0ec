package dev.holdup.analyzer.reader.jfr;

import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.jfr.ChunkWriter.EventBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds a synthetic recording of one JVM. Each event goes into the chunk in which it ends. Times are in milliseconds. */
public final class TestRecordingBuilder {
    public static final String SYNC_CLASS = "java.util.concurrent.locks.ReentrantLock$NonfairSync";
    public static final String AQS_FRAME = "java.util.concurrent.locks.AbstractQueuedSynchronizer.acquire";
    public static final String LOCK_FRAMES =
            AQS_FRAME + " " + AQS_FRAME + " java.util.concurrent.locks.ReentrantLock.lock ";
    public static final String PARK_FRAMES =
            "jdk.internal.misc.Unsafe.park java.util.concurrent.locks.LockSupport.park ";
    public static final String UNLOCK_FRAME = "java.util.concurrent.locks.ReentrantLock.unlock ";
    public static final double SAMPLE_INTERVAL_MILLIS = 10;

    private final double chunkMillis;
    private final List<ChunkWriter> jdk = new ArrayList<>();
    private final List<ChunkWriter> sampler = new ArrayList<>();
    private boolean sampled;

    /** As the JDK alone would record it. */
    public TestRecordingBuilder(double millis, int chunks) {
        chunkMillis = millis / chunks;
        for (int i = 0; i < chunks; i++) {
            jdk.add(ChunkWriter.jdk(i * chunkMillis, (i + 1) * chunkMillis));
            sampler.add(ChunkWriter.asyncProfiler(i * chunkMillis, (i + 1) * chunkMillis));
        }
    }

    /** Ten seconds under Holdup's agent. */
    public static TestRecordingBuilder createWithAgent() {
        return new TestRecordingBuilder(10_000, 2).withAgent();
    }

    public TestRecordingBuilder withAgent() {
        for (int i = 0; i < jdk.size(); i++) {
            addAgentChunk(i * chunkMillis);
        }
        return this;
    }

    /** Marks the chunk that contains this time as recorded by the agent. */
    public void addAgentChunk(double millis) {
        addEvent("holdup.Recording", millis)
                .with("sampler", "async-profiler")
                .with("cpus", 4)
                .withMillis("cpuInterval", SAMPLE_INTERVAL_MILLIS)
                .withMillis("wallInterval", SAMPLE_INTERVAL_MILLIS);
    }

    public ChunkWriter getJdkChunk(double millis) {
        return jdk.get(Math.min(jdk.size() - 1, (int) (millis / chunkMillis)));
    }

    public ChunkWriter getSamplerChunk(double millis) {
        sampled = true;
        return sampler.get(Math.min(sampler.size() - 1, (int) (millis / chunkMillis)));
    }

    public EventBuilder addEvent(String type, double at) {
        return getJdkChunk(at).addEvent(type, at);
    }

    public EventBuilder addDurationEvent(String type, double start, double end) {
        return getJdkChunk(end).addEvent(type, start).withMillis("duration", end - start);
    }

    public void addCodeSite(String role, String method, int firstLine, int lastLine, String name) {
        addEvent("holdup.Site", 9_999)
                .with("role", role)
                .with("method", method)
                .with("firstLine", firstLine)
                .with("lastLine", lastLine)
                .with("name", name);
    }

    public EventBuilder addAgentWait(String type, String thread, String stack, double start, double end) {
        return addEvent(type, end)
                .with("eventThread", thread)
                .with("stackTrace", "dev.holdup.probe.core.Waiter.endWait java.lang.HoldupBridge.exit " + stack)
                .with("weight", 1f)
                .withMillis("waited", end - start);
    }

    /** A wait for a ReentrantLock. */
    public EventBuilder addLockWait(String thread, String callers, int identity, double start, double end) {
        return addAgentWait("holdup.Park", thread, LOCK_FRAMES + callers, start, end)
                .with("lockClass", SYNC_CLASS)
                .with("lock", identity)
                .with("parks", 1)
                .withMillis("parked", end - start);
    }

    public EventBuilder addHold(String thread, String callers, int identity, double start, double end, double blame) {
        return addEvent("holdup.Hold", end)
                .with("eventThread", thread)
                .with("stackTrace", UNLOCK_FRAME + callers)
                .with("lockClass", SYNC_CLASS)
                .with("lock", identity)
                .with("weight", 1f)
                .withMillis("seenHeld", end - start)
                .withMillis("held", end - start)
                .withMillis("blame", blame);
    }

    public EventBuilder addMonitorEnter(String thread, String stack, long address, double start, double end) {
        return addDurationEvent("jdk.JavaMonitorEnter", start, end)
                .with("eventThread", thread)
                .with("stackTrace", stack)
                .with("monitorClass", "java.lang.Object")
                .with("address", address);
    }

    /** Wall samples in the middle of each interval from start to end, in one batch. */
    public void addWallSamples(String thread, String stack, boolean sleeping, double start, double end) {
        int samples = (int) ((end - start) / SAMPLE_INTERVAL_MILLIS);
        getSamplerChunk(end)
                .addEvent("profiler.WallClockSample", start + SAMPLE_INTERVAL_MILLIS / 2)
                .with("sampledThread", thread)
                .with("stackTrace", stack)
                .with("state", sleeping ? "STATE_SLEEPING" : "STATE_RUNNABLE")
                .with("samples", samples)
                .withMillis("timeSpan", (samples - 1) * SAMPLE_INTERVAL_MILLIS);
    }

    public void addCpuSample(String thread, String stack, double at) {
        getSamplerChunk(at)
                .addEvent("jdk.ExecutionSample", at)
                .with("sampledThread", thread)
                .with("stackTrace", stack)
                .with("state", "STATE_DEFAULT");
    }

    public byte[] toBytes() {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        jdk.forEach(chunk -> file.writeBytes(chunk.toBytes()));
        sampler.stream().filter(chunk -> sampled).forEach(chunk -> file.writeBytes(chunk.toBytes()));
        return file.toByteArray();
    }

    public Profile load() {
        return load(Filter.ALL, toBytes());
    }

    /** Reads the concatenation. */
    public static Profile load(Filter filter, byte[]... parts) {
        return load(new ReadOptions(filter, List.of(), List.of()), parts);
    }

    public static Profile load(ReadOptions options, byte[]... parts) {
        try {
            Path file = Files.createTempFile("recording", ".jfr");
            try {
                ByteArrayOutputStream whole = new ByteArrayOutputStream();
                List.of(parts).forEach(whole::writeBytes);
                Files.write(file, whole.toByteArray());
                return ProfileLoader.load(List.of(file.toString()), options);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
