package dev.holdup.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitorThresholdTest {
    private long jvmNanos = -1;
    private final MonitorThreshold threshold = new MonitorThreshold("Enter", 7, nanos -> jvmNanos = nanos);

    @ParameterizedTest
    @CsvSource({
        "Enter, true, 20 ms, 5000000",
        "Enter, true, 2 ms, 2000000",
        "7, true, 30us, 30000",
        "Enter, false, 0 ns, 5000000",
        "Other, true, 0 ns, 5000000",
        "Enter, true, '', 0"
    })
    void neverExceedsAnotherRecordingsThreshold(String key, String enabled, String value, long expectedNanos) {
        threshold.update(List.of(Map.of(key + "#enabled", enabled, key + "#threshold", value)));
        threshold.request(5_000_000);

        assertThat(jvmNanos).isEqualTo(expectedNanos);
    }

    @Test
    void closeRestoresTheOtherRecordingsThreshold() {
        threshold.update(List.of(Map.of("Enter#enabled", "true", "Enter#threshold", "20 ms")));
        threshold.close();
        threshold.request(0);

        assertThat(jvmNanos).isEqualTo(20_000_000);
    }

    @Test
    void closeRestoresTheDefaultWithoutAnotherRecording() {
        threshold.request(5_000_000);
        threshold.close();

        assertThat(jvmNanos).isZero();
    }
}
