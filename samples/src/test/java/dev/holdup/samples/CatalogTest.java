package dev.holdup.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    @Test
    void argumentsRoundTripWithDefaults() {
        RunConfiguration config = Catalog.configureRun(
                "wal-insert", "full-barrier", 3, Duration.ofMillis(40), Duration.ofSeconds(2), Map.of("bare", "on"));

        assertThat(config.toArguments())
                .containsExactly("wal-insert", "full-barrier", "3", "40", "2000", "insert-locks=8", "bare=on");
        assertThat(Main.parseArguments(config.toArguments())).isEqualTo(config);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    nope cas 1 0 1                         | There is no sample 'nope'. Choose from: sinval, wal-insert,
                    sinval cas 1 0 1                       | sinval has no variant 'cas'. Choose from: spinlock, optimistic, atomic.
                    sinval atomic 1 0 1 bare=on            | sinval has no setting 'bare'. It has none.
                    wal-insert release 1 0 1 locks=8       | no setting 'locks'. Choose from: insert-locks, bare.
                    wal-insert release 1 0 1 bare=2        | bare takes on or off, not '2'.
                    wal-insert release 1 0 1 insert-locks=0 | insert-locks takes 1 to 1024, not '0'.
                    snapshot cas 1 0 1 exclusive-rate=1.5  | exclusive-rate takes 0 to 1, not '1.5'.
                    snapshot cas 1 0 1 exclusive-rate=NaN  | exclusive-rate takes 0 to 1, not 'NaN'.
                    sinval atomic 0 0 1                    | 1 to 4096 threads, not 0.
                    sinval atomic 1 0 0                    | at least 1 ms
                    sinval atomic                          | Usage:
                    """)
    void rejectsInvalidArgumentsAndListsValidValues(String line, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Main.parseArguments(List.of(line.split(" "))))
                .withMessageContaining(message);
    }
}
