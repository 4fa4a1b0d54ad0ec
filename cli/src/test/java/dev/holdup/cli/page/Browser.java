package dev.holdup.cli.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.cli.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Headless Chromium for one test class. A test fails if its page wrote to the console or made a network request. */
final class Browser implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    /** Selenium warns of each Chromium that is newer than itself. The logger must stay reachable to stay silent. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final List<String> openedUrls = new ArrayList<>();
    private ChromeDriver driver;

    @Override
    public void beforeAll(ExtensionContext context) {
        SELENIUM.setLevel(Level.SEVERE);
        LoggingPreferences logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.ALL);
        logs.enable(LogType.PERFORMANCE, Level.ALL);
        ChromeOptions options = new ChromeOptions()
                .setBinary(Prerequisites.tool("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking")
                .addArguments("--disable-component-update", "--disable-dev-shm-usage", "--window-size=1366,1000");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Prerequisites.tool("chromedriver").toFile())
                .build();
        driver = new ChromeDriver(service, options);
        driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(10));
        // Chromium's own start page is not under test.
        driver.get("about:blank");
        driver.manage().logs().get(LogType.PERFORMANCE);
        driver.manage().logs().get(LogType.BROWSER);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        List<String> requests = new ArrayList<>();
        for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
            JsonNode event = new ObjectMapper().readTree(entry.getMessage()).path("message");
            if (event.path("method").asString().equals("Network.requestWillBeSent")) {
                requests.add(event.at("/params/request/url").asString());
            }
        }
        assertThat(driver.manage().logs().get(LogType.BROWSER))
                .as("the console")
                .isEmpty();
        assertThat(requests).as("the requests").isNotEmpty().isSubsetOf(openedUrls);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (driver != null) {
            driver.quit();
        }
    }

    void open(Path page) {
        openedUrls.add(page.toUri().toString());
        load(page.toUri().toString());
    }

    /** Loads the current URL in a blank page, as the recipient of a link would. */
    void reload() {
        load(driver.getCurrentUrl());
    }

    private void load(String url) {
        driver.get("about:blank");
        driver.get(url);
    }

    void goBack() {
        executeScript("return new Promise(done => { addEventListener('popstate', () => done()); history.back(); })");
    }

    void setViewportWidth(int pixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) {
        scrollToCenter(find(selector)).click();
    }

    /** Taps {@code element} as on a touch screen. */
    void tap(WebElement element) {
        new Actions(driver)
                .setActivePointer(PointerInput.Kind.TOUCH, "finger")
                .click(scrollToCenter(element))
                .perform();
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    String getText(String selector) {
        return find(selector).getText();
    }

    /** The text of each match, without white space at its ends. */
    List<String> getTexts(String selector) {
        return queryStrings(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())", selector);
    }

    /** The labels of a flame graph's nodes, row by row. */
    List<String> getNodeLabels(String graph) {
        return queryLabels("#" + graph + " g.frame");
    }

    List<String> getNodeLabels(String graph, String tone) {
        return queryLabels("#" + graph + " g.frame[data-tone=" + tone + "]");
    }

    private List<String> queryLabels(String selector) {
        return queryStrings(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.getAttribute('name'))", selector);
    }

    /** Returns the first node with this {@code label}, scrolled to the center of the window. */
    WebElement findNode(String graph, String label) {
        WebElement node = (WebElement) executeScript("""
                const [graph, label] = arguments;
                const frames = [...document.querySelectorAll(`#${graph} g.frame`)];
                return frames.find(frame => frame.getAttribute('name') === label)?.firstChild;
                """, graph, label);
        assertThat(node).as("%s among %s", label, getNodeLabels(graph)).isNotNull();
        return scrollToCenter(node);
    }

    double getNodeWidth(String graph, String label) {
        return Double.parseDouble(findNode(graph, label).getDomAttribute("width"));
    }

    /** The tooltip of an element, on one line. */
    String hover(WebElement element) {
        new Actions(driver).moveToElement(scrollToCenter(element)).perform();
        return getTooltip();
    }

    String getTooltip() {
        return getText(".tooltip").replace('\n', ' ');
    }

    Object executeScript(String source, Object... arguments) {
        return driver.executeScript(source, arguments);
    }

    private List<String> queryStrings(String source, String selector) {
        return ((List<?>) executeScript(source, selector))
                .stream().map(String.class::cast).toList();
    }

    /** Keeps the sticky toolbar from covering {@code element}. */
    private WebElement scrollToCenter(WebElement element) {
        executeScript("arguments[0].scrollIntoView({block: 'center'})", element);
        return element;
    }
}
