package dev.holdup.cli.page;

import static dev.holdup.analyzer.model.SampleAggregate.Activity.PARKED;
import static dev.holdup.analyzer.model.SampleAggregate.Activity.SPINNING;
import static dev.holdup.analyzer.model.SampleAggregate.Activity.WORKING;
import static dev.holdup.analyzer.model.SampleAggregate.Clock.CPU;
import static dev.holdup.analyzer.model.SampleAggregate.Clock.WALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.analyzer.model.HolderState;
import dev.holdup.analyzer.model.Lock;
import dev.holdup.analyzer.model.RecordingWarning;
import dev.holdup.analyzer.model.Timeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Clicks through the page of a profile with known values. */
class ProfilePageIT {
    private static final Lock JOURNAL = new Lock("Journal.lock", "ReentrantLock", Lock.Kind.LOCK);
    private static final Lock STATS = new Lock("Stats.hits", "AtomicLong", Lock.Kind.CAS);
    private static final Lock POOL = new Lock("Pool.free", "Condition", Lock.Kind.OTHER);
    private static final String LOCKING = ";java.util.concurrent.locks.ReentrantLock.lock";
    private static final String APPEND = ";com.acme.Journal.append" + LOCKING;

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @TempDir
    static Path directory;

    private static Path page;

    @BeforeAll
    static void writePage() throws IOException {
        TestPageBuilder profile = new TestPageBuilder();
        profile.addWaits(JOURNAL, "web-1", "App.main;App.pay" + APPEND, 1000, 6);
        profile.addWaits(JOURNAL, "web-2", "App.main;App.refund" + APPEND, 10, 2);
        profile.addWaits(STATS, "web-2", "App.main;App.refund;Stats.hit", 5000, 2);
        profile.addWaits(POOL, "web-1", "App.main;Pool.borrow", 3, 30);
        profile.addBlame(
                JOURNAL, "App.main;Journal.rotate", ";sun.nio.ch.FileChannelImpl.force", HolderState.OFF_CPU, 7);
        profile.addBlame(JOURNAL, "App.main;App.pay;com.acme.Journal.append", "", HolderState.RUNNING, 1);
        profile.addSamples(CPU, "App.main;App.pay", WORKING, null, 70);
        profile.addSamples(CPU, "App.main;App.pay" + APPEND, SPINNING, JOURNAL, 30);
        profile.addSamples(WALL, "App.main;App.pay" + APPEND, PARKED, JOURNAL, 400);
        profile.builder.setTimeline(
                new Timeline(1_000_000_000, Map.of(JOURNAL, List.of(1e9, 7e9, 0.0), STATS, List.of(2e9))));
        profile.builder.addWarning(new RecordingWarning.Notice("data-loss", "JFR lost 12 kB of events."));
        page = profile.writePage(directory.resolve("known.html"));
    }

    @BeforeEach
    void open() {
        BROWSER.open(page);
    }

    @Test
    void showsWorstLockHolderAndRecordingSettings() throws IOException {
        assertThat(BROWSER.getText("h1"))
                .isEqualTo("Threads waited 8.0 s for Journal.lock in Journal.append."
                        + " Journal.rotate held it, off CPU in FileChannelImpl.force.");
        assertThat(BROWSER.getText(".finding")).contains("10.0 s");
        assertThat(BROWSER.getTexts(".warnings li")).containsExactly("JFR lost 12 kB of events.");
        assertThat(BROWSER.getText("#recording")).contains("app.jfr", "wall interval", "10 ms", "holdup.Park", "1,234");
        assertThat(Files.readString(page)).doesNotContain("/home/someone");
    }

    @Test
    void sortsLocksByAnyColumnBothWays() {
        assertThat(BROWSER.getTexts("#locks .name")).containsExactly("Journal.lock", "Stats.hits");
        BROWSER.click("#locks-by-" + BROWSER.getTexts("#locks thead th").indexOf("Waits"));
        assertThat(BROWSER.getTexts("#locks .name")).containsExactly("Stats.hits", "Journal.lock");
        BROWSER.press(Keys.ENTER);
        assertThat(BROWSER.getTexts("#locks .name")).containsExactly("Journal.lock", "Stats.hits");
    }

    @Test
    void selectingALockShowsItsWaitersAndHolders() {
        assertThat(BROWSER.getTexts("#sites tbody tr > *"))
                .containsExactly("Journal.append:7", "8.0 s", "80%", "1,010");
        assertThat(BROWSER.getText("#holders tbody tr")).contains("Journal.rotate:7", "FileChannelImpl.force", "7.0 s");
        assertThat(BROWSER.getNodeLabels("waiting", "site")).containsOnly("Journal.append");
        assertThat(BROWSER.getNodeLabels("holding"))
                .containsSubsequence("Journal.rotate", "[holding Journal.lock]", "FileChannelImpl.force", "[off CPU]");

        BROWSER.click("#locks-1");
        assertThat(BROWSER.getNodeLabels("waiting"))
                .containsExactly("all", "App.main", "App.refund", "Stats.hit", "[waiting for Stats.hits]");
        assertThat(BROWSER.getText(".holders")).contains("A CAS loop has no holder");
        BROWSER.click("#only");
        assertThat(BROWSER.getText("#graph .total")).isEqualTo("2.0 s · 5,000 waits");

        BROWSER.click("#others-0");
        assertThat(BROWSER.getText("#waiting .total")).isEqualTo("30.0 s · 3 waits");
    }

    @Test
    void waiterGraphFillsItsContainerWithAndWithoutHolders() {
        for (String lock : List.of("#locks-1", "#locks-0")) {
            BROWSER.click(lock);
            assertThat(BROWSER.getNodeWidth("waiting", "all"))
                    .isCloseTo(BROWSER.find("#waiting .canvas").getSize().getWidth(), within(2.0));
        }
    }

    @Test
    void showsHistogramAndTimeline() {
        assertThat(BROWSER.getTexts(".histogram .bin")).hasSize(2);
        assertThat(BROWSER.hover(BROWSER.find(".histogram .bin"))).contains("1,000 (99%)", "6.0 s (75%)");
        assertThat(BROWSER.getTexts("#timeline p")).containsExactly("Journal.lockpeak 7", "Stats.hitspeak 2");
        assertThat(BROWSER.hover(BROWSER.find("svg.lane"))).contains("1.0 s", "7 on average");
    }

    @Test
    void hasAGraphForEachMeasureAndMarksWaitingSamples() {
        Map<String, String> totals = Map.of(
                "wait", "10.0 s",
                "blame", "8.0 s",
                "spin", "2.5 s",
                "park", "7.5 s",
                "cas", "12,020 CAS failures",
                "other", "30.0 s");
        totals.forEach((graph, total) -> {
            BROWSER.click("#tab-" + graph);
            assertThat(BROWSER.getText("#graph .total")).startsWith(total);
        });
        BROWSER.click("#tab-wall");
        assertThat(BROWSER.getNodeLabels("graph", "parked")).containsExactly("[parked on Journal.lock]");
        BROWSER.click("#tab-cpu");
        assertThat(BROWSER.getNodeLabels("graph", "machinery")).containsExactly("ReentrantLock.lock");
        assertThat(BROWSER.hover(BROWSER.findNode("graph", "[spinning on Journal.lock]")))
                .contains("30 samples · 300 ms", "Of total 30%");
        assertThat(BROWSER.getTexts("section:has(#graph) .legend li")).contains("Spinning", "Lock machinery");
    }

    @Test
    void storesZoomInUrlAndHistory() {
        double totalWidth = BROWSER.getNodeWidth("graph", "all");
        assertThat(BROWSER.getNodeWidth("graph", "App.refund")).isCloseTo(0.4 * totalWidth, within(0.5));
        BROWSER.findNode("graph", "App.refund").click();
        assertThat(BROWSER.hover(BROWSER.findNode("graph", "Stats.hit")))
                .contains("2.0 s", "Of parent 50%", "Of total 20%");
        BROWSER.findNode("graph", "Stats.hit").click();

        BROWSER.goBack();
        assertThat(BROWSER.getNodeWidth("graph", "Stats.hit")).isCloseTo(totalWidth / 2, within(0.5));
        BROWSER.reload();
        assertThat(BROWSER.getNodeLabels("graph")).contains("Journal.append").doesNotContain("App.pay");
        BROWSER.click("#graph .zoomed button");
        assertThat(BROWSER.getNodeLabels("graph")).contains("App.pay");
    }

    @Test
    void searchCountsNestedMatchesOnceAndAddsOneHistoryEntry() {
        BROWSER.press("/", "journal");
        assertThat(BROWSER.getText("#graph mark")).isEqualTo("80% matches");
        assertThat(BROWSER.getNodeLabels("graph", "match"))
                .containsOnly("Journal.append", "[waiting for Journal.lock]");
        BROWSER.press(".*");
        assertThat(BROWSER.getText("#graph mark")).isEqualTo("No match");
        BROWSER.goBack();
        assertThat(BROWSER.getTexts("mark")).isEmpty();
        BROWSER.click("#holders-0");
        assertThat(BROWSER.getText("#holding mark")).isEqualTo("87.5% matches");
    }

    @Test
    void invertsHidesLockFramesAndGroupsByThread() {
        BROWSER.click("#callers");
        assertThat(BROWSER.getNodeLabels("waiting"))
                .startsWith("all", "[waiting for Journal.lock]", "ReentrantLock.lock", "Journal.append", "App.pay");
        assertThat(BROWSER.hover(BROWSER.findNode("waiting", "App.refund"))).contains("2.0 s", "Of parent 25%");
        BROWSER.click("#hide");
        assertThat(BROWSER.getNodeLabels("waiting")).startsWith("all", "[waiting for Journal.lock]", "Journal.append");
        BROWSER.click("#callers");
        BROWSER.click("#threads");
        BROWSER.reload();
        assertThat(BROWSER.getNodeLabels("graph"))
                .startsWith("all", "web-1", "web-2")
                .doesNotContain("ReentrantLock.lock");
        assertThat(BROWSER.hover(BROWSER.findNode("graph", "web-2"))).contains("4.0 s");
        assertThat(BROWSER.getText("#graph .total")).startsWith("10.0 s");
    }

    @Test
    void worksByKeyboard() {
        BROWSER.find("#locks-0").sendKeys(Keys.TAB);
        BROWSER.press(Keys.ENTER);
        assertThat(BROWSER.getText("#chosen-lock h2")).startsWith("Stats.hits");
        assertThat((String) BROWSER.executeScript("return document.activeElement.id"))
                .isEqualTo("locks-1");

        BROWSER.find("#only").sendKeys(Keys.TAB);
        BROWSER.press(Keys.DOWN, Keys.DOWN, Keys.RIGHT);
        assertThat(BROWSER.getTooltip()).startsWith("App.refund");
        BROWSER.press(Keys.ENTER);
        assertThat(BROWSER.getText("#graph .zoomed")).startsWith("Zoomed to 40%");
        assertThat(BROWSER.getText("#graph .total")).startsWith("4.0 s");
        BROWSER.press(Keys.ESCAPE);
        assertThat(BROWSER.getTexts(".zoomed")).isEmpty();
    }

    @Test
    void fitsANarrowViewport() {
        BROWSER.setViewportWidth(360);
        BROWSER.reload();
        assertThat((Long) BROWSER.executeScript("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(360);
        assertThat(BROWSER.getNodeWidth("holding", "all")).isBetween(280.0, 360.0);
    }

    @Test
    void namesStayTextAndCanBeSearched() throws IOException {
        List<String> names = List.of("</script>", "<init>", "a\"b", "Foo$Bar", "锁", "<!--<img src=x>", "{{data}}\\");
        TestPageBuilder profile = new TestPageBuilder();
        for (String name : names) {
            profile.addWaits(new Lock("L" + name, "T" + name, Lock.Kind.LOCK), "T" + name, "F" + name, 1, 1);
        }
        BROWSER.open(profile.writePage(directory.resolve("names.html")));
        BROWSER.click("#threads");
        for (String name : names) {
            assertThat(BROWSER.getTexts("#locks .name")).contains("L" + name);
            BROWSER.press("/", name);
            assertThat(BROWSER.getText("#graph mark")).isEqualTo("14.3% matches");
            assertThat(BROWSER.hover(BROWSER.findNode("graph", "F" + name))).startsWith("F" + name);
            assertThat(BROWSER.getTexts("#graph [data-tone=match]")).hasSize(3).allMatch(label -> label.contains(name));
            BROWSER.click("h1");
        }
        BROWSER.reload();
        assertThat(BROWSER.getNodeLabels("graph", "match")).contains("F" + names.get(names.size() - 1));
    }

    @Test
    void foldsDeepStacksButNeverAMatch() throws IOException {
        TestPageBuilder profile = new TestPageBuilder();
        String deep = IntStream.range(0, 300).mapToObj(i -> "Deep.f" + i).collect(Collectors.joining(";"));
        profile.addWaits(JOURNAL, "main", deep + APPEND, 1, 1);
        BROWSER.open(profile.writePage(directory.resolve("deep.html")));
        assertThat(BROWSER.getNodeLabels("graph")).startsWith("all", "⋯ 298 frames", "Deep.f298", "Deep.f299");
        BROWSER.press("/", "f150");
        assertThat(BROWSER.getNodeLabels("graph", "match")).containsExactly("Deep.f150");
        BROWSER.findNode("graph", "⋯ 148 frames").click();
        assertThat(BROWSER.getNodeLabels("graph")).hasSize(304);
    }

    @Test
    void reportsPrunedNodesAndKeepsTheirWeight() throws IOException {
        TestPageBuilder profile = new TestPageBuilder();
        String tail = ";Deep.call".repeat(99);
        for (int stack = 0; stack < 3000; stack++) {
            profile.addSamples(CPU, "App.main;App.f" + stack + tail, WORKING, null, stack == 0 ? 7001 : 1);
        }
        BROWSER.open(profile.writePage(directory.resolve("pruned.html")));
        assertThat(BROWSER.getText("#graph .note")).contains("299,900 smallest were pruned");
        assertThat(BROWSER.hover(BROWSER.findNode("graph", "App.main"))).contains("10,000 samples");
    }
}
