package dev.holdup.analyzer.attribution;

import static dev.holdup.analyzer.reader.jfr.TestRecordingBuilder.PARK_FRAMES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.breakdown.Bottleneck;
import dev.holdup.analyzer.breakdown.Breakdown;
import dev.holdup.analyzer.model.ApplicationPackages;
import dev.holdup.analyzer.model.Frame;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.ResourceType;
import dev.holdup.analyzer.options.ClassificationOptions;
import dev.holdup.analyzer.options.Filter;
import dev.holdup.analyzer.options.ReadOptions;
import dev.holdup.analyzer.reader.jfr.TestRecordingBuilder;
import dev.holdup.analyzer.report.FindingText;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceWaitTest {
    private static final String CONCURRENT = "java.util.concurrent.";
    private static final String CONDITION = CONCURRENT + "locks.AbstractQueuedSynchronizer$ConditionObject";
    private static final String TAKE = CONCURRENT + "ArrayBlockingQueue.take ";
    private static final String PUT = CONCURRENT + "ArrayBlockingQueue.put ";
    private static final String SLEEP = "java.lang.Thread.sleep ";
    private static final String SERVER = " org.web.Server.handle:5 java.lang.Thread.run";
    private static final String BORROW = TAKE + "org.db.Bag.borrow:7 org.db.Pool.open:3 ";
    private static final String RETURN = PUT + "org.db.Pool.close:9 ";

    private final TestRecordingBuilder recording = TestRecordingBuilder.createWithAgent();

    private void setMainClass(String name) {
        for (double time : List.of(1.0, 9999.0)) {
            recording
                    .addEvent("holdup.Recording", time)
                    .with("wakeupBudget", 100)
                    .with("mainClass", name)
                    .withMillis("wallInterval", TestRecordingBuilder.SAMPLE_INTERVAL_MILLIS);
        }
    }

    private void addWait(String thread, String stack, String blocker, int identity, double start, double end) {
        String type = blocker.contains("Semaphore") ? "holdup.Park" : "holdup.OtherWait";
        recording
                .addAgentWait(type, thread, PARK_FRAMES + stack, start, end)
                .with("lockClass", blocker)
                .with("lock", identity)
                .withMillis("parked", end - start);
    }

    private void addWakeup(String waker, String stack, String waiter, double time) {
        recording
                .addEvent("holdup.Wakeup", time - 0.01)
                .with("eventThread", waker)
                .with("stackTrace", stack)
                .with("waiter", waiter)
                .with("weight", 1f);
    }

    /** Adds eight waits of 900 ms by "waiter", each of which "waker" ends after sleeping in {@code work}. */
    private void addHandoffs(String waiting, String blocker, String waking, String work) {
        for (int start = 1000; start < 9000; start += 1000) {
            addWait("waiter", waiting, blocker, 1, start, start + 900);
            addWakeup("waker", waking, "waiter", start + 900);
            recording.addWallSamples("waker", SLEEP + work, true, start, start + 900);
        }
    }

    /** Two connections: "slow" keeps one throughout, so almost every wakeup comes from a quick thread. */
    private void addDrainedPool() {
        setMainClass("com.acme.Main");
        addWait("slow", BORROW + "com.acme.Orders.charge:20" + SERVER, CONDITION, 1, 900, 1000);
        addWakeup("quick0", RETURN + "com.acme.Orders.count:12" + SERVER, "slow", 1000);
        recording.addWallSamples(
                "slow", SLEEP + "com.acme.Payments.send:4 com.acme.Orders.charge:21" + SERVER, true, 1000, 9000);
        for (int i = 0; i < 8; i++) {
            String waiter = "quick" + i % 2;
            String other = "quick" + (i + 1) % 2;
            int start = 1000 + 1000 * i;
            addWait(waiter, BORROW + "com.acme.Orders.count:10" + SERVER, CONDITION, 1, start, start + 1000);
            // Only the last 100 ms are between the acquisition and the release.
            recording.addWallSamples(other, SLEEP + "com.acme.Orders.count:14" + SERVER, true, start, start + 900);
            recording.addWallSamples(
                    other, SLEEP + "com.acme.Orders.count:11" + SERVER, true, start + 900, start + 1000);
            addWakeup(
                    i < 7 ? other : "slow",
                    RETURN + (i < 7 ? "com.acme.Orders.count:12" : "com.acme.Orders.charge:22") + SERVER,
                    waiter,
                    start + 1000);
        }
    }

    private Breakdown load(ClassificationOptions options) {
        return Breakdown.of(TestRecordingBuilder.load(
                new ReadOptions(Filter.ALL, List.of(), List.of(), options, false), recording.toBytes()));
    }

    private Breakdown load() {
        return load(ClassificationOptions.DEFAULT);
    }

    private void assertFirstFinding(ResourceType type, String holderAppFrame) {
        Bottleneck finding = load().bottlenecks().getFirst();
        assertThat(finding.row().lock().resourceType()).isEqualTo(type);
        assertThat(finding.rootHolder().appFrame().method()).isEqualTo(holderAppFrame);
    }

    private static void assertOnlyIdle(Breakdown breakdown) {
        assertThat(breakdown.idleWaits()).isNotEmpty();
        assertThat(breakdown.otherWaits()).isEmpty();
        assertThat(breakdown.locks()).isEmpty();
        assertThat(breakdown.bottlenecks()).isEmpty();
    }

    @Test
    void blamesPoolOnTheLongHoldAndNotOnTheFrequentWaker() {
        addDrainedPool();
        Breakdown breakdown = load();
        assertThat(new FindingText(breakdown).formatHeadline())
                .startsWith("Threads waited 8.1 s")
                .endsWith(
                        "for a pooled object from Pool in Orders.count. Orders.charge held the pool's objects, sleeping in Payments.send.");
        assertThat(breakdown.holders().getFirst().callSite().line()).isEqualTo(20);
        assertThat(breakdown.sites())
                .extracting(site -> site.callSite().method())
                .containsExactly("org.db.Bag.borrow");
        assertThat(breakdown.getCallers(1, 0)).isNotEmpty();
    }

    @Test
    void idleFramesOverrideTheClassification() {
        addDrainedPool();
        assertOnlyIdle(
                load(new ClassificationOptions(ApplicationPackages.UNKNOWN, List.of(Pattern.compile("Bag.borrow")))));
    }

    @Test
    void appPackageOverridesTheMainClass() {
        addDrainedPool();
        Breakdown breakdown = load(new ClassificationOptions(new ApplicationPackages(Set.of("org.web")), List.of()));
        assertThat(breakdown.bottlenecks().getFirst().waiterAppFrame().method()).isEqualTo("org.web.Server.handle");
    }

    @Test
    void blamesFullQueueOnItsConsumer() {
        setMainClass("com.acme.Main");
        addHandoffs(
                PUT + "org.log.Async.append:3 com.acme.Orders.count:9" + SERVER,
                CONDITION,
                TAKE + "org.log.Async.run:8",
                "com.acme.Audit.write:2 org.log.Async.run:9");
        assertFirstFinding(ResourceType.QUEUE, "com.acme.Audit.write");
    }

    @Test
    void consumerAtEmptyQueueIsIdle() {
        setMainClass("com.acme.Main");
        addHandoffs(TAKE + "com.acme.Worker.run:8", CONDITION, PUT + "com.acme.Feed.run:3", "com.acme.Feed.run:2");
        assertOnlyIdle(load());
    }

    @Test
    void consumersThatPassWakeupsOnAreIdle() {
        setMainClass("com.acme.Main");
        addHandoffs(TAKE + "com.acme.Worker.run:8", CONDITION, TAKE + "com.acme.Worker.run:8", "com.acme.Worker.run:9");
        addWait("waker", TAKE + "com.acme.Worker.run:8", CONDITION, 1, 100, 200);
        assertOnlyIdle(load());
    }

    @Test
    void workerAtSemaphoreIsIdle() {
        setMainClass("com.acme.Main");
        addHandoffs(
                CONCURRENT + "Semaphore.acquire com.acme.Worker.run:8",
                CONCURRENT + "Semaphore$NonfairSync",
                CONCURRENT + "Semaphore.release com.acme.Feed.run:3",
                "com.acme.Feed.run:2");
        assertOnlyIdle(load());
    }

    @Test
    void semaphoreThatItsReleaserAcquiredIsLock() {
        setMainClass("com.acme.Main");
        recording.addCodeSite("hold", "com.acme.Feed.run", 1, 3, "");
        addHandoffs(
                CONCURRENT + "Semaphore.acquire com.acme.Worker.run:8",
                CONCURRENT + "Semaphore$NonfairSync",
                CONCURRENT + "Semaphore.release com.acme.Feed.run:3",
                "com.acme.Feed.run:2");
        assertThat(load().locks()).extracting(row -> row.lock().kind()).containsExactly(Lock.Kind.SEMAPHORE);
    }

    @Test
    void blamesFutureOnTheCodeThatComputesIt() {
        setMainClass("com.acme.Main");
        addHandoffs(
                CONCURRENT + "FutureTask.get com.acme.Orders.count:9" + SERVER,
                CONCURRENT + "FutureTask",
                CONCURRENT + "FutureTask.set",
                "com.acme.Rates.fetch:2 " + CONCURRENT + "FutureTask.run");
        assertFirstFinding(ResourceType.FUTURE, "com.acme.Rates.fetch");
    }

    @Test
    void classifiesCacheLoadAsFutureAlthoughItsWaitersAlsoLoad() {
        setMainClass("com.acme.Main");
        String get = " org.cache.Cache.get:5 com.acme.Orders.count:9";
        addHandoffs(
                "org.cache.Entry.await:2" + get,
                CONDITION,
                "org.cache.Entry.finish:3" + get,
                "com.acme.Rates.fetch:2 org.cache.Cache.get:6 com.acme.Orders.count:9");
        addWait("waker", "org.cache.Entry.await:2" + get, CONDITION, 1, 100, 200);
        assertFirstFinding(ResourceType.FUTURE, "com.acme.Rates.fetch");
    }

    @Test
    void blamesPoolWhoseObjectsAreReturnedByItsOwnThread() {
        setMainClass("com.acme.Main");
        String borrow = "org.db.ResourcePool.await:2 com.acme.Orders.charge:20";
        addHandoffs(borrow, CONDITION, "org.db.Checkin.run:3", "org.db.Checkin.run:1");
        addWait("slow", borrow, CONDITION, 1, 100, 200);
        recording.addWallSamples(
                "slow", SLEEP + "com.acme.Payments.send:4 com.acme.Orders.charge:21", true, 1000, 4000);
        assertFirstFinding(ResourceType.POOL, "com.acme.Payments.send");
    }

    @Test
    void futureOfRemoteCallIsListedButIsNoFinding() {
        setMainClass("com.acme.Main");
        addHandoffs(
                CONCURRENT + "FutureTask.get com.acme.Orders.count:9" + SERVER,
                CONCURRENT + "FutureTask",
                CONCURRENT + "FutureTask.set",
                "org.net.Selector.run:2");
        assertThat(load().otherWaits()).hasSize(1);
        assertThat(load().bottlenecks()).isEmpty();
    }

    @Test
    void followsLockHolderToTheConsumerOfTheRingThatItPolls() {
        setMainClass("com.acme.Main");
        String polling = "org.ring.Sequencer.next:30 com.acme.Log.add:6";
        recording.addCodeSite("poll", "org.ring.Sequencer.next", 29, 31, "");
        recording.addAgentWait("holdup.Spin", "holder", polling, 1000, 4000).with("source", (byte) 2);
        recording.addWallSamples("holder", PARK_FRAMES + polling, true, 1000, 4000);
        recording.addHold("holder", "com.acme.Log.add:7", 5, 1000, 4001, 6000);
        recording.addLockWait("first", "com.acme.Log.add:5", 5, 1000, 4001);
        recording.addLockWait("second", "com.acme.Log.add:5", 5, 1000, 4001);
        recording.addWallSamples(
                "consumer", SLEEP + "com.acme.Audit.write:2 org.ring.Processor.run:9", true, 1000, 4000);
        recording.addWallSamples("unrelated", SLEEP + "com.acme.Timer.run:2", true, 1000, 4000);
        assertFirstFinding(null, "com.acme.Audit.write");
    }

    @Test
    void blamesClassInitializationOnTheInitializer() {
        setMainClass("com.acme.Main");
        recording
                .addDurationEvent("jdk.JavaMonitorWait", 1000, 4000)
                .with("eventThread", "waiter")
                .with("stackTrace", "com.acme.Orders.count:9")
                .with("monitorClass", "[I")
                .with("notifier", "first");
        recording.addWallSamples(
                "first", SLEEP + "com.acme.Rates.<clinit>:2 com.acme.Orders.count:9", true, 1000, 4000);
        assertFirstFinding(ResourceType.CLASS, "com.acme.Rates.<clinit>");
    }

    @ParameterizedTest
    @CsvSource({
        "java.util.TimeZone.getTimeZone, java.lang.Class, TimeZone.class",
        "java.util.Locale.getDefault, java.lang.Object, Object in Locale.getDefault",
        "jdk.internal.loader.BuiltinClassLoader.loadClassOrNull, java.lang.Object, class loading"
    })
    void namesJdkMonitorAfterTheMethodThatEntersIt(String method, String monitorClass, String expectedName) {
        recording
                .addMonitorEnter("waiter", method + ":5 com.acme.Orders.count:9", 64, 1000, 4000)
                .with("monitorClass", monitorClass);
        assertThat(load().bottlenecks().getFirst().row().lock().name()).isEqualTo(expectedName);
    }

    @ParameterizedTest
    @CsvSource({
        "com.acme.shop.Main, com.acme",
        "io.github.alice.Main, io.github.alice",
        "shop.web.Main, shop",
        "Main, ''",
        "org.apache.maven.surefire.booter.ForkedBooter, net.tested"
    })
    void infersApplicationPackage(String mainClass, String expectedPackage) {
        setMainClass(mainClass);
        recording.addWallSamples(
                "main",
                SLEEP + "net.tested.OrdersTest.charges java.lang.reflect.Method.invoke org.junit.Runner.run",
                true,
                0,
                100);
        assertThat(recording.load().application().names()).containsExactly(expectedPackage);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.acme.Orders$$SpringCGLIB$$0.charge",
                "com.acme.Orders$$Lambda.run",
                "com.acme.$Proxy12.charge",
                "com.acmeish.Orders.charge"
            })
    void generatedAndForeignFramesAreNotApplicationFrames(String method) {
        assertThat(new ApplicationPackages(Set.of("com.acme")).contains(new Frame(method, 1, Frame.Kind.JAVA)))
                .isFalse();
    }

    @Test
    void saysWhenNoWaitMatters() {
        recording.addLockWait("waiter", "com.acme.Log.add:5", 5, 1000, 1001);
        assertThat(new FindingText(load()).formatHeadline())
                .isEqualTo("No lock or resource made threads wait long enough to matter.");
    }

    @Test
    void warnsOfKotlinCoroutines() {
        recording.addWallSamples("worker", SLEEP + "kotlinx.coroutines.DispatchedTask.run", true, 0, 100);
        assertThat(recording.load().warnings()).contains(new RecordingWarning.KotlinCoroutines());
    }
}
