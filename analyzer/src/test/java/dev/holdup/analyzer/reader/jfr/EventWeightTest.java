package dev.holdup.analyzer.reader.jfr;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumMeasure;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.LOCK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.PARK_FRAMES;
import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.SYNC_CLASS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.model.Warning;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.Filter.TimeBound;
import dev.holdup.analyzer.report.WarningText;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How events of each writer become counts and times. */
class EventWeightTest {
    @Test
    void multipliesEveryMeasureByTheWeight() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording
                .addLockWait("a", "A.run:1", 7, 100, 110)
                .with("weight", 4f)
                .withMillis("parked", 6)
                .with("spins", 5L)
                .with("casFailures", 2L);
        Profile profile = recording.load();
        assertThat(sumMeasure(profile, Measure.WAITS)).isEqualTo(4);
        assertThat(sumMeasure(profile, Measure.WAIT_NANOS)).isEqualTo(40e6);
        assertThat(sumMeasure(profile, Measure.PARK_NANOS)).isEqualTo(24e6);
        assertThat(sumMeasure(profile, Measure.SPIN_NANOS)).isEqualTo(16e6);
        assertThat(sumMeasure(profile, Measure.SPINS)).isEqualTo(20);
        assertThat(sumMeasure(profile, Measure.CAS_FAILURES)).isEqualTo(8);
        assertThat(profile.waits().get(0).durations().max()).hasValue(10_000_000);
        assertThat(profile.waits().get(0).stack().frames())
                .extracting(Frame::method)
                .noneMatch(method -> method.startsWith("dev.holdup.") || method.contains("HoldupBridge"));
    }

    @Test
    void anEstimateFromFewWeightedWaitsIsImprecise() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        for (int i = 0; i < 100; i++) {
            recording.addLockWait("a", "A.many:1", 7, i, i + 1).with("weight", 10f);
        }
        recording.addLockWait("a", "A.few:1", 8, 200, 201).with("weight", 10f);
        recording.addLockWait("a", "A.exact:1", 9, 300, 301);

        assertThat(Breakdown.of(recording.load()).locks())
                .filteredOn(lock -> lock.isImprecise(Measure.WAIT_NANOS) || lock.isImprecise(Measure.WAITS))
                .extracting(lock -> lock.lock().name())
                .containsExactly("ReentrantLock in A.few");
    }

    @Test
    void countsFailedTriesThatALaterWaitIncludesOnlyOnce() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        for (int lock : new int[] {7, 7, 7, 8}) {
            recording
                    .addAgentWait("holdup.FailedTry", "a", LOCK_FRAMES + "A.run:1", 5, 5)
                    .with("lockClass", SYNC_CLASS)
                    .with("lock", lock);
        }
        recording.addLockWait("a", "A.run:2", 7, 5, 9).with("failedTries", 2);

        assertThat(sumMeasure(recording.load(), Measure.WAITS)).isCloseTo(3, within(1e-9));
    }

    @Test
    void countsAFailedTryAsAWaitOfNoTime() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording
                .addAgentWait("holdup.FailedTry", "a", LOCK_FRAMES + "A.run:1", 5, 5)
                .with("lockClass", SYNC_CLASS);
        assertThat(sumMeasure(recording.load(), Measure.WAITS)).isEqualTo(1);
        assertThat(sumMeasure(recording.load(), Measure.WAIT_NANOS)).isZero();
    }

    @Test
    void weightsShortMonitorWaitsByTheSamplingPeriodInWhichTheyEnd() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording
                .addDurationEvent("holdup.MonitorSampling", 1_000, 4_000)
                .withMillis("threshold", 1)
                .with("weight", 0f);
        recording
                .addDurationEvent("holdup.MonitorSampling", 4_000, 5_500)
                .withMillis("threshold", 1)
                .with("weight", 8f);
        recording.addMonitorEnter("a", "A.before:1", 1, 500, 500.5);
        recording.addMonitorEnter("a", "A.closed:1", 1, 2_000, 2_000.5);
        recording.addMonitorEnter("a", "A.slow:1", 1, 3_000, 3_002);
        recording.addMonitorEnter("a", "A.open:1", 1, 4_900, 4_900.5);
        assertThat(sumWaitTime(recording.load(), row -> getCallSiteMethod(row.stack())))
                .isEqualTo(Map.of("A.before", 0.5, "A.slow", 2.0, "A.open", 4.0));
    }

    @Test
    void weightsAsyncProfilerLockEventsByItsInterval() {
        Profile profile = createWithAsyncProfilerLocks("4.6").load();
        assertThat(sumMeasure(profile, Measure.WAIT_NANOS)).isEqualTo(1e6 + 5e6);
        assertThat(sumMeasure(profile, Measure.WAITS)).isEqualTo(4 + 1);
        assertThat(profile.inputs().get(0).events().get("jdk.JavaMonitorEnter").durationNanos())
                .isEqualTo(5_250_000);
    }

    @Test
    void readsTheLockOptionOfOlderVersionsAsAThreshold() {
        assertThat(sumMeasure(createWithAsyncProfilerLocks("2.9").load(), Measure.WAIT_NANOS))
                .isEqualTo(5.25e6);
    }

    @Test
    void deduplicatesAWaitRecordedByTheJdkAndAsyncProfiler() {
        TestRecordingBuilder recording = createWithAsyncProfilerLocks("4.6");
        recording.addMonitorEnter("a", "A.run:1", 1, 20, 24.9);
        assertThat(sumMeasure(recording.load(), Measure.WAIT_NANOS)).isEqualTo(1e6 + 4.9e6);
    }

    @Test
    void ignoresTheJdksParksUnderTheAgent() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording.addLockWait("a", "A.run:1", 7, 100, 110);
        addJdkPark(recording, PARK_FRAMES + LOCK_FRAMES + "A.run:1", SYNC_CLASS);
        assertThat(sumMeasure(recording.load(), Measure.WAIT_NANOS)).isEqualTo(10e6);
    }

    @Test
    void ignoresTheJdksParksOnlyWhileTheAgentIsAttached() {
        TestRecordingBuilder recording = new TestRecordingBuilder(3_000, 3);
        recording.addAgentChunk(1_000);
        recording.addLockWait("a", "A.during:1", 7, 1_100, 1_120);
        Map.of("A.before:1", 100, "A.across:1", 990, "A.during:1", 1_100, "A.after:1", 2_100)
                .forEach((callSite, start) -> recording
                        .addDurationEvent("jdk.ThreadPark", start, start + 20)
                        .with("eventThread", "a")
                        .with("stackTrace", PARK_FRAMES + LOCK_FRAMES + callSite)
                        .with("parkedClass", SYNC_CLASS));

        assertThat(sumWaitTime(recording.load(), row -> getCallSiteMethod(row.stack())))
                .isEqualTo(Map.of("A.before", 20.0, "A.across", 20.0, "A.during", 20.0, "A.after", 20.0));
    }

    @Test
    void countsOnceTheWaitOfAnUnmountedVirtualThread() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording
                .addAgentWait("holdup.Park", "virtual-1", "A.run:1", 100, 110)
                .with("source", (byte) 1)
                .with("lockClass", "java.lang.Object");
        recording.addMonitorEnter("virtual-1", "A.run:1", 1, 99.9, 110.1);
        recording.addMonitorEnter("virtual-2", "A.run:1", 1, 100, 103);
        Profile profile = recording.load();
        assertThat(sumWaitTime(profile, WaitAggregate::thread)).isEqualTo(Map.of("virtual threads", 13.0));
        assertThat(profile.statistics().threadCount()).isEqualTo(2);
        assertThat(profile.statistics().threadNanos()).isNull();
    }

    @Test
    void separatesOtherWaitsAndIgnoresIdleWorkersAndProfilers() {
        TestRecordingBuilder recording = new TestRecordingBuilder(1_000, 1);
        String condition = "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject";
        String take = PARK_FRAMES + condition + ".await java.util.concurrent.ArrayBlockingQueue.take ";
        addJdkPark(recording, take + "Pool.borrow:3", condition);
        addJdkPark(recording, take + "java.util.concurrent.ThreadPoolExecutor.getTask", condition);
        addJdkPark(recording, PARK_FRAMES + LOCK_FRAMES + "A.run:1", SYNC_CLASS);
        addJdkPark(
                recording,
                PARK_FRAMES + LOCK_FRAMES + "java.util.concurrent.ThreadPoolExecutor.processWorkerExit",
                SYNC_CLASS);
        recording.addMonitorEnter("holdup-watcher", "B.run:1", 1, 0, 50);
        assertThat(recording.load().waits())
                .extracting(WaitAggregate::lock)
                .containsExactlyInAnyOrder(
                        new Lock("ArrayBlockingQueue in Pool.borrow", "ArrayBlockingQueue", Lock.Kind.OTHER),
                        new Lock("ReentrantLock in A.run", "ReentrantLock", Lock.Kind.LOCK));
    }

    @Test
    void excludesTheWarmUpAndProratesOperations() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording.addDurationEvent("holdup.Operations", 2_000, 6_000).with("count", 400L);
        recording.addDurationEvent("holdup.Operations", 6_000, 10_000).with("count", 800L);
        recording.addLockWait("a", "A.run:1", 7, 100, 200);
        recording.addLockWait("a", "A.run:1", 7, 1_900, 2_100);
        for (double at : new double[] {1_999, 3_000, 9_999}) {
            recording
                    .addEvent("holdup.Lock", at)
                    .with("nameKey", 5)
                    .with("name", "L")
                    .with("exclusiveAcquires", 10L);
        }
        Profile whole = recording.load();
        assertThat(sumMeasure(whole, Measure.WAIT_NANOS)).isEqualTo(100e6);
        assertThat(whole.statistics().durationNanos()).isEqualTo(8_000_000_000L);
        assertThat(whole.statistics().throughput()).isEqualTo(150);
        assertThat(whole.counters().get(0).measures().get(Measure.EXCLUSIVE_ACQUIRES))
                .isEqualTo(20);

        Filter lastTwoSeconds =
                new Filter(null, null, null, null, new TimeBound.BeforeEnd(Duration.ofSeconds(2)), null);
        assertThat(TestRecordingBuilder.load(lastTwoSeconds, recording.toBytes())
                        .statistics()
                        .operations())
                .isEqualTo(400);
    }

    @Test
    void countsThreadsOnlyWhileTheyLive() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording.addEvent("jdk.ThreadStart", 1_000).with("thread", "a");
        recording.addEvent("jdk.ThreadEnd", 7_000).with("thread", "a");
        recording.addEvent("jdk.ThreadStart", 1_000).with("thread", "never-ran");
        recording.addLockWait("a", "A.run:1", 7, 2_000, 2_100);
        recording.addLockWait("b", "A.run:1", 7, 2_000, 2_100);
        assertThat(recording.load().statistics().threadCount()).isEqualTo(2);
        assertThat(recording.load().statistics().threadNanos()).isEqualTo(16_000_000_000L);
    }

    @Test
    void spreadsAWaitOverTheTimeline() {
        TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();
        recording.addLockWait("a", "A.run:1", 7, 5_025, 5_125);
        List<Double> steps =
                recording.load().timeline().waitNanos().values().iterator().next();
        assertThat(steps.subList(99, 104).stream().map(nanos -> Math.round(nanos / 1e6)))
                .containsExactly(0L, 25L, 50L, 25L, 0L);
    }

    @Test
    void warnsAboutMissingEvents() {
        TestRecordingBuilder recording = new TestRecordingBuilder(1_000, 1);
        assertThat(recording.load().warnings()).extracting(Warning::code).containsExactly("lock-events-off");
        recording.getJdkChunk(0).addSetting("jdk.ThreadPark", "enabled", "true");
        recording.getJdkChunk(0).addSetting("jdk.ThreadPark", "threshold", "20 ms");
        recording.addEvent("jdk.DataLoss", 5).with("amount", 4_096L);
        recording.addEvent("holdup.Notice", 5).with("code", "skipped").with("message", "1 class");
        recording.addEvent("holdup.Notice", 6).with("code", "skipped").with("message", "2 classes");
        recording.addDurationEvent("jdk.VirtualThreadPinned", 10, 40).with("stackTrace", PARK_FRAMES + "A.run:4");
        assertThat(recording.load().warnings().stream()
                        .map(WarningText::format)
                        .toList()
                        .toString())
                .contains("parks shorter than 20.0 ms", "dropped 4,096 bytes", "2 classes", "30.0 ms at A.run:4")
                .doesNotContain("1 class", "lock-events-off");
    }

    private static void addJdkPark(TestRecordingBuilder recording, String stack, String blocker) {
        recording
                .addDurationEvent("jdk.ThreadPark", 101, 109)
                .with("eventThread", "a")
                .with("stackTrace", stack)
                .with("parkedClass", blocker);
    }

    private static TestRecordingBuilder createWithAsyncProfilerLocks(String version) {
        TestRecordingBuilder recording = new TestRecordingBuilder(1_000, 1);
        ChunkWriter chunk = recording.getSamplerChunk(0);
        chunk.addSetting("jdk.ActiveRecording", "version", version);
        chunk.addSetting("jdk.JavaMonitorEnter", "lock", "1000000");
        for (double[] wait : new double[][] {{10, 0.25}, {20, 5}}) {
            chunk.addEvent("jdk.JavaMonitorEnter", wait[0])
                    .withMillis("duration", wait[1])
                    .with("eventThread", "a")
                    .with("stackTrace", "A.run:1");
        }
        return recording;
    }
}
