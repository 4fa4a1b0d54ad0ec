package dev.holdup.cli.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analyzer.model.Lock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times the page on trees of 200,000 nodes that are 300 deep. It runs only for {@code make bench-page}. */
class PageBenchmark {
    private static final int NODES = 200_000;
    private static final int DEPTH = 300;
    private static final int ROUNDS = 7;

    /** Resolves once the browser has painted what came before. */
    private static final String PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))";

    private static final String TIMED_CLICK = """
            const target = arguments[0];
            target.scrollIntoView({block: 'center'});
            await new Promise(done => setTimeout(done, 200));
            const start = performance.now();
            target.dispatchEvent(new MouseEvent('click', {bubbles: true}));
            await %s;
            return performance.now() - start;
            """.formatted(PAINTED);

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    /** Each new stack diverges from an earlier one within its last {@code fork} frames. */
    @ParameterizedTest
    @ValueSource(ints = {DEPTH - 1, 60, 8})
    void opensAndZooms(int fork, @TempDir Path directory) throws IOException {
        Path page = createProfile(fork).writePage(directory.resolve("large.html"));
        List<Double> opens = new ArrayList<>();
        List<Double> zooms = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            BROWSER.open(page);
            opens.add(
                    ((Number) BROWSER.executeScript("await " + PAINTED + "; return performance.now()")).doubleValue());
            Object box = BROWSER.executeScript("""
                    const boxes = [...document.querySelectorAll('#graph g:not(.narrow, [data-tone=fold], [data-tone=root]) rect')];
                    return boxes[Math.floor(boxes.length * arguments[0])];
                    """, (round + 0.5) / ROUNDS);
            zooms.add(((Number) BROWSER.executeScript(TIMED_CLICK, box)).doubleValue());
            assertThat(BROWSER.getText("#graph .zoomed")).startsWith("Zoomed");
            zooms.add(
                    ((Number) BROWSER.executeScript(TIMED_CLICK, BROWSER.find("#graph .zoomed button"))).doubleValue());
        }
        System.out.printf(
                Locale.ROOT,
                "forks in the last %3d frames: %.1f MB, opens in %s, zooms in %s%n",
                fork,
                Files.size(page) / 1e6,
                formatSummary(opens),
                formatSummary(zooms));
    }

    private static TestPageBuilder createProfile(int fork) {
        Random random = new Random(fork);
        Lock lock = new Lock("Journal.lock", "ReentrantLock", Lock.Kind.LOCK);
        TestPageBuilder profile = new TestPageBuilder();
        List<String[]> stacks = new ArrayList<>();
        for (int nodes = 0; nodes < NODES; ) {
            int shared = stacks.isEmpty() ? 0 : DEPTH - 1 - random.nextInt(fork);
            String[] stack = stacks.isEmpty()
                    ? new String[DEPTH]
                    : stacks.get(random.nextInt(stacks.size())).clone();
            for (int depth = shared; depth < DEPTH; depth++) {
                stack[depth] = "com.acme.Service" + random.nextInt(1000) + ".call" + random.nextInt(10);
            }
            stacks.add(stack);
            nodes += DEPTH - shared;
            profile.addWaits(
                    lock, "worker-" + random.nextInt(16), String.join(";", stack), 1, 1 / (0.01 + random.nextDouble()));
        }
        return profile;
    }

    private static String formatSummary(List<Double> millis) {
        Collections.sort(millis);
        return String.format(
                Locale.ROOT, "%.0f ms (worst %.0f)", millis.get(millis.size() / 2), Collections.max(millis));
    }
}
