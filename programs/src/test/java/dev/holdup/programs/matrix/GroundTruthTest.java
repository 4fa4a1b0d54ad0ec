package dev.holdup.programs.matrix;

import static dev.holdup.programs.matrix.Acquisition.NOT_YET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.programs.matrix.GroundTruth.Interval;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroundTruthTest {
    private static Acquisition createAcquisition(
            int stripe, boolean isLong, long requestTime, long acquireTime, long releaseTime) {
        Acquisition acquisition = new Acquisition(stripe, isLong);
        acquisition.requestTime = requestTime;
        acquisition.acquireTime = acquireTime;
        acquisition.releaseTime = releaseTime;
        return acquisition;
    }

    @Test
    void splitsWaitTimeIntoBlameAndHandoff() {
        List<Acquisition> acquisitions = List.of(
                createAcquisition(0, true, 0, 5, 100),
                createAcquisition(0, false, 20, 110, 120),
                createAcquisition(0, false, 60, 125, 130));

        assertThat(GroundTruth.compute(acquisitions, List.of(new Interval(90, 100)), 200))
                .isEqualTo(new GroundTruth(90 + 65, 80 + 40, 2 * 10, 10));
    }

    @Test
    void ignoresHoldersOfOtherStripes() {
        List<Acquisition> acquisitions =
                List.of(createAcquisition(0, true, 0, 0, 100), createAcquisition(1, false, 20, 30, 40));

        assertThat(GroundTruth.compute(acquisitions, List.of(), 200)).isEqualTo(new GroundTruth(0, 0, 0, 0));
    }

    @Test
    void dividesAnOpenWaitAmongSharedHolders() {
        List<Acquisition> acquisitions = List.of(
                createAcquisition(0, true, 0, 0, NOT_YET),
                createAcquisition(0, false, 0, 0, 60),
                createAcquisition(0, false, 20, NOT_YET, NOT_YET));

        assertThat(GroundTruth.compute(acquisitions, List.of(), 200)).isEqualTo(new GroundTruth(180, 20 + 140, 0, 20));
    }
}
