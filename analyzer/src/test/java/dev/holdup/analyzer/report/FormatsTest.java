package dev.holdup.analyzer.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Frame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0|0 ns",
                "999|999 ns",
                "999.6|1.0 µs",
                "5.2e6|5.2 ms",
                "99.96e6|100 ms",
                "999.7e6|1.0 s",
                "24.14e9|24.1 s",
                "1234e9|1,234 s",
                "-1500|-1.5 µs",
                "NaN|-"
            })
    void choosesTheDurationUnit(double nanos, String expected) {
        assertThat(Formats.formatDuration(nanos)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"0,0%", "0.0001,<0.1%", "0.004,0.4%", "0.0096,1%", "0.77,77%", "0.996,99.6%", "0.9999,>99.9%", "1,100%"
    })
    void neverRoundsToZeroOrHundredPercent(double share, String expected) {
        assertThat(Formats.formatPercent(share)).isEqualTo(expected);
    }

    @Test
    void countsAreGroupedInThrees() {
        assertThat(Formats.formatCount(69_173_527.4)).isEqualTo("69,173,527");
        assertThat(Formats.formatCount(-123_456)).isEqualTo("-123,456");
        assertThat(Formats.formatCount(1, "lock")).isEqualTo("1 lock");
    }

    @Test
    void onlyJavaMethodsLoseTheirPackage() {
        assertThat(Formats.formatCallSite(new Frame("com.acme.Journal.append", 88, Frame.Kind.JAVA)))
                .isEqualTo("Journal.append:88");
        assertThat(Formats.formatCallSite(new Frame("main", 0, Frame.Kind.JAVA)))
                .isEqualTo("main");
        assertThat(Formats.formatCallSite(new Frame("GetSnapshotData.isra.0", 0, Frame.Kind.NATIVE)))
                .isEqualTo("GetSnapshotData.isra.0");
    }
}
