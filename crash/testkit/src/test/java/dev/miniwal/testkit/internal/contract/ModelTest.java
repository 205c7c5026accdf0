package dev.miniwal.testkit.internal.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModelTest {
    private final Model model = new Model();

    private Commit begin(String owner) {
        return model.begin(new Posting(owner, Posting.Kind.ROWS, 1, 2, 30, Posting.Ending.COMMIT));
    }

    private Commit commit(String owner, boolean synchronous) {
        Commit commit = begin(owner);
        model.returned(commit, synchronous);
        return commit;
    }

    private static Contents ledgerOf(Commit... commits) {
        Contents contents = Contents.empty();
        Stream.of(commits).forEach(contents::apply);
        return contents;
    }

    private String verdictOn(Contents contents) {
        return model.check(contents).map(Violation::message).orElse("holds");
    }

    private String afterACrash(Commit... survivors) {
        model.ended(false);
        return verdictOn(ledgerOf(survivors));
    }

    @Test
    void anAcknowledgedCommitMustSurvive() {
        Commit promised = commit("alice", true);
        assertThat(afterACrash(promised)).isEqualTo("holds");
        assertThat(afterACrash()).isEqualTo("commit 1 by alice was acknowledged, and is lost");
    }

    @Test
    void aCommitInDoubtMayGoEitherWayButOnlyOnce() {
        Commit kept = begin("alice");
        Commit dropped = begin("bob");
        assertThat(afterACrash(kept)).isEqualTo("holds");
        assertThat(afterACrash()).contains("alice was there after a recovery");
        assertThat(afterACrash(kept, dropped)).contains("bob was gone after a recovery");
    }

    @Test
    void anAsynchronousCommitMayBeLostOnlyToACrash() {
        commit("alice", false);
        assertThat(verdictOn(ledgerOf())).endsWith("though nothing has crashed");
        assertThat(afterACrash()).isEqualTo("holds");
        commit("bob", false);
        model.ended(true);
        assertThat(verdictOn(ledgerOf())).isEqualTo("commit 2 by bob was acknowledged, and is lost");
    }

    @Test
    void whatSurvivesIsAPrefixOfTheOrderThatClientsSaw() {
        Commit overlapping = begin("carol");
        commit("alice", false);
        Commit later = commit("bob", false);
        assertThat(afterACrash(later))
                .isEqualTo("commit 2 by alice is lost, though the later commit 3 by bob is there");
        assertThat(afterACrash(overlapping)).isEqualTo("holds");
    }

    @Test
    void aRolledBackTransactionMustBeAbsent() {
        Commit undone = begin("alice");
        model.rolledBack(undone);
        assertThat(afterACrash(undone)).endsWith("was rolled back, and is there");
    }

    @Test
    void everyRowMustBeAsItWasWritten() {
        Contents found = ledgerOf(commit("alice", true));
        found.rows().put(new Contents.Key("ledger", "alice", 2), new Contents.Cell(1, "torn"));
        assertThat(verdictOn(found)).endsWith("row 2 of alice holds the wrong bytes");
        found.rows().remove(new Contents.Key("ledger", "alice", 2));
        assertThat(verdictOn(found)).endsWith("row 2 of alice is missing");
        found.rows().put(new Contents.Key("ledger", "alice", 0), new Contents.Cell(1, ""));
        assertThat(verdictOn(found)).startsWith("row 0 of alice is there, though");
    }
}
