package dev.holdup.analyzer.attribution;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumBlame;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumSamples;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.LOCK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.PARK_FRAMES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.SampleAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which samples are waiting, and for what. */
class SampleJoinTest {
    private final TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();

    @Test
    void joinsEachSampleToTheWaitOfItsThreadAndTimeAcrossChunksAndClocks() {
        recording.addCodeSite("call", "A.run", 1, 1, "A.first");
        recording.addCodeSite("call", "A.run", 2, 2, "A.second");
        recording.addLockWait("a", "A.run:1", 1, 4_000, 6_000);
        recording.addLockWait("a", "A.run:2", 2, 7_000, 7_500);
        recording.addWallSamples("a", "A.run:9", true, 3_000, 9_000);
        recording.addWallSamples("b", "A.run:9", true, 4_000, 4_100);
        assertThat(sumSamples(recording.load()))
                .isEqualTo(Map.of("PARKED A.first", 200.0, "PARKED A.second", 50.0, "WORKING", 360.0));
    }

    @Test
    void joinsIncrementallyWithTheSameResult() {
        TestRecordingBuilder longRecording = new TestRecordingBuilder(400_000, 40).withAgent();
        for (int second = 0; second < 399; second += 3) {
            for (int thread = 0; thread < 8; thread++) {
                longRecording.addLockWait("t" + thread, "A.run:1", 1, second * 1_000, second * 1_000 + 2_000);
                longRecording.addWallSamples("t" + thread, "A.run:9", true, second * 1_000, second * 1_000 + 3_000);
            }
        }
        assertThat(sumSamples(longRecording.load()))
                .isEqualTo(Map.of("PARKED ReentrantLock in A.run", 133 * 8 * 200.0, "WORKING", 133 * 8 * 100.0));
    }

    @Test
    void classifiesSamplesOutsideRecordedWaitsByStack() {
        recording
                .addEvent("holdup.Lock", 9_000)
                .with("nameKey", 5)
                .with("name", "Queue.lock")
                .with("kind", "spin")
                .with("lockClass", "l.Spin");
        recording
                .addAgentWait("holdup.Spin", "a", "l.Spin.slow:1 l.Spin.lock:3 a.Queue.put:4", 0, 0.001)
                .with("nameKey", 5)
                .with("lockClass", "l.Spin");
        recording.addCodeSite("spin", "a.Gate.pass", 1, 3, "Gate.open");
        recording.addAgentWait("holdup.Spin", "a", "a.Gate.pass:2", 1, 1.001).with("source", (byte) 2);
        recording.addLockWait("a", "a.Log.add:1", 1, 2, 2.001);
        recording.addCpuSample("a", "a.Backoff.burn:9 l.Spin.slow:2 l.Spin.lock:3 a.Queue.put:4", 100);
        recording.addCpuSample(
                "a",
                "java.lang.System.nanoTime dev.holdup.probe.Wait.spun l.Spin.slow:2 l.Spin.lock:3 a.Queue.take:8",
                110);
        recording.addCpuSample("a", "l.Spin.tryLock:9 l.Spin.lock:2 a.Queue.put:4", 120);
        recording.addCpuSample("a", "a.Gate.pass:1", 130);
        recording.addCpuSample("a", "a.Gate.pass:4", 140);
        recording.addCpuSample("a", LOCK_FRAMES + "a.Log.add:1", 150);
        assertThat(sumSamples(recording.load()))
                .isEqualTo(Map.of(
                        "SPINNING Queue.lock",
                        2.0,
                        "SPINNING Gate.open",
                        1.0,
                        "SPINNING ReentrantLock in Log.add",
                        1.0,
                        "WORKING",
                        2.0));
    }

    @Test
    void doesNotJoinAShortWaitToASampleWithADifferentStack() {
        recording.addLockWait("a", "a.Log.add:1", 1, 99.99, 100.01);
        recording.addCpuSample("a", "a.Work.run:1", 100);
        assertThat(sumSamples(recording.load())).isEqualTo(Map.of("WORKING", 1.0));
    }

    @Test
    void estimatesSpinningInsideTheJvmOutsideRecordedWaits() {
        recording.addCodeSite("monitor", "a.Bank.pay", 1, 5, "Bank.lock");
        recording.addMonitorEnter("a", "a.Bank.pay:1", 1, 0, 100);
        recording.addWallSamples("a", "ObjectMonitor::TrySpin ObjectMonitor::enter a.Bank.pay:1", false, 0, 130);
        recording.addWallSamples(
                "a", "ObjectMonitor::TrySpin ObjectMonitor::EnterI ObjectMonitor::enter a.Bank.pay:1", false, 200, 300);
        Profile profile = recording.load();
        assertThat(sumWaitTime(profile)).isEqualTo(Map.of("Bank.lock", 130.0));
        assertThat(sumBlame(profile, row -> row.lock().name())).isEqualTo(Map.of("Bank.lock", 130.0));
        assertThat(profile.warnings()).extracting(Warning::code).contains("monitor-spin-estimated");
    }

    @Test
    void removesTheSamplersSignalHandlerFrames() {
        recording.addCpuSample("a", "Profiler::recordSample WallClock::signalHandler a.B.run:1", 5);
        assertThat(recording.load().samples().get(0).stack().frames()).hasSize(1);
    }

    @Test
    void ignoresSamplesOfIdleWorkersAndHoldupThreads() {
        recording.addWallSamples("pool", PARK_FRAMES + "java.util.concurrent.ThreadPoolExecutor.getTask", true, 0, 100);
        recording.addWallSamples("holdup-watcher", "a.B.run", false, 0, 100);
        recording.addWallSamples("a", "java.lang.Thread.sleep a.B.run", true, 0, 100);
        assertThat(recording.load().samples())
                .extracting(SampleAggregate::thread)
                .containsExactly("a");
    }
}
