package dev.holdup.cli.page;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.report.Formats;
import dev.holdup.cli.Holdup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The page that {@code holdup compare} writes, for a patch that removes one wait and adds a smaller one. */
class ComparisonPageIT {
    private static final int RUNS = 7;
    private static final List<String> SIDES = List.of("--base", "base", "--patched", "patched");

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @TempDir
    static Path directory;

    @BeforeAll
    static void compare() throws IOException {
        for (int run = 0; run < RUNS; run++) {
            writeFile("base/" + run + ".collapsed", formatStacks("read_queue", 400 + run, 50 + run));
            writeFile("patched/" + run + ".collapsed", formatStacks("</script>", 100 + run, 56 - run));
        }
        Holdup.in(directory).run("compare", SIDES, "-o", "page.html").succeeded();
    }

    /** A thousand samples in all. */
    private static String formatStacks(String site, int waiting, int constant) {
        return "main;bind;" + site + ";s_lock " + waiting + "\nmain;commit;s_lock " + constant + "\nmain;work "
                + (1000 - waiting - constant) + "\n";
    }

    private static void writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }

    @Test
    void showsTheVerdictsOfTheJsonAndADotPerRun() {
        JsonNode json = Holdup.in(directory)
                .run("compare", SIDES, "--format", "json")
                .succeeded()
                .json();
        BROWSER.open(directory.resolve("page.html"));
        assertThat(BROWSER.getText(".tile"))
                .contains(getExpectedTexts(json.get("wait")))
                .contains("better");
        assertThat(BROWSER.getTexts(".tile circle")).hasSize(2 * RUNS);
        assertThat(BROWSER.hover(BROWSER.find(".tile circle:last-child"))).contains(".collapsed", "patched");
        List<String> rows = BROWSER.getTexts("#sites tbody tr");
        assertThat(rows).hasSize(3);
        for (JsonNode site : json.get("sites")) {
            assertThat(rows)
                    .filteredOn(row -> row.startsWith(site.get("method").asString()))
                    .singleElement()
                    .asString()
                    .contains(getExpectedTexts(site));
        }
    }

    private static List<String> getExpectedTexts(JsonNode change) {
        String verdict = change.get("verdict").asString();
        if (!change.get("change").isNumber() || !change.get("high").isNumber()) {
            return List.of(verdict);
        }
        return List.of(
                verdict,
                formatField(change, "change"),
                formatField(change, "low") + " to " + formatField(change, "high"));
    }

    private static String formatField(JsonNode change, String field) {
        return Formats.formatSignedPercent(change.get(field).asDouble());
    }

    @Test
    void showsRemovedFramesAndColorsOnlySignificantChanges() {
        BROWSER.open(directory.resolve("page.html"));
        assertThat(BROWSER.getNodeLabels("differential", "gone")).containsExactly("read_queue", "s_lock");
        assertThat(BROWSER.getNodeLabels("differential", "new")).containsExactly("</script>", "s_lock");
        assertThat(BROWSER.getNodeLabels("differential", "less")).contains("bind");
        assertThat(BROWSER.getNodeLabels("differential", "noise")).containsExactly("commit", "s_lock");
        assertThat(BROWSER.hover(BROWSER.findNode("differential", "bind"))).contains("base 40%", "patched 10%", "-74%");
    }

    @Test
    void drawsBothSidesOnOneScaleAndZoomsThemTogether() {
        BROWSER.open(directory.resolve("page.html"));
        assertThat(BROWSER.getNodeWidth("patched", "commit"))
                .isCloseTo(BROWSER.getNodeWidth("base", "commit"), within(0.5));
        assertThat(BROWSER.getNodeWidth("patched", "all") / BROWSER.getNodeWidth("base", "all"))
                .isCloseTo(156.0 / 456, within(0.01));
        BROWSER.findNode("differential", "read_queue").click();
        assertThat(BROWSER.getNodeLabels("base")).contains("read_queue").doesNotContain("commit");
        assertThat(BROWSER.getNodeLabels("patched")).isEmpty();
        BROWSER.goBack();
        BROWSER.press("/", "commit");
        assertThat(BROWSER.getText("#patched mark")).isEqualTo("34% matches");
    }

    @Test
    void drawsASweepAsCurvesAndShowsAnyOfItsPoints() throws IOException {
        for (int clients : List.of(1, 4, 16)) {
            for (int run = 0; run < RUNS; run++) {
                writeFile("slow/c" + clients + "-" + run + ".txt", formatPgbenchLog(clients, 1000 + run));
                writeFile("fast/c" + clients + "-" + run + ".txt", formatPgbenchLog(clients, 1000 * clients + run));
            }
        }
        Holdup.in(directory)
                .run("compare", "--base", "slow", "--patched", "fast", "-o", "sweep.html")
                .succeeded();
        BROWSER.open(directory.resolve("sweep.html"));
        assertThat(BROWSER.getTexts("#curves .curve circle")).hasSize(2 * 3 * RUNS);
        assertThat(BROWSER.hover(BROWSER.find("#curves .curve:last-child .point:last-child")))
                .contains("16", "16,003");
        assertThat(BROWSER.getText(".tile")).contains("16,003", "better");
        BROWSER.click("#point-0");
        BROWSER.reload();
        assertThat(BROWSER.getText(".tile")).contains("1,003", "inconclusive");
    }

    @Test
    void labelsTheGraphsMeanAndTheTablesMedianAndMarksDirectionWithoutColor() {
        BROWSER.open(directory.resolve("page.html"));

        assertThat(BROWSER.hover(BROWSER.findNode("differential", "read_queue")))
                .contains("Mean change, with callees -100%", "Median change, as a call site -100%, better");
        assertThat(getLabelPrefix("gone")).contains("▼");
        assertThat(getLabelPrefix("new")).contains("▲");
    }

    private static String getLabelPrefix(String tone) {
        return (String) BROWSER.executeScript(
                "return getComputedStyle(arguments[0], '::before').content",
                BROWSER.find("#differential [data-tone=" + tone + "] div"));
    }

    @Test
    void showsTheZoomedNodesValuesAndTooltipsOnTap() {
        BROWSER.open(directory.resolve("page.html"));
        BROWSER.tap(BROWSER.find(".tile circle:last-child"));
        assertThat(BROWSER.getTooltip()).contains("patched");

        BROWSER.tap(BROWSER.findNode("differential", "bind"));
        assertThat(BROWSER.getTooltip()).startsWith("bind").contains("base 40%");
        assertThat(BROWSER.getText("#differential .total")).isEqualTo("Mean 40% → 10%");
    }

    @Test
    void keepsRowNamesInViewOnANarrowScreen() {
        BROWSER.setViewportWidth(400);
        BROWSER.open(directory.resolve("page.html"));
        int left = BROWSER.find("#sites tbody th").getRect().getX();

        assertThat((Number) BROWSER.executeScript(
                        "arguments[0].scrollLeft = 200; return arguments[0].scrollLeft",
                        BROWSER.find("#sites .scroll-area")))
                .extracting(Number::intValue)
                .isEqualTo(200);
        assertThat(BROWSER.find("#sites tbody th").getRect().getX()).isEqualTo(left);
    }

    @Test
    void showsASmallWorseRowAndHighlightsExactlyTheClickedSite() throws IOException {
        for (int run = 0; run < 10; run++) {
            int noise = run;
            String common = IntStream.range(0, 12)
                    .mapToObj(i -> "main;get" + i + ";s_lock " + (100 + noise) + "\n")
                    .collect(joining());
            writeFile("before/" + run, common + "main;get;s_lock " + (20 + run) + "\nmain;work 1000\n");
            writeFile("after/" + run, common + "main;get;s_lock " + (60 + run) + "\nmain;work 960\n");
        }
        openComparison("--base", "before", "--patched", "after");

        assertThat(BROWSER.getTexts("#sites .name")).hasSize(9).endsWith("get");
        BROWSER.click("#sites-12");
        assertThat(BROWSER.getNodeLabels("differential", "match")).containsExactly("get");
        assertThat(BROWSER.executeScript(
                        "const { top, bottom } = arguments[0].getBoundingClientRect(); return top > 0 && bottom < innerHeight",
                        BROWSER.find("#differential [data-tone=match]")))
                .isEqualTo(true);
    }

    @Test
    void colorsNothingWithTooFewRuns() {
        openComparison("--base", listRuns("base", 4), "--patched", listRuns("patched", 4));

        assertThat(BROWSER.getText("h1")).startsWith("No verdict");
        assertThat(BROWSER.getNodeLabels("differential", "noise")).contains("bind", "read_queue", "</script>");
        assertThat(BROWSER.getTexts(".verdict")).containsOnly("-");
    }

    @Test
    void labelsSharesOfTheFocusAsHigherOrLower() {
        openComparison(SIDES, "--focus", "main");

        assertThat(BROWSER.getText(".finding")).contains("Filters: --focus 'main'.");
        assertThat(BROWSER.getTexts("#sites1 .verdict"))
                .contains("higher", "lower")
                .doesNotContain("better", "worse");
    }

    @Test
    void aVariantHasOneColorInEveryChart() throws IOException {
        List<String> runs = new ArrayList<>();
        for (String variant : List.of("a", "b", "c")) {
            for (int threads : List.of(1, 2)) {
                writeFile("bench/" + variant + "/threads-" + threads + "/run-01.perf.txt.gz", "main;s_lock 1\n");
                runs.add("""
                        {"trial": {"variant": "%s", "threads": %d, "settings": {}, "round": 1, "recorded": true}, "score": 5}
                        """.formatted(variant, threads));
            }
        }
        writeFile("bench/bench.json", """
                {"format": 1, "rounds": 1, "runs": %s,
                 "plan": {"variants": {"a": "", "b": "", "c": ""}, "threads": [1, 2], "settings": {}, "warmupMillis": 0,
                          "lowerIsBetter": false, "perf": true, "unrecorded": false}}
                """.formatted(runs));
        openComparison("bench");

        assertThat(BROWSER.getText(".point h2")).endsWith("c against a");
        assertThat(BROWSER.find(".tile circle:last-child").getDomAttribute("data-tone"))
                .isEqualTo(BROWSER.find("#curves .curve:last-child").getDomAttribute("data-tone"))
                .isEqualTo("third");
    }

    private static List<String> listRuns(String side, int count) {
        return IntStream.range(0, count)
                .mapToObj(run -> side + "/" + run + ".collapsed")
                .toList();
    }

    private static void openComparison(Object... arguments) {
        Holdup.in(directory)
                .run("compare", List.of(arguments), "-o", "other.html")
                .succeeded();
        BROWSER.open(directory.resolve("other.html"));
    }

    private static String formatPgbenchLog(int clients, int tps) {
        return "transaction type: wal.sql\nnumber of clients: " + clients + "\nduration: 10 s\n"
                + "number of transactions actually processed: " + 10 * tps + "\n"
                + "tps = " + tps + ".0 (without initial connection time)\n";
    }
}
