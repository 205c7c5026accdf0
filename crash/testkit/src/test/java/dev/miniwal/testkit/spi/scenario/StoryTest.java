package dev.miniwal.testkit.spi.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StoryTest {
    private static String storyOf(String steps) {
        List<String> problems = Report.of(ScenarioFile.parse("story", ScenarioFile.HEADER + "\n" + steps.indent(4)))
                .problems();
        assertThat(problems).hasSize(1);
        return problems.get(0);
    }

    @Test
    void aCommitBehindTheRedoPointIsTracedToTheCheckpoint() {
        assertThat(storyOf("""
                set disable_safeguards = commit_interlock
                create ledger
                hold at commit-before-mark
                alice puts row 1 of 100 bytes &
                wait until held at commit-before-mark
                bob> checkpoint &
                wait 1s
                release commit-before-mark
                wait for alice
                cut power, keeping nothing
                recover
                check contract
                """))
                .contains(
                        "Replay skipped that record",
                        "(CheckpointProtocol.java:",
                        "had not yet returned",
                        "no loss from the disk")
                .doesNotContain("ahead of its log", "The power cut");
    }

    @Test
    void aPageAheadOfTheLogIsNamedAndHarmlessLossesAreNot() {
        assertThat(storyOf("""
                seed 7363
                set disable_safeguards = wal_before_data
                create ledger
                alice> checkpoint
                alice deletes a table, asynchronously
                cut power after the 8th change, keeping nothing
                stop
                recover
                check contract
                alice puts row 1 of 45 bytes
                check contract
                """))
                .contains("Replay never came to that record", "written ahead of its log", "(PageFile.java:")
                .doesNotContain("The power cut");
    }

    @Test
    void ofTwoLossesOnlyTheOneThatMattersIsTold() {
        assertThat(storyOf("""
                set disable_safeguards = directory_sync
                set wal_preallocate = off
                create ledger
                alice> select pg_switch_wal()
                alice puts row 1 of 100 bytes
                alice> select pg_wal_preallocate('3MB')
                cut power, keeping nothing
                recover
                check contract
                """))
                .contains("to /data/pg_wal/000000010000000000000002.\n")
                .doesNotContain("more like it");
    }
}
