package dev.holdup.samples.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.holdup.probe.LockProbe;
import dev.holdup.probe.Wait;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpinDelayTest {
    private final LockProbe probe = LockProbe.of(SpinLock.class, "lock", LockProbe.Kind.SPIN);
    private final List<Long> sleepMicros = new ArrayList<>();

    private void simulateWait(Backoff backoff, long spins) {
        try (Wait wait = probe.waitToAcquire();
                SpinDelay delay = new SpinDelay("theLock", backoff, wait, sleepMicros::add)) {
            for (long i = 0; i < spins; i++) {
                delay.spin();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"DEFAULT, 100, 10, 1000, 100", "GENTLE, 10, 4, 10, 2"})
    void adaptsTheSpinCountPerThread(Backoff backoff, int initialSpins, int minSpins, int maxSpins, int increment) {
        SteppableThread.startTask(() -> {
                    simulateWait(backoff, initialSpins);
                    assertThat(sleepMicros).containsExactly(1000L);
                    assertThat(backoff.getSpinsPerDelay()).isEqualTo(initialSpins - 1);

                    for (int i = 0; i < initialSpins; i++) {
                        simulateWait(backoff, initialSpins);
                    }
                    assertThat(backoff.getSpinsPerDelay()).isEqualTo(minSpins);

                    simulateWait(backoff, 1);
                    assertThat(backoff.getSpinsPerDelay()).isEqualTo(minSpins + increment);

                    for (int i = 0; i < 20; i++) {
                        simulateWait(backoff, 1);
                    }
                    assertThat(backoff.getSpinsPerDelay()).isEqualTo(maxSpins);
                    simulateWait(backoff, maxSpins);
                })
                .awaitCompletion();

        SteppableThread.startTask(() -> assertThat(backoff.getSpinsPerDelay()).isEqualTo(initialSpins))
                .awaitCompletion();
    }

    @Test
    void growsAndWrapsSleepsAndFailsAfterAThousand() {
        assertThatIllegalStateException()
                .isThrownBy(() -> simulateWait(Backoff.GENTLE, Long.MAX_VALUE))
                .withMessage("stuck spinlock: theLock");

        assertThat(sleepMicros).hasSize(1000).allMatch(micros -> micros >= 1000 && micros <= 1_000_000);
        assertThat(sleepMicros).anyMatch(micros -> micros > 500_000);
        for (int i = 1; i < sleepMicros.size(); i++) {
            long previousMicros = sleepMicros.get(i - 1);
            boolean wrapped = previousMicros > 500_000 && sleepMicros.get(i) == 1000;
            assertThat(wrapped || (sleepMicros.get(i) >= previousMicros && sleepMicros.get(i) <= 2 * previousMicros))
                    .isTrue();
        }
    }

    @Test
    void noBackoffNeverSleeps() {
        simulateWait(Backoff.NO_BACKOFF, 100_000);

        assertThat(sleepMicros).isEmpty();
    }
}
