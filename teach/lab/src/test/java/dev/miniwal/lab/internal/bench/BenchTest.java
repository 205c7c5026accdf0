package dev.miniwal.lab.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.miniwal.lab.internal.fate.Commit;
import dev.miniwal.lab.internal.fate.Fates;
import dev.miniwal.lab.internal.fate.Progress;
import dev.miniwal.lab.internal.view.EngineView.State;
import dev.miniwal.lab.internal.view.Frame;
import dev.miniwal.lab.internal.view.RecordPage;
import dev.miniwal.lab.internal.view.SegmentView;
import dev.miniwal.lab.internal.view.StepView;
import dev.miniwal.lab.internal.view.Tail;
import dev.miniwal.lab.spi.Limits;
import dev.miniwal.lab.spi.lesson.Lessons;
import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.stage.Setup;
import dev.miniwal.testkit.spi.step.SetupSteps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BenchTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Limits ROOMY = new Limits(2, 1000, PATIENCE, 256L << 20, 200_000);

    private Bench bench = new Bench(Setup.DEFAULT, Map.of(), ROOMY);

    @AfterEach
    void close() {
        bench.close();
    }

    private void use(Setup setup, Limits limits) {
        bench.close();
        bench = new Bench(setup, Map.of(), limits);
    }

    private List<Frame> play(ScenarioFile scenario) throws InterruptedException {
        List<Frame> frames = new ArrayList<>();
        for (Entry entry : scenario.entries()) {
            frames.add(bench.play(entry));
        }
        return frames;
    }

    /** Returns the last frame. */
    private Frame play(String... steps) throws InterruptedException {
        return play(ScenarioFile.parse("test", ScenarioFile.HEADER + "\n " + String.join("\n ", steps)))
                .get(steps.length - 1);
    }

    @Test
    void lookingChangesNothingAndForeseesWhatRecoveryFinds() throws InterruptedException {
        ScenarioFile lesson = Lessons.find("the-rename-frontier").orElseThrow().scenario();
        List<Long> unwatched = new ArrayList<>();
        Report.of(
                lesson,
                Map.of(),
                (verdict, stage) -> unwatched.add(stage.world().disk().operationCount()));
        use(SetupSteps.setupOf(lesson.steps()), ROOMY);

        List<Frame> frames = play(lesson);

        assertThat(frames).allMatch(frame -> frame.step().standing() == StepView.Standing.PASSED);
        List<Frame> cuts = frames.stream()
                .filter(frame -> frame.step().text().startsWith("cut power"))
                .toList();
        int lastCut = frames.indexOf(cuts.get(1));
        assertThat(cuts.get(1).operations().first()).last().extracting("number").isEqualTo(unwatched.get(lastCut));
        assertThat(cuts)
                .map(cut -> frames.get(frames.indexOf(cut) - 1).commits().broken())
                .containsExactly(0L, 1L);
        assertThat(frames)
                .filteredOn(frame -> frame.recovery() != null)
                .map(frame -> frame.recovery().commits().broken())
                .containsExactly(0L, 1L);
        assertThat(frames.get(lastCut - 1).afterCut().files())
                .as("a file whose first page was written for a later segment than its name says")
                .anyMatch(file -> file.pages().get(0).writtenFor() > file.segment());
    }

    @Test
    void anAsynchronousCommitIsInMemoryAndThenLost() throws InterruptedException {
        Frame before = play("create ledger", "bob puts row 1 of 10 bytes, asynchronously");
        assertThat(before.tail())
                .last()
                .extracting(Tail.Run::type, Tail.Run::owner, Tail.Run::place, Tail.Run::survives)
                .containsExactly("COMMIT", "bob", Progress.Place.IN_MEMORY, false);

        assertThat(play("kill").engine().state()).isEqualTo(State.KILLED);
        assertThat(play("recover").recovery().commits().latest())
                .extracting(Fates.Fate::owner, Fates.Fate::told, Fates.Fate::end)
                .containsExactly(
                        tuple("bob", Commit.Told.RETURNED_EARLY, Fates.End.LOST),
                        tuple("ledger", Commit.Told.ACKNOWLEDGED, Fates.End.KEPT));
    }

    @Test
    void aCommitThatOutlivedAKillIsStillAtStakeInTheNextCut() throws InterruptedException {
        Frame killed = play(
                "create ledger", "stop", "set fsync = off", "start", "bob puts row 1 of 10 bytes", "kill", "recover");
        assertThat(killed.recovery().commits().broken()).isZero();
        assertThat(killed.commits().broken()).isOne();

        // The cut also takes the control file back to its clean stop, so nothing is replayed.
        assertThat(play("cut power, keeping nothing").engine().state()).isEqualTo(State.POWER_CUT);
        Frame recovered = play("recover");
        assertThat(recovered.recovery().commits().broken()).isOne();
        assertThat(recovered.commits().broken()).isZero();
        assertThat(recovered.tail()).noneMatch(run -> run.owner().equals("bob"));
    }

    @Test
    void theSwitchesAreThoseThatRunAndNotThoseAskedFor() throws InterruptedException {
        Frame asked = play("set disable_safeguards = rename_frontier", "start", "set disable_safeguards = ''");
        assertThat(asked.settings()).containsEntry("disable_safeguards", "rename_frontier");
        assertThat(asked.pendingSettings()).isEqualTo(Map.of("disable_safeguards", ""));
        Frame restarted = play("stop", "start");
        assertThat(restarted.settings()).containsEntry("disable_safeguards", "");
        assertThat(restarted.pendingSettings()).isEmpty();
    }

    @Test
    void aFailureInTheBackgroundShowsOnce() throws InterruptedException {
        assertThat(play("bob> select 1 / 0 &", "wait 1s").step().background())
                .singleElement()
                .asString()
                .startsWith("bob failed in the background")
                .contains("22012");
        assertThat(play("wait 1s").step().background()).isEmpty();
    }

    @Test
    void aMistakeInSqlIsNoHarm() throws InterruptedException {
        assertThat(play("bob> select * from nowhere", "bob puts row 1 of 1 bytes")
                        .harm())
                .isEmpty();
    }

    /** Each update hides the one before it, so only undoing them in turn finds all three. */
    @Test
    void everyCommitThatTheTablesLackIsLostThoughTheLogHasIt() throws InterruptedException {
        Frame frame = play(
                "set disable_safeguards = sync_before_replay",
                "set full_page_writes = off",
                "a> create table t (n int)",
                "a> insert into t values (0)",
                "a> checkpoint",
                "a> update t set n = 1",
                "a> update t set n = 2",
                "a> update t set n = 3",
                "fail the next sync of base/16384",
                "a> checkpoint",
                "recover");
        assertThat(frame.commits().latest())
                .extracting(Fates.Fate::end)
                .containsExactly(Fates.End.LOST, Fates.End.LOST, Fates.End.LOST, Fates.End.KEPT, Fates.End.KEPT);
    }

    @Test
    void aCommitThatMakesItsSegmentIsMarkedAsStalled() throws InterruptedException {
        Frame quick = play(
                "disk speed small-cloud-disk",
                "set wal_preallocate = off",
                "create ledger",
                "bob puts row 1 of 10 bytes");
        Frame slow = play("bob> select pg_switch_wal()", "bob puts row 1 of 10 bytes");

        assertThat(quick.latencies().get(0).stalled()).isFalse();
        assertThat(slow.latencies().get(0).stalled()).isTrue();
        // A megabyte of zeros at the modelled 5 MiB/s.
        assertThat(slow.latencies().get(0).nanos() - quick.latencies().get(0).nanos())
                .isBetween(190_000_000L, 230_000_000L);
    }

    @Test
    void theRecordsOfAnEarlierStepOutliveTheirSegment() throws InterruptedException {
        Frame last = play(
                "bob> select pg_logical_emit_message(true, 'note', 'hello')",
                "bob> select pg_switch_wal()",
                "bob> checkpoint");
        assertThat(last.seen().files()).map(SegmentView::segment).doesNotContain(1L);

        RecordPage now = bench.records(2, 1, 1 << 20);
        assertThat(now.records()).as("those after a segment that is gone").isNotEmpty();
        assertThat(now.endReason()).doesNotContain("missing");
        RecordPage page = bench.records(0, 1, 1 << 20);

        assertThat(page.records()).map(item -> item.line().type()).endsWith("MESSAGE", "COMMIT");
        assertThat(page.records())
                .flatMap(RecordPage.Item::parts)
                .anyMatch(part -> part.hex().endsWith("68656c6c6f"));
    }

    @Test
    void longOutputIsCutAndStillServesAsAnExpectation() throws InterruptedException {
        String step = "bob> select repeat('x', n) from generate_series(1, 900) n";
        List<String> output = play(step).step().output();

        assertThat(output).hasSize(201).allMatch(line -> line.length() <= 503);
        String saved = ScenarioFile.HEADER + "\n " + step + "\n | " + String.join("\n | ", output);
        assertThat(Report.of(ScenarioFile.parse("saved", saved)).problems()).isEmpty();
    }

    @Test
    void aStatementThatRunsAwayIsStoppedAndItsThreadsEnd() throws InterruptedException {
        play("start");
        use(Setup.DEFAULT, new Limits(2, 1000, Duration.ofSeconds(1), 256L << 20, 200_000));

        assertThatThrownBy(() -> play("runaway> select count(*) from generate_series(1, 1000000000000)"))
                .hasMessage("A step may take 1 s, and this one took longer.");

        assertThat(bench.isClosed()).isTrue();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("runaway")) {
                thread.join(PATIENCE.toMillis());
                assertThat(thread.isAlive()).isFalse();
            }
        }
    }

    @Test
    void neitherWritesNorSparseFilesGetPastTheDisksLimit() {
        Limits small = new Limits(2, 1000, PATIENCE, 4 << 20, 200_000);
        use(Setup.DEFAULT, small);
        assertThatThrownBy(() -> play("disk size 1GB", "create ledger", "bob puts rows 1 to 100000 of 100000 bytes"))
                .hasMessageStartingWith("A tab's disk takes 4MB in all");

        use(Setup.DEFAULT, small);
        assertThatThrownBy(() -> play("set wal_init_zero = off", "bob> select pg_wal_preallocate(8000000)"))
                .hasMessageStartingWith("A tab's disk takes 4MB in all");
    }

    @Test
    void stepsAndOperationsAreCounted() {
        use(Setup.DEFAULT, new Limits(2, 2, PATIENCE, 4 << 20, 10));
        assertThatThrownBy(() -> play("wait 1s", "wait 1s", "wait 1s")).hasMessage("A tab plays 2 steps at most.");

        use(Setup.DEFAULT, new Limits(2, 2, PATIENCE, 4 << 20, 10));
        assertThatThrownBy(() -> play("start")).hasMessageStartingWith("A tab's disk does 10 operations in all");
    }

    @Test
    void theBenchUnusedForLongestMakesRoom() {
        try (Benches benches = new Benches(ROOMY)) {
            Bench first = benches.open(Setup.DEFAULT, Map.of());
            Bench second = benches.open(Setup.DEFAULT, Map.of());
            assertThat(benches.find(first.id())).contains(first);

            benches.open(Setup.DEFAULT, Map.of());

            assertThat(benches.find(first.id())).contains(first);
            assertThat(benches.find(second.id())).isEmpty();
            assertThat(second.isClosed()).isTrue();
        }
    }
}
