package dev.holdup.analyzer.attribution;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumBlame;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.LOCK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.PARK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.SYNC_CLASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import dev.holdup.analyzer.report.WarningText;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class BlameTest {
    private final TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();

    @Test
    void scalesObservedAndUnobservedHoldsToTheWaitTime() {
        recording.addLockWait("a", "A.get:1", 7, 0, 200);
        recording.addHold("b", "A.slow:2", 7, 0, 60, 60);
        recording.addHold("c", "A.quick:3", 7, 60, 61, 1).with("weight", 15f);
        recording
                .addEvent("holdup.UnseenHold", 100)
                .with("lockClass", SYNC_CLASS)
                .with("lock", 7)
                .withMillis("blame", 25);
        recording.addHold("d", "B.unrelated:3", 8, 0, 500, 500).with("lockClass", "b.Other");
        assertThat(sumBlameByCallSite(recording.load()))
                .isEqualTo(Map.of("A.slow", 120.0, "A.quick", 30.0, "unknown", 50.0));
    }

    @Test
    void chargesAReentrantMonitorToItsOutermostBlock() {
        recording.addCodeSite("monitor", "A.inner", 1, 3, "A.lock");
        recording.addCodeSite("monitor", "A.outer", 5, 9, "A.lock");
        recording.addMonitorEnter("a", "A.inner:1", 1, 0, 100);
        recording
                .addHold("b", "", 7, 0, 100, 100)
                .with("monitor", true)
                .with("lockClass", "java.lang.Object")
                .with("stackTrace", "A.inner:3 A.between:1 A.outer:6 A.main:1");
        assertThat(sumBlameByCallSite(recording.load())).isEqualTo(Map.of("A.outer", 100.0));
    }

    @Test
    void anOpenWaitThatIsNotReportedAgainHadEnded() {
        addOpenWait("a", "A.pay:3", "b", "A.refund:13", 2, 6_500);
        assertThat(sumWaitTime(recording.load(), WaitAggregate::thread)).isEqualTo(Map.of("a", 3_000.0));
    }

    @Test
    void dividesOverlappingSharedHoldsEqually() {
        recording.addLockWait("a", "A.write:1", 7, 0, 100);
        recording.addHold("b", "A.scan:2", 7, 0, 100, 100).with("shared", true).withMillis("debtBefore", 1_000);
        recording.addHold("c", "A.peek:3", 7, 20, 60, 40).with("shared", true).withMillis("debtBefore", 1_020);
        assertThat(sumBlameByCallSite(recording.load())).isEqualTo(Map.of("A.scan", 80.0, "A.peek", 20.0));
    }

    @Test
    void splitsBlameByHolderState() {
        recording.addCodeSite("call", "A.rotate", 5, 5, "A.disk");
        recording.addLockWait("a", "A.append:1", 7, 4_500, 5_500);
        recording.addHold("b", "A.rotate:9", 7, 4_500, 5_500, 1_000);
        recording.addWallSamples("b", "A.outside:1", false, 4_000, 4_500);
        recording.addWallSamples("b", "A.zip:1 A.rotate:3", false, 4_500, 4_800);
        recording.addDurationEvent("jdk.GCPhasePause", 4_700, 4_800);
        recording.addWallSamples("b", "A.force:1 A.rotate:4", true, 4_800, 5_200);
        recording.addLockWait("b", "A.rotate:5", 8, 5_200, 5_500);
        recording.addWallSamples("b", PARK_FRAMES + LOCK_FRAMES + "A.rotate:5", true, 5_200, 5_500);
        Map<String, Double> retained = sumBlame(
                recording.load(),
                row -> getCallSiteMethod(row.holderStack()) + " " + row.state() + " "
                        + (row.waitingFor() == null
                                ? getCallSiteMethod(row.sampledStack())
                                : row.waitingFor().name()));
        assertThat(retained)
                .containsOnly(
                        entry("A.rotate RUNNING A.zip", 200.0),
                        entry("A.rotate GC_PAUSE A.zip", 100.0),
                        entry("A.rotate OFF_CPU A.force", 400.0),
                        entry("A.rotate WAITING A.disk", 300.0),
                        entry("unknown UNKNOWN unknown", 300.0));
    }

    @Test
    void findsAMonitorsHolderAmongThePreviousOwnersSamplesInsideItsBlock() {
        recording.addCodeSite("monitor", "A.get", 1, 3, "A.lock");
        recording.addCodeSite("monitor", "A.slow", 10, 12, "A.lock");
        recording.addMonitorEnter("a", "A.get:1", 1, 0, 1_000).with("previousOwner", "b");
        recording.addWallSamples("b", "A.slow:8 A.main:1", false, 0, 200);
        recording.addWallSamples("b", "java.lang.Thread.sleep A.slow:11 A.main:1", true, 200, 1_000);
        recording.addWallSamples("c", "A.get:2", false, 0, 1_000);
        Profile profile = recording.load();
        assertThat(sumBlameByCallSite(profile)).isEqualTo(Map.of("A.slow", 1_000.0));
        assertThat(profile.warnings().stream().map(WarningText::format).toList().toString())
                .contains("from 80 stack samples");
    }

    @Test
    void aSampleAtALongerIntervalIsStillOneObservation() {
        for (int[] wall : new int[][] {{0, 10_000_000}, {5_000, 40_000_000}}) {
            recording
                    .getSamplerChunk(wall[0])
                    .addEvent("jdk.ActiveSetting", wall[0])
                    .with("name", "wall")
                    .with("value", Integer.toString(wall[1]));
        }
        recording.addCodeSite("monitor", "A.slow", 10, 12, "A.lock");
        recording.addMonitorEnter("a", "A.slow:10", 1, 6_000, 7_000).with("previousOwner", "b");
        recording
                .getSamplerChunk(6_000)
                .addEvent("profiler.WallClockSample", 6_020)
                .with("sampledThread", "b")
                .with("stackTrace", "java.lang.Thread.sleep A.slow:11")
                .with("state", "STATE_SLEEPING")
                .with("samples", 25)
                .withMillis("timeSpan", 960);
        Profile profile = recording.load();
        assertThat(sumBlameByCallSite(profile)).isEqualTo(Map.of("A.slow", 1_000.0));
        assertThat(profile.warnings().stream().map(WarningText::format).toList().toString())
                .contains("from 25 stack samples");
    }

    @Test
    void doesNotScaleUpCpuSamplesInAJdkRecording() {
        TestRecordingBuilder jdkRecording = new TestRecordingBuilder(1_000, 1);
        jdkRecording.getJdkChunk(0).addSetting("jdk.ExecutionSample", "period", "20 ms");
        jdkRecording.addMonitorEnter("a", "A.get:1", 1, 0, 100).with("previousOwner", "b");
        jdkRecording
                .addEvent("jdk.ExecutionSample", 50)
                .with("sampledThread", "b")
                .with("stackTrace", "A.hash:7 A.get:2");
        assertThat(sumBlame(jdkRecording.load(), row -> row.thread() + " " + getCallSiteMethod(row.holderStack())))
                .isEqualTo(Map.of("b A.get", 20.0, "b unknown", 80.0));
    }

    @Test
    void aFilterSelectsWaitersAndKeepsTheirHolders() {
        recording.addCodeSite("call", "A.left", 1, 1, "A.stripes");
        recording.addCodeSite("call", "A.right", 1, 1, "A.stripes");
        recording.addLockWait("a", "A.left:1", 7, 0, 100);
        recording.addLockWait("b", "A.right:1", 8, 0, 900);
        recording.addHold("c", "A.holdsLeft:1", 7, 0, 100, 100);
        recording.addHold("d", "A.holdsRight:1", 8, 0, 900, 900);
        Filter left = new Filter(Pattern.compile("A.left"), null, null, null, null, null);
        assertThat(sumBlameByCallSite(TestRecordingBuilder.load(left, recording.toBytes())))
                .isEqualTo(Map.of("A.holdsLeft", 100.0));
    }

    @Test
    void countsOpenWaitsToTheEndAndReportsADeadlock() {
        recording.addCodeSite("monitor", "A.pay", 1, 9, "A.from");
        recording.addCodeSite("monitor", "A.pay", 3, 7, "A.to");
        recording.addCodeSite("monitor", "A.refund", 11, 19, "A.to");
        recording.addCodeSite("monitor", "A.refund", 13, 17, "A.from");
        addOpenWait("a", "A.pay:3", "b", "A.refund:13", 2, 4_000);
        addOpenWait("b", "A.refund:13", "a", "A.pay:3", 1, 6_000);
        addOpenWait("c", "A.pay:1", "a", "A.pay:3", 1, 1_000);
        recording
                .addEvent("holdup.OpenWait", 9_000)
                .with("monitor", true)
                .with("monitorClass", "java.lang.Object")
                .with("lock", 2)
                .with("waiter", "a")
                .with("waiterStack", "A.pay:3")
                .withMillis("waited", 5_000);
        recording.addMonitorEnter("c", "A.pay:1", 1, 1_000, 8_000);
        Profile profile = recording.load();
        assertThat(sumWaitTime(profile, WaitAggregate::thread))
                .isEqualTo(Map.of("a", 6_000.0, "b", 4_000.0, "c", 7_000.0));
        assertThat(profile.warnings())
                .extracting(WarningText::format)
                .contains(
                        "Deadlock: a waits at A.pay:3 for A.to, held by b; b waits at A.refund:13 for A.from, held by a.");
        assertThat(sumBlame(
                        profile,
                        row -> row.lock().name() + " " + getCallSiteMethod(row.holderStack()) + " " + row.state()))
                .containsEntry("A.to A.refund WAITING", 6_000.0)
                .containsEntry("A.from A.pay WAITING", 4_000.0);
    }

    private void addOpenWait(
            String waiter, String stack, String holder, String holderStack, int identity, double start) {
        recording
                .addEvent("holdup.OpenWait", 7_000)
                .with("monitor", true)
                .with("monitorClass", "java.lang.Object")
                .with("lock", identity)
                .with("waiter", waiter)
                .with("waiterStack", stack + "\njava.lang.Thread.run:-1")
                .with("holder", holder)
                .with("holderStack", holderStack)
                .withMillis("waited", 7_000 - start);
    }

    private static Map<String, Double> sumBlameByCallSite(Profile profile) {
        return sumBlame(profile, row -> getCallSiteMethod(row.holderStack()));
    }
}
