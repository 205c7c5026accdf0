package dev.miniwal.testkit.spi.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.step.Grammar;
import dev.miniwal.testkit.spi.step.Step;
import dev.miniwal.wal.Safeguard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(3000)
class ExplorerTest {
    private static final int EFFORT = Integer.getInteger("miniwal.effort", 1);

    private static Explorer.Totals explore(long seed, int threads, long states, Map<String, String> settings) {
        return new Explorer(seed, settings, threads).explore(totals -> totals.states() < states);
    }

    private static Finding findWithout(Safeguard safeguard) {
        Map<String, String> settings = new HashMap<>(Map.of("disable_safeguards", safeguard.toString()));
        if (safeguard == Safeguard.SEND_ONLY_FLUSHED || safeguard == Safeguard.SYNC_BEFORE_REPLY) {
            // Only to save time: then every run has a standby.
            settings.put("hot_standby", "on");
        }
        return explore(1, 2, 5000, settings).finding().orElseThrow();
    }

    @Test
    void withEverySafeguardOnTheContractHolds() {
        Explorer.Totals totals = explore(7, 2, 300L * EFFORT, Map.of());
        assertThat(totals.finding()
                        .map(found -> Shrinker.shrink(found, best -> {}).toScenario("")))
                .isEmpty();
        assertThat(List.of("power cut", "panic", "recovery interrupted", "segment recycled", "page image replayed"))
                .allSatisfy(
                        path -> assertThat(totals.reached().get(path)).as(path).isPositive());
    }

    /** In this run two clients are given the slot to advance at once. */
    @Test
    void aSlotHasOneReaderAtATime() {
        assertThat(Generator.run(-3231626770126579816L, Map.of()).finding()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void withoutAnyOneItBreaks(Safeguard safeguard) {
        assertThat(findWithout(safeguard).failure().kind()).isNotIn(Failure.Kind.MISTAKE, Failure.Kind.STUCK);
    }

    @Test
    void aSeedGivesTheSameRunsOnAnyNumberOfThreads() {
        assertThat(explore(3, 1, 30, Map.of())).isEqualTo(explore(3, 3, 30, Map.of()));
    }

    @Test
    void aFindingShrinksToAScenarioThatFailsInTheSameWordsUntilItIsMended() {
        Finding shrunk = new Explorer(1, Map.of("disable_safeguards", "directory_sync"), 4)
                .shrink(findWithout(Safeguard.DIRECTORY_SYNC), best -> {});
        ScenarioFile scenario = ScenarioFile.parse("found", shrunk.toScenario("Found."));

        assertThat(shrunk.steps()).hasSizeLessThanOrEqualTo(15);
        assertThat(Report.of(scenario).problems()).singleElement().asString().contains(shrunk.explain());
        assertThat(String.join("\n", shrunk.explain())).contains("a sync of /data/pg_wal", ".java:");
        assertThat(Report.of(scenario, Map.of("disable_safeguards", ""), (verdict, stage) -> {})
                        .problems())
                .isEmpty();
    }

    @Test
    void theManualsFindingIsExplainedAsItSays() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("miniwal.root"), "docs/explorer.md"));
        String[] parts = page.split("```finding\n")[1].split("```")[0].split("\n\n");
        List<Step> steps =
                parts[0].lines().map(String::strip).map(Grammar::parse).toList();

        assertThat(String.join("\n", Finding.replay(steps).orElseThrow().explain()))
                .matches(Pattern.quote(parts[1].strip()).replace("...", "\\E.*\\Q"));
    }

    /** In this run the primary's flush ends inside a record when the standby is checked. */
    @Test
    void aStandbyThatHasHalfARecordHasCaughtUp() {
        assertThat(Generator.run(-4815017171727351486L, Map.of()).finding()).isEmpty();
    }
}
