package dev.holdup.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionLoopTest implements SessionLoop.Steps {
    private static final Duration DURATION = Duration.ofMillis(950);

    /** The failure that the next call of a step throws. */
    private final Map<String, Error> failures = new HashMap<>();

    private final List<String> completedSteps = new ArrayList<>();
    private long nowNanos;
    private final SessionLoop loop = new SessionLoop(this, DURATION, () -> nowNanos, nanos -> nowNanos += nanos);

    @Test
    void stopsExactlyAtTheDuration() {
        loop.run();

        assertThat(nowNanos).isEqualTo(DURATION.toNanos());
        assertThat(completedSteps).containsExactly("update", "update", "update", "stop", "close");
    }

    @ParameterizedTest
    @ValueSource(strings = {"poll", "update", "stop", "close"})
    void survivesOutOfMemoryErrorInAnyStep(String step) {
        failures.put(step, new OutOfMemoryError());

        loop.run();

        assertThat(failures).isEmpty();
        assertThat(nowNanos).isGreaterThanOrEqualTo(DURATION.toNanos());
        assertThat(completedSteps).endsWith("update", "stop", "close");
    }

    @Test
    void reportsAnyOtherFailureEvenIfTheReportRunsOutOfMemory() {
        failures.put("update", new NoClassDefFoundError("cause"));
        failures.put("report cause", new OutOfMemoryError());

        loop.run();

        assertThat(completedSteps).containsExactly("report cause", "stop", "close");
    }

    @Test
    void closesAfterAFailedStop() {
        failures.put("stop", new InternalError("cause"));

        loop.run();

        assertThat(completedSteps).endsWith("report cause", "close");
    }

    @Test
    void stopsForTheFailureOfAnotherThread() {
        loop.reportFailure(new IllegalStateException("cause"));

        loop.run();

        assertThat(completedSteps).containsExactly("report cause", "stop", "close");
    }

    private void throwIfPlanned(String step) {
        Error failure = failures.remove(step);
        if (failure != null) {
            throw failure;
        }
    }

    private void complete(String step) {
        throwIfPlanned(step);
        completedSteps.add(step);
    }

    @Override
    public boolean poll() {
        throwIfPlanned("poll");
        return true;
    }

    @Override
    public boolean update() {
        complete("update");
        return true;
    }

    @Override
    public void reportEarlyStop(Throwable cause) {
        complete("report " + cause.getMessage());
    }

    @Override
    public void stop() {
        complete("stop");
    }

    @Override
    public void close() {
        complete("close");
    }
}
