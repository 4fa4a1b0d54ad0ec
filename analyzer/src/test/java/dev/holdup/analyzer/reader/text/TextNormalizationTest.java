package dev.holdup.analyzer.reader.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Measure;
import dev.holdup.analyzer.model.Profile;
import dev.holdup.analyzer.options.ReadOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** In every format, text that a mail client, logger or terminal has altered gives the same profile. */
class TextNormalizationTest {
    private static final Map<String, String> FORMATS = Map.of(
            "perf", PerfScriptParserTest.SAMPLES,
            "collapsed", CollapsedParserTest.STACKS,
            "LWLOCK_STATS", PostgresLogsTest.LWLOCKS,
            "pgbench", PostgresLogsTest.PGBENCH);

    private static final Map<String, UnaryOperator<String>> TRANSFORMATIONS = Map.ofEntries(
            Map.entry("CRLF", text -> text.replace("\n", "\r\n")),
            Map.entry("CR", text -> text.replace("\n", "\r")),
            Map.entry("byte-order mark", text -> "\uFEFF" + text),
            Map.entry("no final line end", String::stripTrailing),
            Map.entry("lost line ends", text -> text.replace("\n", " ")),
            Map.entry("double spacing", text -> text.replace("\n", "\n \n")),
            Map.entry("tabs as blanks", text -> text.replace("\t", "    ")),
            Map.entry("no indentation", text -> text.replaceAll("(?m)^[ \t]+", "")),
            Map.entry("no-break spaces", text -> text.replace(' ', '\u00A0')),
            Map.entry("colours", text -> text.replaceAll("(?m)^.+$", "\033[1m$0\033[0m")),
            Map.entry("decimal commas", text -> text.replaceAll("(\\d)\\.(\\d{6})", "$1,$2")),
            Map.entry(
                    "mail quoting",
                    text -> "On Monday, you wrote:\n" + text.replaceAll("(?m)^", "> > ") + "\nThanks\n"),
            Map.entry(
                    "other lines",
                    text -> text.replace("\n", "\nsomething else entirely\n")
                            .replace("\n\nsomething else entirely", "\n")),
            Map.entry("server log", text -> text.replaceAll("(?m)^", "2024-03-01 10:00:00.123 UTC [42] LOG:  ")),
            Map.entry("CI log", text -> text.replaceAll("(?m)^", "2024-03-01T10:00:00.1234567Z ")),
            Map.entry("syslog", text -> text.replaceAll("(?m)^", "Mar  1 10:00:00 host run[42]: ")),
            Map.entry("Compose log", text -> text.replaceAll("(?m)^", "db-1  | ")));

    private static List<Object> summarize(Profile profile) {
        List<Object> summary = new ArrayList<>(List.of(profile.statistics(), TextProfiles.countByStack(profile)));
        profile.counters()
                .forEach(row -> summary.add(List.of(
                        row.lock(),
                        row.instance(),
                        Arrays.stream(Measure.values()).map(row.measures()::get).toList())));
        return summary;
    }

    @TestFactory
    Stream<DynamicTest> eachTransformationPreservesTheProfile() {
        return FORMATS.entrySet().stream()
                .flatMap(format -> TRANSFORMATIONS.entrySet().stream()
                        .map(transformation -> DynamicTest.dynamicTest(
                                format.getKey() + " with " + transformation.getKey(),
                                () -> assertThat(summarize(TextProfiles.load(
                                                transformation.getValue().apply(format.getValue()))))
                                        .as(format.getKey() + " with " + transformation.getKey())
                                        .isEqualTo(summarize(TextProfiles.load(format.getValue()))))));
    }

    @Test
    void readsUtf16() {
        for (String text : FORMATS.values()) {
            assertThat(summarize(TextProfiles.loadIfKnown(text.getBytes(UTF_16), ReadOptions.DEFAULT)
                            .orElseThrow()))
                    .isEqualTo(summarize(TextProfiles.load(text)));
        }
    }

    @Test
    void readsCrLfAcrossABufferBoundary() {
        for (int padding = 0; padding < 8; padding++) {
            byte[] text = ("#".repeat(padding + 1) + "\r\n" + "a;b 1\r\n".repeat(20_000) + "?").getBytes(UTF_8);
            Profile profile =
                    TextProfiles.loadIfKnown(text, ReadOptions.DEFAULT).orElseThrow();
            assertThat(TextProfiles.countByStack(profile)).containsExactly(Map.entry("b < a", 20_000.0));
            assertThat(TextProfiles.getWarningText(profile, "lines-skipped")).contains("line 20002 ");
        }
    }
}
