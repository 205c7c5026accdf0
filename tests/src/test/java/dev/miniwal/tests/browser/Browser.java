package dev.miniwal.tests.browser;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** What a user does with a page, in whichever browser. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Driver started;
    private final RemoteWebDriver driver;

    Browser(Driver started) {
        this.started = started;
        this.driver = started.remote();
    }

    /** Loads the page afresh, though only the part after the # may differ. */
    void open(String url) {
        driver.get("about:blank");
        driver.get(url);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** The text of all that matches, read in one go, since the page may be redrawing. */
    String text(String selector) {
        String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')";
        return String.valueOf(driver.executeScript(script, selector));
    }

    boolean has(String selector) {
        return !driver.findElements(By.cssSelector(selector)).isEmpty();
    }

    private WebElement button(String label) {
        return driver.findElement(By.xpath("//button[normalize-space() = '" + label + "']"));
    }

    void click(String label) {
        button(label).click();
    }

    /** The second click as it comes once the first one's work is done, which a quick one may beat. */
    void doubleClick(String label) {
        click(label);
        await("the first click's work", () -> has("#bench[aria-busy=false]"));
        run("arguments[0].dispatchEvent(new MouseEvent('click', {detail: 2}))", button(label));
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void reload() {
        driver.navigate().refresh();
    }

    void back() {
        driver.navigate().back();
    }

    void forward() {
        driver.navigate().forward();
    }

    /** Works in a pop-up with a page of that size, since a browser's own window cannot be as narrow as a phone. */
    void inWindowOf(int width, int height, Runnable work) {
        String main = driver.getWindowHandle();
        run("window.open('about:blank', 'sized', `width=${arguments[0]},height=${arguments[1]}`)", width, height);
        await("the pop-up", () -> driver.getWindowHandles().size() > 1);
        driver.getWindowHandles().stream()
                .filter(handle -> !handle.equals(main))
                .forEach(driver.switchTo()::window);
        try {
            started.narrow().accept(width);
            await("a width of " + width, () -> run("return innerWidth").equals((long) width));
            work.run();
        } finally {
            driver.close();
            driver.switchTo().window(main);
        }
    }

    void press(CharSequence key) {
        new Actions(driver).sendKeys(key).perform();
    }

    /** Asks again after each frame that the browser draws. */
    void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited in vain for " + what + "\n" + consoleErrors() + "\n" + text("body"));
            }
            driver.executeAsyncScript("requestAnimationFrame(arguments[0])");
        }
    }

    void awaitText(String selector, String words) {
        await('"' + words + "\" in " + selector, () -> text(selector).contains(words));
    }

    /** The errors since the last call. */
    List<String> consoleErrors() {
        return started.errors().get();
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            started.stop().run();
        }
    }
}
