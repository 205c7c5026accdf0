package dev.miniwal.testkit.junit;

import static dev.miniwal.testkit.junit.MachineTest.add;
import static dev.miniwal.testkit.junit.MachineTest.notes;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class CrashTestTest {
    @Test
    void cutsAtEveryOperationAndPromiseAndSaysThatThatWasAll() {
        Launch launch = Launch.method(OnFiles.class, "twoRenames");

        assertThat(launch.passed())
                .containsExactly(
                        "cut after the end",
                        "cut 1 of 4: rename /x to /a",
                        "cut 2 of 4: after promise \"a\"",
                        "cut 3 of 4: rename /y to /b",
                        "cut 4 of 4: after promise \"b\"");
        assertThat(launch.coverage()).isEqualTo("5 cuts, 16 states. That was all of them.");
    }

    @Test
    void theCheckSeesEveryStateWithThePromisesOfItsCut() {
        OnFiles.SEEN.clear();

        Launch.method(OnFiles.class, "twoRenames").passed();

        assertThat(OnFiles.SEEN)
                .containsExactlyInAnyOrder(
                        "made [], in doubt [a], found []",
                        "made [], in doubt [a], found [a]",
                        "made [a], in doubt [], found []",
                        "made [a], in doubt [], found [a]",
                        "made [a], in doubt [b], found [b]",
                        "made [a], in doubt [b], found [a, b]",
                        "made [a], in doubt [b], found []",
                        "made [a], in doubt [b], found [a]",
                        "made [a, b], in doubt [], found []",
                        "made [a, b], in doubt [], found [a]",
                        "made [a, b], in doubt [], found [b]",
                        "made [a, b], in doubt [], found [a, b]");
    }

    @Test
    void anActionThatSwallowsTheCrashPromisesNothing() {
        OnFiles.SEEN.clear();

        Launch.method(OnFiles.class, "swallowing", "miniwal.cut=1").passed();

        assertThat(OnFiles.SEEN).containsExactly("made [], in doubt [a], found []");
    }

    @Test
    void aSampleFollowsTheSeed() {
        Launch launch = Launch.method(OnFiles.class, "sampled");
        List<String> runs = launch.passed();

        assertThat(launch.coverage())
                .startsWith("4 cuts")
                .contains("a sample: the body has 61 places to cut", "can leave more states");

        assertThat(runs)
                .hasSize(4)
                .isEqualTo(Launch.method(OnFiles.class, "sampled").passed())
                .isNotEqualTo(Launch.method(OnFiles.class, "sampled", "miniwal.seed=2")
                        .passed());
    }

    @Test
    void aSoundSavePassesThoughItsDraftHasARandomName() {
        assertThat(Launch.method(OnFiles.class, "soundSave").passed()).hasSizeGreaterThan(6);
    }

    @Test
    void aLateSyncIsNamedAndTheFailureReplays() {
        String story = Launch.method(OnFiles.class, "lateSync").failure().getMessage();

        assertThat(story)
                .contains(
                        ") returned after #", "CrashTestTest.java:", "write /file 4 bytes", "none came before the cut");
        String cut = story.replaceFirst("(?s).* -D(miniwal.cut=\\d+).*", "$1");
        Launch replay = Launch.method(OnFiles.class, "lateSync", cut);
        assertThat(replay.failure()).hasMessage(story);
        assertThat(replay.results().testEvents().started().count()).isEqualTo(1);
    }

    @Test
    void aBodyNeedNotRepeatAndItsLaterOperationsAreCutToo() {
        OnFiles.runs = 0;
        Launch launch = Launch.method(OnFiles.class, "growing");

        assertThat(launch.passed()).endsWith("cut 4 of 4");
        assertThat(launch.coverage()).contains("the body's runs differ");
    }

    @Test
    void aFailingStateIsSavedWithItsPromisesAndFailsAgainWithoutTheBody() {
        Throwable first = Launch.method(OnFiles.class, "random").failure();
        String option = first.getMessage().replaceFirst("(?s).* -D(miniwal.state=\\S+).*", "$1");

        assertThat(Launch.method(OnFiles.class, "random", option).failure())
                .hasMessage(first.getCause().getMessage());
        assertThat(Launch.method(OnFiles.class, "random", "miniwal.state=pom.xml")
                        .failure())
                .hasMessageContaining("names pom.xml, which cannot be read");
    }

    @Test
    void aPromiseNeedsAWriteOfItsOwnOnlyIfTheCheckCannotMissIt() {
        assertThat(Launch.method(OnFiles.class, "keptElsewhere").failure())
                .hasMessageContainingAll(
                        "Promise \"text\" (CrashTestTest.java:", "no write to the simulated disk", "miniwal record");
        assertThat(Launch.method(OnFiles.class, "promisedAfterwards").passed()).isNotEmpty();
    }

    @Test
    void mistakesAreNamed() {
        assertThat(Launch.method(OnFiles.class, "idle").failure()).hasMessageContaining("nothing to cut");
        assertThat(Launch.method(OnFiles.class, "misspelt").failure()).hasMessageContaining("named \"nowhere\"");
        assertThat(Launch.method(OnFiles.class, "asking").failure()).hasMessageContaining("must be void");
        assertThat(Launch.method(OnFiles.class, "stale").failure()).hasMessageContaining("its own parameters");
        assertThat(Launch.method(OnFiles.class, "twoRenames", "miniwal.cut=9").failure())
                .hasMessage("miniwal.cut must be from 1 to 5 for this test, not 9");
    }

    @Test
    void aDatabaseKeepsItsPromisesThroughJdbcAndACheckpoint() {
        assertThat(Launch.method(OnDatabase.class, "throughJdbc").passed()).anyMatch(run -> run.contains("control"));
    }

    @Test
    void aBodyMayCrashByItselfSoThatRecoveryIsCut() {
        assertThat(Launch.method(OnDatabase.class, "recovering").passed()).hasSize(13);
    }

    @Test
    void aLostCommitIsTracedToTheEngine() {
        assertThat(Launch.method(OnDatabase.class, "withoutSyncs").failure())
                .hasMessageContainingAll(
                        "Promise \"one\"", "write /miniwal/pg_wal/", "Issued by ", "none came before the cut");
    }

    @Test
    void aStepOfTwoCommitsIsTracedToTheLineThatWasCut() {
        assertThat(Launch.method(OnDatabase.class, "inTwoCommits").failure())
                .hasMessageContainingAll(
                        "is in doubt.",
                        "The body had got as far as MachineTest.add (MachineTest.java:",
                        "from CrashTestTest$OnDatabase.inTwoCommits (CrashTestTest.java:",
                        "split over two commits");
    }

    @Disabled("samples")
    static class OnFiles {
        static final Set<String> SEEN = new LinkedHashSet<>();
        static int runs;

        Path bodysRoot;

        @Template
        static void twoNames(Path root) throws IOException {
            Files.createFile(root.resolve("x"));
            Files.createFile(root.resolve("y"));
        }

        @BeforeEach
        void remember(Path root) {
            bodysRoot = root;
        }

        @AfterEach
        void theDiskIsBack() {
            assertThat(bodysRoot).exists();
        }

        @CrashTest(check = "note")
        void twoRenames(Path root, Promises<String> promises) throws IOException {
            promises.make("a", () -> Files.move(root.resolve("x"), root.resolve("a"), ATOMIC_MOVE));
            promises.make("b", () -> Files.move(root.resolve("y"), root.resolve("b"), ATOMIC_MOVE));
        }

        @CrashTest(check = "note")
        void swallowing(Path root, Promises<String> promises) {
            promises.make("a", () -> Files.exists(root));
            promises.make("b", () -> Files.exists(root));
        }

        @CrashTest(check = "note", cuts = 3, states = 4)
        void sampled(Path root) throws IOException {
            for (int i = 0; i < 30; i++) {
                Files.writeString(root.resolve("f" + i), "data");
            }
        }

        @CrashTest(check = "note")
        void growing(Path root) throws IOException {
            runs++;
            for (int i = 0; i < runs; i++) {
                Files.writeString(root.resolve("file" + i), "data");
            }
        }

        record Note(UUID id) {}

        @CrashTest(check = "hasEveryNote")
        void random(Path root, Promises<Note> promises) throws IOException {
            Note note = new Note(UUID.randomUUID());
            promises.make(note, () -> Files.writeString(root.resolve(note.id().toString()), "data"));
        }

        void hasEveryNote(Path root, Promises<Note> promises) {
            promises.made()
                    .forEach(note ->
                            assertThat(root.resolve(note.id().toString())).exists());
        }

        @CrashTest(check = "note")
        void keptElsewhere(Path root, Promises<String> promises) throws IOException {
            Files.writeString(root.resolve("marker"), "data");
            promises.make("text", () -> SEEN.add("text"));
        }

        @CrashTest(check = "isSaved")
        void promisedAfterwards(Path root, Promises<String> promises) throws IOException {
            sync(Files.writeString(root.resolve("file"), "text"));
            sync(root);
            promises.make("text", () -> {});
        }

        void note(Path root, Promises<String> promises) {
            List<String> found = List.of("a", "b").stream()
                    .filter(name -> Files.exists(root.resolve(name)))
                    .toList();
            SEEN.add("made " + promises.made() + ", in doubt " + promises.inDoubt() + ", found " + found);
        }

        @CrashTest(check = "isSaved")
        void soundSave(Path root, Promises<String> promises) throws IOException {
            promises.make("text", () -> {
                Path draft = Files.writeString(Files.createTempFile(root, "draft", ""), "text");
                sync(draft);
                Files.move(draft, root.resolve("file"), ATOMIC_MOVE);
                sync(root);
            });
        }

        @CrashTest(check = "isSaved")
        void lateSync(Path root, Promises<String> promises) throws IOException {
            Path file = Files.createFile(root.resolve("file"));
            sync(root);
            try (FileChannel channel = FileChannel.open(file)) {
                promises.make("text", () -> Files.writeString(file, "text"));
                channel.force(true);
            }
        }

        void isSaved(Path root, Promises<String> promises) throws IOException {
            for (String text : promises.made()) {
                assertThat(Files.readString(root.resolve("file"))).isEqualTo(text);
            }
        }

        @CrashTest(check = "note")
        void idle() {}

        @CrashTest(check = "nowhere")
        void misspelt() {}

        @CrashTest(check = "answer")
        void asking() {}

        boolean answer() {
            return false;
        }

        @CrashTest(check = "usesAField")
        void stale(Path root) throws IOException {
            sync(root);
        }

        void usesAField() throws IOException {
            sync(bodysRoot);
        }

        static void sync(Path path) throws IOException {
            try (FileChannel channel = FileChannel.open(path)) {
                channel.force(true);
            }
        }
    }

    @Disabled("samples")
    @Simulated(sql = "create table notes (note text)")
    static class OnDatabase {
        @BeforeEach
        void open(Machine machine) {
            machine.database();
        }

        @CrashTest(check = "kept", states = 3)
        void throughJdbc(DataSource source, Promises<String> promises) throws SQLException {
            Statement sql = source.getConnection().createStatement();
            promises.make("one", () -> sql.execute("insert into notes values ('one')"));
            sql.execute("checkpoint");
            promises.make("two", () -> sql.execute("insert into notes values ('two')"));
        }

        @CrashTest(check = "kept", cuts = 12, states = 3)
        void recovering(Machine machine, Promises<String> promises) {
            promises.make("one", () -> add(machine, "one"));
            machine.cutPower();
            machine.recover();
            promises.make("two", () -> add(machine, "two"));
        }

        @CrashTest(check = "kept")
        @Simulated(sql = "create table notes (note text)", settings = "fsync=off")
        void withoutSyncs(Machine machine, Promises<String> promises) {
            promises.make("one", () -> add(machine, "one"));
        }

        @CrashTest(check = "bothOrNeither")
        void inTwoCommits(Machine machine, Promises<String> promises) {
            promises.make("pair", () -> {
                add(machine, "debit");
                add(machine, "credit");
            });
        }

        void bothOrNeither(Machine machine) {
            assertThat(notes(machine).size()).isEven();
        }

        void kept(Machine machine, Promises<String> promises) {
            assertThat(notes(machine)).containsAll(promises.made()).isSubsetOf(promises.attempted());
        }
    }
}
