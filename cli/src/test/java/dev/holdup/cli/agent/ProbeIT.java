package dev.holdup.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.programs.ProbeApiWaits;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** From the probe API, through a recording, to the report. */
class ProbeIT {
    @TempDir
    Path directory;

    @Test
    void reportsKnownCountsExactly() {
        RecordedRun run = RecordedRun.of(directory, 17, ProbeApiWaits.class, "waitWithKnownCounts");
        JsonNode sites = run.getLock("ProbeApiWaits.lock").get("sites");

        assertThat(RecordedRun.sumMeasure(sites, "waitWithKnownCounts", "waits"))
                .isEqualTo(ProbeApiWaits.WAITS);
        assertThat(RecordedRun.sumMeasure(sites, "waitWithKnownCounts", "spins"))
                .isEqualTo(7 * ProbeApiWaits.WAITS);
        assertThat(RecordedRun.sumMeasure(sites, "waitWithKnownCounts", "casFailures"))
                .isEqualTo(3 * ProbeApiWaits.WAITS);
        assertThat(RecordedRun.sumMeasure(sites, "waitWithKnownCounts", "parks"))
                .isEqualTo(2 * ProbeApiWaits.WAITS);
        assertThat(RecordedRun.readReport(run.file(), "--focus", "ProbeApiWaits.waitWithKnownCounts")
                        .at("/totals/parks")
                        .asInt())
                .isEqualTo(2 * ProbeApiWaits.WAITS);
        assertThat(run.report().get("otherWaits").toString()).doesNotContain("ProbeApiWaits");
    }

    @Test
    void estimatesMillionsOfWaitsFromFewEventsAndCountsAcquisitionsExactly() {
        RecordedRun run = RecordedRun.of(directory, 25, ProbeApiWaits.class, "waitAtHighRate");
        JsonNode lock = run.getLock("ProbeApiWaits.lock");

        assertThat(lock.get("exclusiveAcquires").asInt()).isEqualTo(ProbeApiWaits.HIGH_RATE_WAITS);
        assertThat(lock.get("casFailures").asDouble())
                .isCloseTo(2.0 * ProbeApiWaits.HIGH_RATE_WAITS, withinPercentage(5));
        assertThat(run.report().at("/inputs/0/events/holdup.Spin/count").asInt())
                .isBetween(1, ProbeApiWaits.HIGH_RATE_WAITS / 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    void joinsSamplesToThePhaseInWhichTheyFell(int jdk) {
        Path file = RecordedRun.of(directory, jdk, ProbeApiWaits.class, "alternatePhases")
                .file();

        assertThat(getWaitingShare(file, "waitingPhase")).isGreaterThanOrEqualTo(0.95);
        assertThat(getWaitingShare(file, "workingPhase")).isLessThanOrEqualTo(0.05);
    }

    @Test
    void classifiesSamplesInWaitsThatAreTooShortForAnEvent() {
        Path file = RecordedRun.of(directory, 17, ProbeApiWaits.class, "alternateShortSpins")
                .file();

        assertThat(getWaitingShare(file, "waitingBriefly")).isGreaterThanOrEqualTo(0.95);
        assertThat(getWaitingShare(file, "workingBriefly")).isLessThanOrEqualTo(0.05);
    }

    private static double getWaitingShare(Path file, String method) {
        JsonNode totals = RecordedRun.readReport(file, "--focus", method).get("totals");
        assertThat(totals.get("samples").asInt()).isGreaterThan(20);
        return totals.get("waitSamples").asDouble() / totals.get("samples").asDouble();
    }
}
