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
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class CrashTestTest {
    @Test
    void cutsAtEveryOperationAndAfterTheLast() {
        assertThat(Launch.method(OnFiles.class, "twoDirectories").passed())
                .containsExactly("cut after the end", "cut 1 of 2: mkdir /a", "cut 2 of 2: mkdir /b");
    }

    @Test
    void theCheckSeesEveryStateWithThePromisesOfItsCut() {
        OnFiles.SEEN.clear();

        Launch.method(OnFiles.class, "twoDirectories").passed();

        assertThat(OnFiles.SEEN)
                .containsExactlyInAnyOrder(
                        "made [], in doubt [a], found []",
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
        List<String> runs = Launch.method(OnFiles.class, "sampled").passed();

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
                .contains(") returned after #", "CrashTestTest.java:", "write /file 4 bytes", "and the cut came first");
        String cut = story.replaceFirst("(?s).* -D(miniwal.cut=\\d+).*", "$1");
        Launch replay = Launch.method(OnFiles.class, "lateSync", cut);
        assertThat(replay.failure()).hasMessage(story);
        assertThat(replay.results().testEvents().started().count()).isEqualTo(2);
    }

    @Test
    void aBodyThatDiffersBetweenRunsIsReported() {
        assertThat(Launch.method(OnFiles.class, "growing").failure())
                .hasMessageContainingAll(
                        "differ between runs, at its operation 2", "The first run did write /file", "growing");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(Launch.method(OnFiles.class, "idle").failure()).hasMessageContaining("nothing to cut");
        assertThat(Launch.method(OnFiles.class, "misspelt").failure()).hasMessageContaining("named \"nowhere\"");
        assertThat(Launch.method(OnFiles.class, "asking").failure()).hasMessageContaining("must be void");
        assertThat(Launch.method(OnFiles.class, "stale").failure()).hasMessageContaining("its own parameters");
        assertThat(Launch.method(OnFiles.class, "twoDirectories", "miniwal.cut=9")
                        .failure())
                .hasMessage("miniwal.cut must be from 1 to 3 for this test, not 9");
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
                        "is in doubt. It got as far as MachineTest.add (MachineTest.java:", "split over two commits");
    }

    @Disabled("samples")
    static class OnFiles {
        static final Set<String> SEEN = new LinkedHashSet<>();
        static int runs;

        Path bodysRoot;

        @BeforeEach
        void remember(Path root) {
            bodysRoot = root;
        }

        @AfterEach
        void theDiskIsBack() {
            assertThat(bodysRoot).exists();
        }

        @CrashTest(check = "note")
        void twoDirectories(Path root, Promises<String> promises) throws IOException {
            promises.make("a", () -> Files.createDirectory(root.resolve("a")));
            promises.make("b", () -> Files.createDirectory(root.resolve("b")));
        }

        @CrashTest(check = "note")
        void swallowing(Path root, Promises<String> promises) {
            promises.make("a", () -> Files.exists(root));
            promises.make("b", () -> Files.exists(root));
        }

        @CrashTest(check = "note", cuts = 3, states = 4)
        void sampled(Path root) throws IOException {
            for (int i = 0; i < 30; i++) {
                Files.createDirectory(root.resolve("d" + i));
            }
        }

        @CrashTest(check = "note")
        void growing(Path root) throws IOException {
            Files.write(root.resolve("file"), new byte[++runs]);
            sync(root);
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
