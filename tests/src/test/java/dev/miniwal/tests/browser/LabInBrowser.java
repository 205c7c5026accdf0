package dev.miniwal.tests.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.Program;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The jar's {@code lab} command, used through its page. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LabInBrowser {
    private static final String OPEN = "The lab is open at ";
    private static final String MARKUP = "<img src=x><b id=planted>bold</b>";

    private Path files;
    private Browser browser;
    private Process lab;
    private String url;

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
        files = directory;
        browser = new Browser(driver(files));
        startLab(0);
    }

    /** Starts a browser that downloads into a directory. */
    abstract Driver driver(Path downloads) throws IOException;

    /** Whether to run the tests of the page's own logic too, which is the same in every browser. */
    boolean isThorough() {
        return true;
    }

    private void startLab(int port) throws IOException {
        lab = Miniwal.jar("lab", "-p", port).start();
        Program.drain(lab.getErrorStream()).thenAccept(System.err::print);
        String line = lab.inputReader(UTF_8).readLine();
        assertThat(line).startsWith(OPEN);
        url = line.substring(OPEN.length());
    }

    @BeforeEach
    void forgetEarlierWork() {
        browser.open(url);
        browser.awaitText("#lessons", "frontier");
        browser.run("sessionStorage.clear(); localStorage.clear()");
    }

    @AfterEach
    void theConsoleIsClean() {
        assertThat(browser.consoleErrors()).isEmpty();
    }

    @AfterAll
    void stop() {
        if (lab != null) {
            lab.destroyForcibly().onExit().join();
        }
        if (browser != null) {
            browser.close();
        }
    }

    private void awaitRest() {
        browser.await("the steps to end", () -> browser.has("#bench[aria-busy=false]"));
    }

    private void click(String label) {
        browser.click(label);
        awaitRest();
    }

    private void type(String sql) {
        browser.find("#sql textarea").sendKeys(sql, Keys.ENTER);
        awaitRest();
    }

    private void stepOnTo(String step) {
        do {
            assertThat(browser.has(".upcoming"))
                    .as("a step to come, before %s", step)
                    .isTrue();
            browser.press(Keys.ARROW_RIGHT);
        } while (!browser.text(".current .command").startsWith(step));
    }

    @Test
    void theFrontierLessonGoesBothWays() {
        browser.open(url);
        browser.awaitText("#lessons", "frontier");
        browser.find("a[href='#lesson-11']").click();
        awaitRest();

        stepOnTo("bob puts");
        assertThat(browser.text("#status")).contains("Hidden until").doesNotContain("would", "Safeguard off");
        click("Commits");
        assertThat(browser.text("#panel")).contains("Hidden until").doesNotContain("kept");
        click("peek");
        assertThat(browser.text("#status")).contains("would lose no commit");
        assertThat(browser.text("#panel")).contains("kept");
        stepOnTo("recover");
        browser.awaitText(".verdict", "kept, 0 lost");
        stepOnTo("check contract");
        assertThat(browser.text(".current .output")).isEqualTo("the contract holds");

        stepOnTo("bob puts");
        click("peek");
        assertThat(browser.text("#status")).contains("would lose 1 acknowledged commit", "off: rename_frontier");
        assertThat(browser.text(".file.after-cut.wrong")).contains("holds log of");
        stepOnTo("recover");
        browser.awaitText(".verdict", "kept, 1 lost");
        stepOnTo("check contract");
        assertThat(browser.text(".current .output")).contains("was acknowledged, and is lost");

        assertThat(browser.text("#status")).contains("1 acknowledged commit has been lost");

        click("Compare");
        assertThat(browser.text("#change option:checked")).isEqualTo("rename_frontier on");
        click("Play again");
        browser.awaitText(".endings .ending:last-child", "the contract holds");
        assertThat(browser.text(".endings .ending:last-child")).doesNotContain("lost");
        assertThat(browser.text(".endings .ending:first-child")).contains("BROKEN");

        browser.press(Keys.ARROW_LEFT);
        assertThat(browser.text(".current .command")).isEqualTo("recover");
        assertThat(browser.has(".unmet")).isFalse();
    }

    @Test
    @EnabledIf("isThorough")
    void thePlaygroundsButtonsLoseACommitPastTheFrontier() {
        browser.open(url + "#playground");
        awaitRest();
        click("Hold a rename");
        click("Release");
        for (String step : List.of("stop", "set disable_safeguards = rename_frontier", "start")) {
            browser.find("#sql option[value='']").click();
            type(step);
        }
        click("Hold a rename");
        click("Switches");
        browser.find("#rename_frontier").click();
        browser.awaitText("#problem", "a thread is held");
        click("Dismiss");
        type("set disable_safeguards = ''");
        assertThat(browser.text("#status")).contains("Safeguard off: rename_frontier", "Only from the next start");
        assertThat(browser.find("#actions .release").isDisplayed()).isTrue();
        for (int i = 0; i < 5 && !browser.text("#status").contains("would lose 1"); i++) {
            click("Switch segment");
            click("Commit");
        }
        click("Cut the power");
        click("Recover");
        browser.find("#sql option[value='alice']").click();
        type("check contract");

        assertThat(browser.text(".current .output")).contains("was acknowledged, and is lost");
    }

    @Test
    void thePlaygroundSavesAsAScenarioThatPasses() throws IOException {
        browser.open(url + "#playground");
        awaitRest();
        type("insert into notes values ('" + MARKUP + "') returning note");
        assertThat(browser.text(".current .output")).contains(MARKUP);
        click("Records");
        browser.awaitText(".bytes", "CRC-32C");

        click("Switches");
        browser.find("#wal_preallocate-off").click();
        awaitRest();
        click("Load");
        click("Latency");
        assertThat(browser.has(".chart .stalled")).isTrue();
        click("Checkpoint");
        assertThat(browser.text(".file.seen")).contains("old log of 01");

        click("Kill");
        browser.press(Keys.ARROW_LEFT);
        click("Async commit");
        click("Dismiss");
        click("Cut the power");
        click("Recover");
        browser.awaitText(".verdict", "had not left the log's buffers");
        click("Fail a sync");
        click("Commit");
        assertThat(browser.text("#status")).contains("Panicked");
        click("Recover");
        click("Check contract");
        assertThat(browser.text(".current .output")).isEqualTo("the contract holds");
        click("Fail a sync");
        assertThat(browser.has("#planted, #bench img")).isFalse();

        click("Save as a scenario");
        Path saved = files.resolve("playground.scenario");
        browser.await("the download", () -> saved.toFile().length() > 0);
        assertThat(Files.readString(saved)).contains("| the contract holds").doesNotContain("kill");
        Miniwal.run("run", saved).success();
    }

    @Test
    void aFileOpensAsTextAndShowsWhereItFails() throws IOException {
        browser.open(url);
        browser.awaitText("#lessons", "frontier");
        browser.find("#file").sendKeys(write("notes.txt", "Buy milk."));
        browser.awaitText("#problem", "Line 1, column 1: expected \"miniwal scenario 1\"");

        browser.find("#file").sendKeys(write("found.scenario", """
                miniwal scenario 1

                Prose with %s in it.

                    create ledger
                    fail the next sync of pg_wal/0*
                    alice puts row 1 of 10 bytes
                    | commit 1 acknowledged
                """.formatted(MARKUP)));
        browser.awaitText("#count", "of 3");
        stepOnTo("alice puts");

        assertThat(browser.text("#story")).contains(MARKUP, "(08007)", "The file expects instead");
        assertThat(browser.has("#planted, #bench img")).isFalse();
    }

    private void openAt(String place) {
        browser.open(url + "#" + place);
        awaitRest();
    }

    /** Does not wait for the steps after the place. */
    private void glanceAt(String place) {
        browser.open(url + "#" + place);
        browser.awaitText("#count", "step " + place.replaceFirst(".*/", "") + " of");
    }

    private void assertAt(String count) {
        browser.awaitText("#bench[aria-busy=false] #count", count);
    }

    @Test
    @EnabledIf("isThorough")
    void theAddressHoldsTheStepAndTheRemoteAlwaysGoesOn() {
        openAt("lesson-4/3");
        assertAt("step 3 of");
        browser.find("#position").sendKeys(Keys.ARROW_RIGHT);
        assertAt("step 4 of");
        browser.await("the remote to go on", () -> {
            browser.press(Keys.PAGE_DOWN);
            return !browser.text("#count").contains("step 4 of");
        });
        String place = browser.text("#count");
        browser.reload();
        assertAt(place);
        browser.find("nav a").click();
        browser.awaitText(".short", "Short path");
        browser.back();
        assertAt(place);

        browser.find("#position").sendKeys(Keys.END);
        assertThat(browser.text(".onward")).isEqualTo("On the short path, lesson 5: Checkpoints and the redo point →");
        click("Take over");
        type("select 'mine' as whose");
        browser.back();
        browser.await("the lesson", () -> browser.find("#take-over").isDisplayed());
        browser.forward();
        browser.awaitText(".current .output", "mine");
    }

    @Test
    @EnabledIf("isThorough")
    void noStepIsLostUnasked() throws IOException {
        openAt("playground");
        browser.doubleClick("Commit");
        assertAt("step 7 of 7");
        type("insert into notes values ('kept')");
        type("select 1 / 0 &");
        click("Wait 1 s");
        assertThat(browser.text(".current .failed")).contains("alice failed in the background");
        browser.reload();
        assertAt("step 10 of 10");
        browser.find("#file").sendKeys(write("bad.scenario", "Buy milk."));
        browser.awaitText("#problem", "Line 1");
        assertAt("step 10 of 10");

        browser.open(url + "#playground/7");
        assertAt("step 7 of 10");
        browser.find("#sql option[value='']").click();
        for (String[] refused :
                new String[][] {{"cut pwer", "not a step"}, {"set fsink = on", "fsync"}, {"recover", "already running"}
                }) {
            browser.find("#sql textarea").clear();
            type(refused[0]);
            browser.awaitText("#problem", refused[1]);
            assertAt("step 7 of 10");
        }
        click("Save as a scenario");
        browser.awaitText("#problem", "leaves out 3 later steps");
        Path saved = files.resolve("playground.scenario");
        browser.await("the download", () -> saved.toFile().length() > 0);
        Files.delete(saved);
        click("Kill");
        assertAt("step 8 of 8");
        click("Start over");
        assertAt("step 6 of 6");
        click("Undo");
        assertAt("step 8 of 8");
        click("Undo");
        assertAt("step 10 of 10");
    }

    @Test
    @EnabledIf("isThorough")
    void aFindingEndsWhereTheTerminalEndsIt() throws IOException {
        browser.open(url);
        browser.awaitText("#lessons", "frontier");
        browser.find("#file").sendKeys(write("finding.scenario", """
miniwal scenario 1
    set disable_safeguards = checkpoint_sync
    create ledger
    alice> checkpoint
    cut power, keeping nothing
    recover
    check contract
"""));
        assertAt("of 5");
        browser.find("#position").sendKeys(Keys.END);
        assertThat(browser.text("#status")).contains("Cannot start", "The contract is broken");
        assertThat(browser.text("#story")).contains("It needed a sync of", "1 later step unplayed");
        browser.awaitText("#panel", "Recovery failed");
        browser.find("#position").sendKeys(Keys.ARROW_LEFT, Keys.ARROW_LEFT);
        assertThat(browser.text("#status")).contains("would leave a database that cannot start");
        assertThat(browser.text("[role=tab][aria-selected=true]")).isNotEqualTo("Recovery");
        browser.press("4");
        browser.awaitText("#panel", "CHECKPOINT");
    }

    @Test
    void nothingIsCutOffOnAProjectorOrAPhone() {
        String tooWide =
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.tagName + e.id + '.' + e.className)";
        for (String place : List.of("lesson-2/7", "lesson-14/12")) {
            glanceAt(place);
            assertThat((List<?>) browser.run(tooWide, "html, #story, .step, .output"))
                    .isEmpty();
        }
        browser.inWindowOf(390, 720, () -> {
            openAt("playground");
            for (String tab : browser.text("[role=tab]").lines().toList()) {
                browser.press(String.valueOf(
                        browser.text("[role=tab]").lines().toList().indexOf(tab) + 1));
                assertThat((List<?>) browser.run(tooWide, "html, #picture, #controls, #panel"))
                        .as(tab)
                        .isEmpty();
            }
        });
    }

    @Test
    @EnabledIf("isThorough")
    void aLessonBringsItsTabForward() {
        glanceAt("lesson-10/10");
        assertThat(browser.text(".chart .stalled")).contains("ms");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(files.resolve(name), text).toString();
    }

    @Test
    @EnabledIf("isThorough")
    void aLostServerIsShownAndTheTabCarriesOnWithTheNext() throws IOException {
        browser.open(url + "#playground");
        awaitRest();
        type("insert into notes values ('from before')");
        int port = URI.create(url).getPort();
        assertThat(Miniwal.run("lab", "-p", port).refusal()).contains("cannot listen on port " + port);

        lab.destroy();
        assertThat(lab.onExit().join().exitValue()).isZero();
        click("Commit");
        assertThat(browser.find("#lost").isDisplayed()).isTrue();

        startLab(port);
        type("select * from notes");
        assertThat(browser.text(".current .output")).contains("from before");
        assertThat(browser.find("#lost").isDisplayed()).isFalse();
        assertThat(browser.consoleErrors()).allMatch(error -> error.contains("net::ERR_"));
    }
}
