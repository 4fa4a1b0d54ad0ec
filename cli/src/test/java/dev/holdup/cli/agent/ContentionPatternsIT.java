package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.cli.Holdup;
import dev.holdup.programs.ContentionPatterns;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What counts as contention in unchanged code, and what it is called. */
class ContentionPatternsIT {
    private static RecordedRun run;

    @BeforeAll
    static void record(@TempDir Path directory) {
        run = RecordedRun.of(
                directory, 17, ContentionPatterns.class, "cas", "tries", "twoLocks", "exception", "reentry", "latch");
    }

    @ParameterizedTest
    @CsvSource({
        "ContentionPatterns.atomic, viaAtomic",
        "ContentionPatterns.handled, viaHandle",
        "ContentionPatterns.updated, viaUpdater",
        "ContentionPatterns.exchanged, viaExchange",
        "ContentionPatterns.functional, viaFunction",
        "Root.version, viaWrapper"
    })
    void chargesEachFailureToTheLoopThatRetries(String lock, String method) {
        assertThat(run.getLock(lock).get("kind").asString()).isEqualTo("cas");
        assertThat(RecordedRun.sumMeasure(run.getLock(lock).get("sites"), method, "casFailures"))
                .isEqualTo(ContentionPatterns.FAILURES);
    }

    @Test
    void endsARetryAtSuccessThoughTheLoopGoesOn() {
        assertThat(run.getLock("ContentionPatterns.rare").get("waits").asInt()).isEqualTo(ContentionPatterns.FAILURES);
    }

    @Test
    void keepsASpinWholeThatStartsWhereAnotherEnds() {
        assertThat(run.getLock("ContentionPatterns.idle").get("waits").asInt()).isEqualTo(1);
    }

    @Test
    void excludesOneShotFlagsAndWorkersThatYield() {
        assertThat(run.report().get("locks").toString()).doesNotContain("started", "setFlagsOnce", "workAndYield");
    }

    @Test
    void countsEachTryOnceHoweverItEndsAndHoweverOftenItParks() {
        JsonNode sites = run.getLock("ContentionPatterns.busy").get("sites");

        assertThat(RecordedRun.sumMeasure(sites, "failedTries", "waits")).isEqualTo(ContentionPatterns.TRIES);
        assertThat(RecordedRun.sumMeasure(sites, "timedOut", "waits")).isEqualTo(1);
        assertThat(RecordedRun.sumMeasure(sites, "interrupted", "waits")).isEqualTo(1);
        assertThat(RecordedRun.sumMeasure(sites, "interrupted", "parks")).isGreaterThan(1);
    }

    @Test
    void keepsTwoLocksOfOneClassApartThroughOneHelperAndCollections() {
        for (String name : List.of("ContentionPatterns.first", "ContentionPatterns.second")) {
            assertThat(run.getLock(name).get("waits").asInt()).isEqualTo(3);
            assertThat(run.getLock(name).get("instances").asInt()).isEqualTo(1);
        }
    }

    @Test
    void endsASpinThatAnExceptionLeaves() {
        assertThat(run.getLock("ContentionPatterns.ready").get("waits").asInt()).isEqualTo(2);
        assertThat(run.getLock("ContentionPatterns.ready").get("spins").asInt())
                .isEqualTo(2 * ContentionPatterns.TRIES);
    }

    @Test
    void blamesTheOuterHoldOfAMonitorThatIsEnteredAgain() {
        assertThat(run.getBlameShare("ContentionPatterns", "holdAndReenter")).isGreaterThan(0.9);
    }

    @Test
    void listsTheMainThreadAtALatchAsIdle() {
        assertThat(RecordedRun.readReport(run.file(), "--all").get("idleWaits").findValuesAsString("name"))
                .contains("ContentionPatterns.startLatch");
        assertThat(run.getNames("locks")).doesNotContain("ContentionPatterns.startLatch");
    }

    @Test
    void givesAMillionShortLivedLocksOneRow(@TempDir Path directory) {
        RecordedRun shortLived = RecordedRun.of(directory, 17, ContentionPatterns.class, "shortLived");

        assertThat(shortLived.report().get("locks"))
                .filteredOn(lock -> lock.toString().contains("ContentionPatterns.waitForShortLivedLocks"))
                .hasSize(1);
        assertThat(shortLived.report().at("/totals/waits").asDouble()).isCloseTo(1e6, withinPercentage(10));
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void namesADeadlockWithBothHoldersAndASpinThatNeverEnds(int jdk, @TempDir Path directory) {
        RecordedRun hung = RecordedRun.of(directory, jdk, ContentionPatterns.class, "deadlock", "livelock");

        assertThat(hung.getWarningCodes()).startsWith("deadlock");
        assertThat(Holdup.in(directory).run("report", hung.file()).succeeded().out())
                .startsWith("Deadlock: ")
                .contains("ContentionPatterns.leftThenLock", "ContentionPatterns.lockThenLeft");
        assertThat(RecordedRun.readReport(hung.file(), "--all").get("idleWaits"))
                .filteredOn(row -> row.get("name").asString().equals("ContentionPatterns.started"))
                .extracting(row -> row.get("waits").asInt())
                .containsExactly(1);
        assertThat(hung.getBlameShare("ContentionPatterns.left", "leftThenLock"))
                .isGreaterThan(0.9);
        assertThat(hung.getBlameShare("ContentionPatterns.busy", "lockThenLeft"))
                .isGreaterThan(0.9);
    }
}
