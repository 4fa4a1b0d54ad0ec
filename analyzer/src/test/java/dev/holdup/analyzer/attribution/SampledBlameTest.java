package dev.holdup.analyzer.attribution;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumBlame;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.SYNC_CLASS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.reader.jfr.ChunkWriter.EventBuilder;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Blame for locks that the agent's sampler observed. */
class SampledBlameTest {
    private final TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
    private int stackCount;

    @Test
    void scalesSamplesToTheWaitTimeAndLeavesTheUnobservedPartUnknown() {
        recording.addLockWait("a", "A.get:1", 7, 0, 200);
        addOwnerSample(7, "A.put:2", 0, 100, 50, "running");
        addContention(7, 50, 100, 30);

        assertThat(sumBlameByHolderAndState())
                .isEqualTo(Map.of("A.put RUNNING", 100.0, "unknown HANDOFF", 60.0, "unknown UNKNOWN", 40.0));
    }

    @Test
    void doesNotScaleUpAFewSamples() {
        recording.addLockWait("a", "A.get:1", 7, 0, 200);
        addOwnerSample(7, "A.put:2", 0, 100, 10, "running");
        addContention(7, 1, 10, 0);

        assertThat(sumBlameByHolderAndState()).isEqualTo(Map.of("A.put RUNNING", 10.0, "unknown UNKNOWN", 190.0));
    }

    @Test
    void takesTheHoldersLineFromTheAcquisitionAndItsCalleeFromTheSample() {
        recording.addCodeSite("hold", "A.put", 20, 29, "");
        recording.addLockWait("a", "A.get:1", 7, 0, 100);
        addOwnerSample(7, "java.lang.Thread.sleep:1\nA.flush:5\nA.put:25\nA.main:3", 2, 100, 100, "sleeping");
        addContention(7, 50, 100, 0);

        assertThat(recording.load().blame()).singleElement().satisfies(row -> {
            assertThat(row.holderStack().frames()).extracting(Frame::method).containsExactly("A.put", "A.main");
            assertThat(row.holderStack().frames().getFirst().line()).isEqualTo(20);
            assertThat(getCallSiteMethod(row.sampledStack())).isEqualTo("A.flush");
            assertThat(row.state()).isEqualTo(HolderState.OFF_CPU);
        });
    }

    @Test
    void splitsASampleByGcPauseAndNamesTheLockThatTheHolderWaitsFor() {
        recording.addLockWait("a", "A.get:1", 7, 0, 100);
        recording.addLockWait("b", "A.put:2", 8, 0, 100);
        recording.addDurationEvent("jdk.GCPhasePause", 20, 50);
        addOwnerSample(7, "A.put:2", 0, 100, 100, "waiting").with("blocker", 8);
        addContention(7, 50, 100, 0);

        assertThat(sumBlame(
                        recording.load(),
                        row -> row.state() + " "
                                + (row.waitingFor() == null
                                        ? ""
                                        : row.waitingFor().name())))
                .containsEntry("GC_PAUSE ", 30.0)
                .containsEntry("WAITING ReentrantLock in A.put", 70.0);
    }

    @Test
    void aSampleInsideTheReleaseIsNotTheHoldersWork() {
        recording.addLockWait("a", "A.get:1", 7, 0, 100);
        recording.addHold("b", "A.put:2", 7, 0, 100, 100).with("state", "runnable");
        recording.addWallSamples("b", "A.hash:1 A.put:2", false, 0, 20);
        recording.addWallSamples("b", TestRecordingBuilder.UNLOCK_FRAME + "A.put:3", false, 20, 100);

        assertThat(sumBlame(recording.load(), row -> row.state() + " " + getCallSiteMethod(row.sampledStack())))
                .isEqualTo(Map.of("RUNNABLE A.hash", 100.0));
    }

    @Test
    void countsASampledMonitorWaitOnceWithItsStackFromAnotherChunk() {
        int stack = addStack("A.get:1");
        recording
                .addEvent("holdup.SampledWait", 6_100)
                .with("monitor", true)
                .with("monitorClass", "a.Cache")
                .with("lock", 7)
                .with("waiter", "virtual-1")
                .with("stack", stack)
                .with("weight", 0.5f)
                .withMillis("waited", 100);
        recording.addMonitorEnter("virtual-1", "A.get:1", 1, 6_000, 6_100);

        assertThat(sumWaitTime(recording.load())).isEqualTo(Map.of("Cache in A.get", 50.0));
    }

    @Test
    void anOpenWaitOfASampledLockIsBlamedOnlyByTheSamples() {
        recording
                .addEvent("holdup.OpenWait", 9_000)
                .with("lockClass", SYNC_CLASS)
                .with("lock", 7)
                .with("waiter", "a")
                .with("waiterStackId", addStack("A.get:1"))
                .with("holder", "b")
                .with("holderStack", "A.other:9")
                .withMillis("waited", 3_000);
        addOwnerSample(7, "A.put:2", 0, 9_000, 3_000, "terminated");
        addContention(7, 50, 3_000, 0);

        assertThat(sumWaitTime(recording.load())).isEqualTo(Map.of("ReentrantLock in A.get", 4_000.0));
        assertThat(sumBlameByHolderAndState()).isEqualTo(Map.of("A.put TERMINATED", 4_000.0));
    }

    private Map<String, Double> sumBlameByHolderAndState() {
        return sumBlame(recording.load(), row -> getCallSiteMethod(row.holderStack()) + " " + row.state());
    }

    private int addStack(String frames) {
        recording.addEvent("holdup.Stack", 1).with("id", ++stackCount).with("frames", frames);
        return stackCount;
    }

    private EventBuilder addOwnerSample(
            int identity, String frames, int holderDepth, double end, double millis, String state) {
        return recording
                .addEvent("holdup.OwnerSample", end)
                .with("lockClass", SYNC_CLASS)
                .with("lock", identity)
                .with("holder", "b")
                .with("stack", addStack(frames))
                .with("holderDepth", holderDepth)
                .with("state", state)
                .withMillis("blame", millis)
                .withMillis("held", millis);
    }

    private void addContention(int identity, int sampleCount, double sampledMillis, double handoffMillis) {
        recording
                .addEvent("holdup.Contention", 250)
                .with("lock", identity)
                .with("samples", sampleCount)
                .withMillis("period", 250)
                .withMillis("sampledWait", sampledMillis)
                .withMillis("handoff", handoffMillis);
    }
}
