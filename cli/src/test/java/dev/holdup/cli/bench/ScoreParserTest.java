package dev.holdup.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScoreParserTest {
    private static final Pattern METRIC = Pattern.compile("ops/s (\\S+)");

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "987|987",
                "12.5|12.5",
                "12,5|12.5",
                "0.125|0.125",
                "1234.567|1234.567",
                "1234,567|1234.567",
                "1,234.5|1234.5",
                "1.234,5|1234.5",
                "1,234,567|1234567",
                "1.234.567|1234567",
                "1.234e3|1234",
                ".5|0.5"
            })
    void parsesUnambiguousNumbersInEitherNotation(String text, double expected) throws IOException {
        assertThat(parse(text, null)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1.234|1.234|1234", "123,456|123456|123.456"})
    void ambiguousNumberNeedsTheDecimalSeparator(String text, double withPoint, double withComma) throws IOException {
        assertThatThrownBy(() -> parse(text, null))
                .isInstanceOf(ScoreParser.AmbiguousNumberException.class)
                .hasMessageContainingAll("'" + text + "', which is ambiguous", "--decimal-separator");
        assertThat(parse(text, DecimalSeparator.POINT)).isEqualTo(withPoint);
        assertThat(parse(text, DecimalSeparator.COMMA)).isEqualTo(withComma);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "1.2.3", "12,5", "NaN", "5ms"})
    void rejectsTextThatIsNotANumberInTheGivenNotation(String text) {
        assertThatThrownBy(() -> parse(text, DecimalSeparator.POINT)).hasMessageContaining("not a non-negative number");
    }

    private double parse(String text, DecimalSeparator separator) throws IOException {
        Path out = Files.writeString(directory.resolve("out"), "ops/s " + text + "\n");
        return ScoreParser.parseMetric(METRIC, separator, out, out);
    }
}
