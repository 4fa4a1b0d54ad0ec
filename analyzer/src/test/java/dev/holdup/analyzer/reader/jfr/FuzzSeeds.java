package dev.holdup.analyzer.reader.jfr;

import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.LOCK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.PARK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.SYNC_CLASS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Recordings of a few kilobytes for the fuzzer to start from. A real chunk has 100 KB of metadata, which makes each run
 * slow and takes nearly all of the mutations.
 */
public final class FuzzSeeds {
    private FuzzSeeds() {}

    /** Writes them into the directory that the argument names. */
    public static void main(String[] args) throws IOException {
        for (Map.Entry<String, byte[]> seed : all().entrySet()) {
            Files.write(Path.of(args[0], seed.getKey() + ".jfr"), seed.getValue());
        }
    }

    public static Map<String, byte[]> all() {
        return Map.of(
                "jdk", createJdkRecording().toBytes(),
                "async-profiler", createAsyncProfilerChunk().toBytes(),
                "locks", createLockRecording().toBytes(),
                "monitors", createMonitorRecording().toBytes(),
                "probes", createProbeRecording().toBytes());
    }

    private static TestRecordingBuilder createJdkRecording() {
        TestRecordingBuilder recording = new TestRecordingBuilder(100, 1);
        recording.getJdkChunk(0).addSetting("jdk.ThreadPark", "threshold", "20 ms");
        recording.getJdkChunk(0).addSetting("jdk.ExecutionSample", "period", "20 ms");
        recording.addEvent("jdk.ThreadStart", 1).with("thread", "a");
        recording.addMonitorEnter("a", "A.get:1", 1, 2, 40).with("previousOwner", "b");
        recording.addEvent("jdk.ExecutionSample", 20).with("sampledThread", "b").with("stackTrace", "A.get:2");
        recording
                .addDurationEvent("jdk.ThreadPark", 40, 70)
                .with("eventThread", "a")
                .with("stackTrace", PARK_FRAMES + LOCK_FRAMES + "A.put:3")
                .with("parkedClass", SYNC_CLASS)
                .with("address", 2L);
        recording
                .addDurationEvent("jdk.JavaMonitorWait", 70, 80)
                .with("eventThread", "a")
                .with("stackTrace", "A.take:4");
        recording.addDurationEvent("jdk.VirtualThreadPinned", 80, 90).with("stackTrace", "A.get:2");
        recording.addEvent("jdk.DataLoss", 90).with("amount", 64L);
        recording.addEvent("jdk.ThreadEnd", 99).with("thread", "a");
        return recording;
    }

    private static ChunkWriter createAsyncProfilerChunk() {
        ChunkWriter chunk = ChunkWriter.asyncProfiler(0, 100);
        chunk.addSetting("jdk.ActiveRecording", "version", "4.6");
        chunk.addSetting("jdk.JavaMonitorEnter", "lock", "1000000");
        chunk.addSetting("jdk.ExecutionSample", "interval", "10000000");
        for (String type : new String[] {"jdk.JavaMonitorEnter", "profiler.NativeLock"}) {
            chunk.addEvent(type, 10)
                    .withMillis("duration", 0.5)
                    .with("eventThread", "a")
                    .with("stackTrace", "A.get:1");
        }
        chunk.addEvent("jdk.ExecutionSample", 20)
                .with("sampledThread", "a")
                .with("stackTrace", "pthread_mutex_lock A.get:1")
                .with("state", "STATE_DEFAULT");
        return chunk;
    }

    private static TestRecordingBuilder createLockRecording() {
        TestRecordingBuilder recording = new TestRecordingBuilder(100, 2).withAgent();
        recording.addCodeSite("call", "A.get", 1, 1, "A.lock");
        recording.addLockWait("a", "A.get:1", 7, 10, 70);
        recording.addHold("b", "A.put:2", 7, 10, 60, 50).with("shared", true).withMillis("debtBefore", 1);
        recording
                .addEvent("holdup.UnseenHold", 70)
                .with("lockClass", SYNC_CLASS)
                .with("lock", 7)
                .withMillis("blame", 5);
        recording.addDurationEvent("jdk.GCPhasePause", 20, 30);
        recording.addWallSamples("a", "A.get:1", true, 10, 70);
        recording.addWallSamples("b", "A.put:2", false, 10, 60);
        return recording;
    }

    private static TestRecordingBuilder createMonitorRecording() {
        TestRecordingBuilder recording = new TestRecordingBuilder(2_000, 1).withAgent();
        recording.addCodeSite("monitor", "A.get", 1, 5, "A.lock");
        recording
                .addDurationEvent("holdup.MonitorSampling", 0, 100)
                .withMillis("threshold", 1)
                .with("weight", 8f);
        recording.addMonitorEnter("a", "A.get:1", 1, 10, 60).with("previousOwner", "b");
        recording.addEvent("holdup.Blocked", 20).with("waiter", "a").with("lock", 1);
        recording.addWallSamples("b", "ObjectMonitor::TrySpin ObjectMonitor::enter A.get:1", false, 60, 90);
        for (int lock = 1; lock <= 2; lock++) {
            recording
                    .addEvent("holdup.OpenWait", 1_900)
                    .with("monitor", true)
                    .with("monitorClass", "java.lang.Object")
                    .with("lock", lock)
                    .with("waiter", "t" + lock)
                    .with("waiterStack", "A.get:1\nA.run:9")
                    .with("holder", "t" + (3 - lock))
                    .with("holderStack", "A.get:3")
                    .withMillis("waited", 1_000);
        }
        return recording;
    }

    private static TestRecordingBuilder createProbeRecording() {
        TestRecordingBuilder recording = new TestRecordingBuilder(100, 1).withAgent();
        recording.addDurationEvent("holdup.Operations", 5, 95).with("count", 400L);
        recording.addEvent("holdup.Notice", 5).with("code", "probes").with("message", "None.");
        recording
                .addEvent("holdup.Lock", 90)
                .with("nameKey", 5)
                .with("name", "A.lock")
                .with("kind", "spin")
                .with("lockClass", "l.Spin")
                .with("exclusiveAcquires", 9L);
        recording
                .addAgentWait("holdup.Spin", "a", "l.Spin.slow:1 A.get:1", 10, 30)
                .with("nameKey", 5)
                .with("lockClass", "l.Spin")
                .with("spins", 3L);
        recording.addCodeSite("retry", "A.add", 1, 3, "A.count");
        recording
                .addAgentWait("holdup.CasRetry", "a", "A.add:2", 40, 41)
                .with("source", (byte) 2)
                .with("casFailures", 2L);
        recording.addAgentWait("holdup.OtherWait", "a", PARK_FRAMES + "A.take:4", 50, 60);
        recording.addCpuSample("a", "l.Spin.slow:1 A.get:1", 20);
        return recording;
    }
}
