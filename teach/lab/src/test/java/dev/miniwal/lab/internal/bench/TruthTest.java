package dev.miniwal.lab.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.lab.internal.fate.Commit;
import dev.miniwal.lab.internal.fate.Fates;
import dev.miniwal.lab.internal.fate.Progress;
import dev.miniwal.lab.internal.view.EngineView.State;
import dev.miniwal.lab.internal.view.Frame;
import dev.miniwal.lab.internal.view.MachineView;
import dev.miniwal.lab.internal.view.StepView;
import dev.miniwal.lab.internal.view.Tail;
import dev.miniwal.lab.spi.Limits;
import dev.miniwal.lab.spi.lesson.Lessons;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.spi.explore.Explorer;
import dev.miniwal.testkit.spi.explore.Finding;
import dev.miniwal.testkit.spi.scenario.Playback;
import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.testkit.spi.step.SetupSteps;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds what the page is told to recoveries that the lab has no part in. */
class TruthTest {
    private static final Map<Integer, List<Frame>> FRAMES = new HashMap<>();

    /** A database's rows as text, or nothing if it does not start. */
    private record Recovered(Optional<List<String>> rows) {}

    static IntStream lessons() {
        return IntStream.rangeClosed(1, Lessons.all().size());
    }

    private static ScenarioFile lesson(int number) {
        return Lessons.all().get(number - 1).scenario();
    }

    private static List<Frame> framesOf(int number) {
        return FRAMES.computeIfAbsent(number, key -> play(lesson(number)));
    }

    private static List<Frame> play(ScenarioFile scenario) {
        try (Machine machine = new Machine(SetupSteps.setupOf(scenario.steps()), Map.of(), Limits.STANDARD)) {
            return scenario.entries().stream().map(machine::play).toList();
        }
    }

    /** The frame after a step of a lesson: the first, second or a later one that starts with some words. */
    private static Frame after(int lesson, String step, int occurrence) {
        return framesOf(lesson).stream()
                .filter(frame -> frame.step().text().startsWith(step))
                .toList()
                .get(occurrence - 1);
    }

    @ParameterizedTest
    @MethodSource("lessons")
    void atEveryStepTheForecastIsWhatARecoveryGives(int number) {
        List<Frame> frames = framesOf(number);
        List<Recovered> recoveries = new ArrayList<>();
        Report.of(lesson(number), Map.of(), (verdict, stage) -> recoveries.add(recover(stage)));
        List<Optional<List<String>>> seen = whatClientsSee(lesson(number));

        assertThat(frames).allMatch(frame -> frame.step().standing() == StepView.Standing.PASSED);
        for (int step = 0; step < frames.size(); step++) {
            String place = "lesson " + number + ", step " + (step + 1);
            Fates claim = frames.get(step).commits();
            Optional<List<String>> rows = recoveries.get(step).rows();
            assertThat(claim.refusal() == null)
                    .as("%s starts: %s", place, claim)
                    .isEqualTo(rows.isPresent());
            // Of a standby's rows the page claims nothing.
            boolean isStandby =
                    !frames.get(step).machines().isEmpty() && claim.latest().isEmpty();
            if (rows.isPresent() && seen.get(step).isPresent() && !isStandby) {
                boolean claimsLoss = claim.latest().stream()
                        .anyMatch(fate -> fate.end() != Fates.End.KEPT && fate.told() != Commit.Told.NOTHING);
                assertThat(claimsLoss)
                        .as("%s loses rows: %s", place, claim)
                        .isEqualTo(!new HashSet<>(rows.get())
                                .containsAll(seen.get(step).get()));
                assertThat(claimsLoss || claim.faults().isEmpty())
                        .as("%s: %s", place, claim)
                        .isTrue();
            }
        }
    }

    /** After a power cut if the database is up, and else as the disk is. */
    private static Recovered recover(Stage stage) {
        SimDisk disk = stage.world().disk().fork();
        if (stage.server().isRunning()) {
            disk.cutPower(Survival.NOTHING);
        }
        Database.Builder builder = Database.builder(
                        disk.root().resolve(stage.directory().toString()))
                .environment(Environment.seeded(1))
                .dialer((primary, opened) -> {
                    throw new IOException("it is alone");
                })
                .segmentMegabytes(1);
        stage.server().settings().forEach(builder::set);
        try (Database database = builder.open();
                Connection connection = database.connect()) {
            if (database.engine().isInRecovery()) {
                connection.execute("select pg_promote()");
            }
            List<String> rows = rowsOf(connection);
            database.abandon();
            return new Recovered(Optional.of(rows));
        } catch (WalException refusal) {
            return new Recovered(Optional.empty());
        }
    }

    /** After each step, the rows that a client last saw in the directory in use. Looking changes the run a little. */
    private static List<Optional<List<String>>> whatClientsSee(ScenarioFile scenario) {
        List<Optional<List<String>>> seen = new ArrayList<>();
        Map<StagedServer, List<String>> latest = new HashMap<>();
        try (Playback playback = new Playback(scenario, Map.of())) {
            Stage stage = playback.stage();
            while (playback.hasNext()) {
                playback.next();
                if (stage.server().isRunning()) {
                    latest.put(stage.server(), stage.server().run(TruthTest::rowsOf));
                }
                seen.add(Optional.ofNullable(latest.get(stage.server())));
            }
        }
        return seen;
    }

    private static List<String> rowsOf(Connection connection) {
        List<String> rows = new ArrayList<>();
        for (String table : connection.tables()) {
            if (!connection
                    .prepare("select 1 from pg_class where relpersistence = 'u' and relname = $1")
                    .query(table)
                    .isEmpty()) {
                continue;
            }
            rows.add(table);
            connection
                    .query("select * from " + table)
                    .forEach(row -> rows.add(table
                            + IntStream.range(0, row.columns().size())
                                    .mapToObj(row::getString)
                                    .toList()));
        }
        return rows;
    }

    @ParameterizedTest
    @MethodSource("lessons")
    void aRecoverysTabIsTheForecastBeforeItAndNoRecordIsDrawnWhereItCannotBe(int number) {
        List<Frame> frames = framesOf(number);
        for (int step = 1; step < frames.size(); step++) {
            Frame frame = frames.get(step);
            // The forecast is of a recovery that the power lasts through.
            if (frame.step().text().equals("recover")
                    && !String.valueOf(frame.recovery().failure()).endsWith("power cut")) {
                assertThat(frame.recovery().failure())
                        .isEqualTo(frames.get(step - 1).commits().refusal());
                assertThat(frame.recovery().commits().broken())
                        .isEqualTo(frames.get(step - 1).commits().broken());
            }
            if (frame.engine().state() != State.RUNNING) {
                assertThat(frame.tail()).noneMatch(run -> run.place() == Progress.Place.IN_MEMORY);
            }
            if (frame.engine().state() == State.POWER_CUT) {
                assertThat(frame.tail()).noneMatch(run -> run.place() == Progress.Place.WRITTEN);
            }
        }
    }

    @Test
    void aLossIsRememberedAfterItsRecovery() {
        assertThat(after(12, "recover", 4).commits().broken()).isOne();
        assertThat(after(12, "recover", 5).recovery().commits().broken()).isOne();
        assertThat(after(12, "alice> select", 5).harm()).containsExactly("2 acknowledged commits have been lost.");
        assertThat(after(11, "check contract", 1).harm()).isEmpty();
    }

    @Test
    void aCopyIsJudgedByTheCommitsOfItsOriginal() {
        assertThat(after(2, "damage", 1).commits().latest().get(0).why()).contains("checksum");
        assertThat(after(2, "recover", 2).harm())
                .containsExactly("The table payments holds what no surviving commit wrote.");
        assertThat(after(8, "recover", 2).recovery().commits().broken()).isOne();
        assertThat(after(15, "alice> select pg_promote", 1).commits())
                .extracting(Fates::kept, Fates::broken)
                .containsExactly(4L, 0L);
        assertThat(after(15, "alice> select pg_promote", 1).harm()).isEmpty();
        assertThat(after(15, "alice> select note", 2).harm()).isEmpty();
        assertThat(after(15, "alice> select pg_promote", 2).harm()).contains("2 acknowledged commits have been lost.");
    }

    @Test
    void everyRecordOutlivesACleanStop() {
        assertThat(after(1, "stop", 1).tail()).isNotEmpty().allMatch(Tail.Run::survives);
    }

    @Test
    void withoutFsyncNothingNewIsCalledFlushed() {
        Frame frame = after(4, "alice> insert into notes values ('never synced')", 1);
        assertThat(frame.tail()).last().extracting(Tail.Run::place).isEqualTo(Progress.Place.WRITTEN);
        assertThat(frame.engine().marks()).doesNotContainKey("flush");
    }

    @Test
    void aCommitsBarIsTheTimeThatItsStepPrints() {
        String prose = lesson(9).closingProse();
        assertThat(framesOf(9))
                .filteredOn(frame -> frame.step().text().startsWith("time"))
                .hasSize(6)
                .allSatisfy(frame -> {
                    String printed =
                            String.join(" ", frame.step().output()).replaceAll(".*disk time: (.* ms), modelled", "$1");
                    assertThat(prose).contains(printed);
                    frame.latencies()
                            .forEach(commit -> assertThat(String.format(Locale.ROOT, "%.1f ms", commit.nanos() / 1e6))
                                    .isEqualTo(printed));
                });
    }

    /** The others take the explorer seconds to find, so they come with a raised effort. */
    static List<Safeguard> safeguards() {
        return Integer.getInteger("miniwal.effort", 1) > 1
                ? List.of(Safeguard.values())
                : List.of(
                        Safeguard.DIRECTORY_SYNC,
                        Safeguard.RECORD_CRC,
                        Safeguard.WAL_BEFORE_DATA,
                        Safeguard.CHECKPOINT_SYNC,
                        Safeguard.COMMIT_INTERLOCK);
    }

    @ParameterizedTest
    @MethodSource("safeguards")
    void aFindingEndsInWhatTheTerminalSays(Safeguard safeguard) {
        Finding finding = new Explorer(1, Map.of("disable_safeguards", safeguard.toString()), 2)
                .explore(totals -> totals.states() < 5000)
                .finding()
                .orElseThrow();
        List<Frame> frames = play(ScenarioFile.parse("found", ScenarioFile.format("Found.", finding.steps())));

        Frame last = frames.get(frames.size() - 1);
        assertThat(frames)
                .filteredOn(frame -> frame.step().standing() != StepView.Standing.PASSED)
                .containsExactly(last);
        String words = String.join(" ", Outcome.of(finding.failure()).lines()).replaceAll("(ERROR|BROKEN): ", "");
        assertThat(last.harm()).contains("The contract is broken: " + words + ".");
        assertThat(last.step().story()).isSubsetOf(finding.explain());
    }

    @Test
    void bothMachinesAreDrawnWithTheStandbysLag() {
        assertThat(after(16, "alice> create", 1).machines()).isEmpty();
        assertThat(after(16, "alice> update", 1).machines())
                .satisfiesExactly(
                        main -> assertThat(List.of(main.name(), main.role(), main.inUse()))
                                .isEqualTo(List.of("main", MachineView.Role.PRIMARY, true)),
                        east -> assertThat(east.visible())
                                .isLessThan(after(16, "alice> update", 1)
                                        .machines()
                                        .get(0)
                                        .flushed()));
    }

    @Test
    void theScenariosThatBreakNothingDoNoHarm() throws IOException {
        for (String name : List.of("standby", "kill-after-panic")) {
            Path file = Path.of(System.getProperty("miniwal.root"), "scenarios", name + ".scenario");
            assertThat(play(ScenarioFile.read(file))).allSatisfy(frame -> {
                assertThat(frame.harm()).isEmpty();
                assertThat(frame.commits().broken()).isZero();
            });
        }
    }
}
