package dev.holdup.analyzer.attribution;

import static dev.holdup.analyzer.reader.jfr.ProfileSums.getCallSiteMethod;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumMeasure;
import static dev.holdup.analyzer.reader.jfr.ProfileSums.sumWaitTime;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.attribution.stack.JavaNames;
import dev.holdup.analyzer.load.ProfileLoader;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Phase;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.model.WaitAggregate;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import dev.holdup.analyzer.report.WarningText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockNamingTest {
    private static final String ATOMIC = "java.util.concurrent.atomic.AtomicLong.updateAndGet";

    private final TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();

    @Test
    void namesAnInstanceAfterTheFieldWithTheMostWaitTime() {
        recording.addCodeSite("call", "a.Journal.append", 8, 8, "Journal.lock");
        recording.addCodeSite("call", "a.Index.add", 3, 3, "Index.guard");
        recording.addLockWait("a", "a.Journal.append:8", 7, 0, 20);
        recording.addLockWait("b", "a.Index.add:3", 7, 0, 10);
        recording.addLockWait("c", "a.Other.run:1", 7, 0, 100);
        recording.addLockWait("d", "a.Index.add:3", 9, 0, 1);
        assertThat(sumWaitTime(recording.load())).isEqualTo(Map.of("Journal.lock", 130.0, "Index.guard", 1.0));
    }

    @Test
    void findsTheFieldInCallersThatPassedTheLock() {
        recording.addCodeSite("passed", "a.Guard.run", 2, 2, "");
        recording.addCodeSite("call", "a.Journal.append", 8, 8, "Journal.lock");
        recording.addLockWait("a", "a.Guard.run:2 a.Journal.append:8", 7, 0, 20);
        recording.addLockWait("a", "a.Guard.other:5 a.Journal.append:8", 9, 30, 40);
        assertThat(sumWaitTime(recording.load()))
                .isEqualTo(Map.of("Journal.lock", 20.0, "ReentrantLock in Guard.other", 10.0));
    }

    @Test
    void poolsShortLivedLocks() {
        for (int i = 1; i <= 20_000; i++) {
            recording.addLockWait("a", "a.Session.open:1", i, i / 4.0, i / 4.0 + 0.125);
        }
        Profile profile = recording.load();
        assertThat(sumWaitTime(profile)).isEqualTo(Map.of("ReentrantLock in Session.open", 2_500.0));
        assertThat(profile.waits()).hasSizeBetween(128, 260);
        assertThat(profile.warnings().stream().map(WarningText::format).toList().toString())
                .contains("a lower bound for: ReentrantLock in Session.open.");
    }

    @Test
    void namesAMonitorByTheInnermostBlockOrByItsClass() {
        recording.addCodeSite("monitor", "a.Bank.pay", 10, 20, "Bank.outer");
        recording.addCodeSite("monitor", "a.Bank.pay", 14, 16, "Bank.inner");
        recording.addCodeSite("monitor", "a.Cache.get", 0, 0, "");
        recording.addMonitorEnter("a", "a.Bank.pay:10", 1, 0, 1);
        recording.addMonitorEnter("a", "a.Bank.pay:14", 2, 2, 4);
        recording.addMonitorEnter("a", "a.Cache.get:5", 3, 5, 8).with("monitorClass", "a.Cache");
        recording
                .addMonitorEnter("a", "java.util.Hashtable.get:5 a.Bank.pay:15", 4, 10, 14)
                .with("monitorClass", "java.util.Hashtable");
        assertThat(sumWaitTime(recording.load()))
                .isEqualTo(Map.of("Bank.outer", 1.0, "Bank.inner", 2.0, "Cache", 3.0, "Hashtable in Bank.pay", 4.0));
    }

    @Test
    void resolvesAMonitorsAddressToItsIdentity() {
        recording.addMonitorEnter("a", "a.Bank.pay:10", 0xa0, 0, 30);
        recording.addMonitorEnter("b", "a.Bank.pay:10", 0xb0, 0, 20);
        recording.addEvent("holdup.Blocked", 15).with("waiter", "a").with("lock", 77);
        assertThat(sumWaitTime(recording.load(), row -> "#" + row.instance()))
                .isEqualTo(Map.of("#77", 30.0, "#0", 20.0));
    }

    @Test
    void joinsSitesThatShareAnAddressButNotThoseThatReuseItLater() {
        TestRecordingBuilder jdkRecording = new TestRecordingBuilder(60_000, 1);
        jdkRecording.addMonitorEnter("a", "a.Log.append:1", 0xa0, 0, 30);
        jdkRecording.addMonitorEnter("b", "a.Log.flush:1", 0xa0, 10, 20);
        jdkRecording.addMonitorEnter("c", "a.Cache.get:1", 0xa0, 50_000, 50_005);
        assertThat(sumWaitTime(jdkRecording.load()))
                .isEqualTo(Map.of("Object in Log.append", 40.0, "Object in Cache.get", 5.0));
    }

    @Test
    void skipsAProbeLocksClassesAndSupertypes() {
        recording
                .addEvent("holdup.Lock", 9_000)
                .with("nameKey", -5)
                .with("name", "Queue.lock")
                .with("kind", "spin")
                .with("lockClass", "l.Ticket");
        recording
                .addAgentWait(
                        "holdup.Spin", "a", "l.Base.slow:1 l.Ticket$Turn.await:2 l.Ticket.lock:3 a.Queue.put:4", 0, 5)
                .with("nameKey", -5)
                .with("lockClass", "l.Ticket")
                .with("onRelease", true);
        WaitAggregate row = recording.load().waits().get(0);
        assertThat(row.lock()).isEqualTo(new Lock("Queue.lock", "Ticket", Lock.Kind.SPIN));
        assertThat(getCallSiteMethod(row.stack())).isEqualTo("a.Queue.put");
        assertThat(row.phase()).isEqualTo(Phase.RELEASE);
    }

    @Test
    void aProbeClassIsSkippedOnlyInItsOwnInput(@TempDir Path directory) throws IOException {
        String stack = "a.Mutex$Sync.spin:1 a.Mutex.lock:2 a.App.work:3";
        recording
                .addAgentWait("holdup.Spin", "a", stack, 0, 5)
                .with("nameKey", 5)
                .with("lockClass", "a.Mutex");
        TestRecordingBuilder other = TestRecordingBuilder.createWithAgent();
        other.addLockWait("a", stack, 7, 0, 2);
        Files.write(directory.resolve("1.jfr"), recording.toBytes());
        Files.write(directory.resolve("2.jfr"), other.toBytes());

        Profile profile = ProfileLoader.load(List.of(directory.toString()), ReadOptions.DEFAULT);

        assertThat(sumWaitTime(profile, row -> getCallSiteMethod(row.stack())))
                .isEqualTo(Map.of("a.App.work", 5.0, "a.Mutex$Sync.spin", 2.0));
    }

    @Test
    void skipsTheLockMethodAroundACustomSynchronizer() {
        recording
                .addAgentWait(
                        "holdup.Park", "a", TestRecordingBuilder.AQS_FRAME + " a.Mutex.lock:3 a.Queue.put:4", 0, 5)
                .with("lockClass", "a.Mutex$Sync");
        assertThat(sumWaitTime(recording.load())).containsOnlyKeys("Mutex$Sync in Queue.put");
        recording.addCodeSite("wrapper", "a.Mutex.lock", 0, 0, "");
        recording.addCodeSite("call", "a.Queue.put", 4, 4, "Queue.mutex");
        assertThat(sumWaitTime(recording.load())).containsOnlyKeys("Queue.mutex");
    }

    @Test
    void namesALoopInTheJdkByTheCallersField() {
        recording.addCodeSite("retry", ATOMIC, 1, 9, "AtomicLong.value");
        recording.addCodeSite("call", "a.Stats.hit", 4, 4, "Stats.hits");
        recording.addCodeSite("spin", "a.Gate.pass", 1, 3, "Gate.open");
        recording
                .addAgentWait("holdup.CasRetry", "a", ATOMIC + ":5 a.Stats.hit:4", 0, 1)
                .with("source", (byte) 3);
        recording.addAgentWait("holdup.Spin", "a", "a.Gate.pass:2", 1, 3).with("source", (byte) 2);
        assertThat(recording.load().waits())
                .extracting(WaitAggregate::lock)
                .containsExactlyInAnyOrder(
                        new Lock("Stats.hits", "CAS loop", Lock.Kind.CAS),
                        new Lock("Gate.open", "spin loop", Lock.Kind.SPIN));
    }

    @Test
    void attributesCasFailuresToTheRetryLoopAndIgnoresUnretriedOnes() {
        recording.addCodeSite("retry", "a.Map.put", 10, 15, "Map.root");
        addCasFailure("a.Map.casRoot:2 a.Map.put:12", 4, 1, 1);
        addCasFailure("a.Map.casRoot:2 a.Map.put:12", 5, 1, 3);
        addCasFailure("a.Flag.close:1 a.Main.run:2", 4, 5, 5);
        addCasFailure("a.Far.cas:1 a.Main.run:3", 4, 6, 6);
        addCasFailure("a.Far.cas:1 a.Main.run:3", 5, 6, 7);
        Profile profile = recording.load();
        assertThat(sumWaitTime(profile, row -> row.lock().name() + " at " + getCallSiteMethod(row.stack())))
                .isEqualTo(Map.of("Map.root at a.Map.put", 2.0));
        assertThat(sumMeasure(profile, Measure.WAITS)).isEqualTo(1);
        assertThat(sumMeasure(profile, Measure.CAS_FAILURES)).isEqualTo(2);
        assertThat(profile.waits()).allMatch(row -> row.durations().max().isEmpty());
        assertThat(profile.blame()).isEmpty();
    }

    private void addCasFailure(String stack, int source, double start, double end) {
        recording
                .addAgentWait("holdup.CasRetry", "a", stack, start, end)
                .with("source", (byte) source)
                .with("casFailures", 1L);
    }

    @Test
    void distinguishesClassInitializationFromAWaitOnAnArray() {
        TestRecordingBuilder jdkRecording = new TestRecordingBuilder(1_000, 1);
        for (String stack : List.of("a.App.start:3", "java.lang.Object.wait a.App.poll:7")) {
            jdkRecording
                    .addDurationEvent("jdk.JavaMonitorWait", 0, 5)
                    .with("eventThread", "a")
                    .with("stackTrace", stack)
                    .with("monitorClass", "[I");
        }
        assertThat(jdkRecording.load().waits())
                .extracting(row -> row.lock().name())
                .containsExactlyInAnyOrder("class initialization", "Object.wait in App.poll");
    }

    @Test
    void givesANestedProbeLockItsOwnNameAsItsType() {
        assertThat(Stream.of("a.Journal$Gate", "a.Gate", "a.Journal$1").map(JavaNames::getInnermostName))
                .containsExactly("Gate", "Gate", "Journal$1");
    }
}
